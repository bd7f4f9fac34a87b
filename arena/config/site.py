"""Reads the `publish` key, which says where a site is written and what it contains."""

import inspect
import re
from pathlib import Path
from typing import NamedTuple

from arena import paths, spelling, validation
from arena.errors import InputError

DEFAULT_REPLAYS, MAX_REPLAYS = 4, 1000
MAX_TITLE_LENGTH, MAX_INTRODUCTION_LENGTH = 100, 10_000
KEYS = ("out", "replays", "include", "title", "introduction", "name_disqualified")
GAME_IDS = re.compile(r"(\d{1,12})(?:\s*[-–]\s*(\d{1,12}))?")


class SiteConfig(NamedTuple):
    out: Path = Path("site")
    replays: int = DEFAULT_REPLAYS
    """How many replays each bot gets."""
    include: tuple[range | str, ...] = ()
    """More games to publish: ranges of ids, and names of rounds."""
    title: str = ""
    introduction: str = ""
    """Markdown for the home page."""
    name_disqualified: bool = False


def read_site(folder: Path, submissions: Path | None, value: object) -> SiteConfig:
    """The value is the name of a folder, or a table."""
    if not isinstance(value, dict | str):
        raise InputError('expected the name of a folder. Write publish = "site", or leave the key out.')
    table = validation.Keys(value if isinstance(value, dict) else {"out": validation.text(value)})
    if "out" not in table.values:
        raise InputError('the table does not name a folder. Add out = "site".')
    return SiteConfig(
        out=_read_folder(folder, submissions, table.read("out", validation.text)),
        replays=table.whole("replays", 0, MAX_REPLAYS, DEFAULT_REPLAYS),
        include=table.read("include", read_included_games, ()),
        title=table.read("title", read_title, ""),
        introduction=table.read("introduction", read_introduction, ""),
        name_disqualified=table.read("name_disqualified", validation.boolean, False),
    )


def _read_folder(folder: Path, submissions: Path | None, out: str) -> Path:
    if any(map(str.isspace, set(out) - {" "})) or "\b" in out:
        raise InputError(f"that cannot name a folder. {paths.BACKSLASH_HINT}")
    if "://" in out:
        raise InputError('that is a web address, and arena writes only to a folder. Write publish = "site".')
    site = Path(paths.resolve_path(folder, out.replace("\\", "/")))
    if submissions and site.resolve().is_relative_to(submissions.resolve()):
        raise InputError("a site among the submissions would count as one. Choose a folder outside them.")
    return site


def read_title(value: object) -> str:
    return " ".join(_short_text(value, MAX_TITLE_LENGTH).split())


def read_introduction(value: object) -> str:
    """The lines of a long text are often indented in a file, which Markdown would show as code."""
    _short_text(value, MAX_INTRODUCTION_LENGTH)
    return inspect.cleandoc(str(value))


def _short_text(value: object, most: int) -> str:
    if len(text := validation.text(value)) > most:
        raise InputError(f"expected at most {most:,} characters, but got {len(text):,}. Shorten it.")
    return text


def read_included_games(value: object) -> tuple[range | str, ...]:
    """Read ids, ranges such as "40-45" and names of rounds. One text may have several, with commas between them."""
    items = [] if value == [] else validation.as_list(value)
    texts = (str(item) if type(item) is int and item < 10**12 else validation.text(item) for item in items)
    return tuple(_read_games(part.strip()) for text in texts for part in text.split(",") if part.strip())


def _read_games(text: str) -> range | str:
    if not (ids := GAME_IDS.fullmatch(text)):
        return text
    if not (games := range(int(ids[1]), int(ids[2] or ids[1]) + 1)):
        raise InputError(f"the range {spelling.quote(text)} is empty. Put the lower id first.")
    return games
