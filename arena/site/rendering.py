"""Fills the templates. Every value is escaped, and no Markdown can hold HTML or load a picture."""

from collections.abc import Iterator
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from arena import wording
from arena.reports import leaderboard as leaderboard_text
from arena.reports.crosstable import cycle_text, out_of_range_note
from arena.safe_text import clean
from arena.site import addresses

STATIC = ("style.css", "replay.css", "replay.js")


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
_TEMPLATES.globals.update(text=leaderboard_text, wording=wording, addresses=addresses)
_TEMPLATES.globals.update(cycle_text=cycle_text, out_of_range_note=out_of_range_note)
_TEMPLATES.filters["markdown"] = _markdown
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def page(template: str, address: str, **values: object) -> tuple[str, str]:
    root = "../" * address.count("/")
    return address, _TEMPLATES.get_template(f"{template}.html").render(values, address=address, root=root)


def static_files() -> Iterator[tuple[str, str]]:
    yield ".nojekyll", ""  # GitHub Pages then serves the files as they are.
    for name in STATIC:
        yield name, files(__package__).joinpath("static", name).read_text(encoding="utf-8")
