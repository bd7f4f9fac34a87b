"""Fills the templates. Every value is escaped, and no Markdown can hold HTML or load a picture."""

from collections.abc import Iterator
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from arena import wording
from arena.reports import crosstable as crosstable_text
from arena.reports import leaderboard as leaderboard_text
from arena.safe_text import clean
from arena.site import addresses


def _as_text(value: object) -> object:
    return clean(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _markdown(source: str) -> Markup:
    return Markup(MarkdownIt("commonmark", {"html": False}).enable("table").disable("image").render(source))


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_as_text,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(text=leaderboard_text, wording=wording, addresses=addresses, cross=crosstable_text)
_TEMPLATES.filters["markdown"] = _markdown


def page(template: str, address: str, **values: object) -> tuple[str, str]:
    root = "../" * address.count("/")
    return address, _TEMPLATES.get_template(f"{template}.html").render(values, address=address, root=root)


def static_files() -> Iterator[tuple[str, str]]:
    yield ".nojekyll", ""  # GitHub Pages then serves the files as they are.
    for file in files(__package__).joinpath("static").iterdir():
        if file.name.endswith((".css", ".js")):
            yield file.name, file.read_text(encoding="utf-8")
