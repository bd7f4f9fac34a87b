"""The `publish` key of a tournament file."""

from pathlib import Path
from typing import NamedTuple

from arena import paths, validation
from arena.errors import InputError

KEYS = ("out", "replays")
REPLAYS, MOST_REPLAYS = 4, 1000


class Publishing(NamedTuple):
    out: Path
    replays: int = REPLAYS
    """For each bot."""


def read(value: object, beside: Path, submissions: Path | None) -> Publishing:
    """The value is a folder, or a table. A path starts from `beside`."""
    if isinstance(value, dict):
        given = validation.Keys(validation.keyed(value, KEYS))
        if "out" not in given.values:
            raise InputError('it names no folder. Add out = "site".')
        out, replays = given.read("out", validation.text), given.whole("replays", 0, MOST_REPLAYS, REPLAYS)
    elif isinstance(value, str):
        out, replays = validation.text(value), REPLAYS
    else:
        raise InputError('it takes the name of a folder. Write publish = "site", or leave the key out.')
    if any(map(str.isspace, set(out) - {" "})) or "\b" in out:
        raise InputError(f"that cannot name a folder. {paths.BACKSLASH}")
    if "://" in out:
        raise InputError('that is a web address, and arena writes only to a folder. Write publish = "site".')
    folder = Path(paths.locate(beside, out.replace("\\", "/")))
    if submissions and folder.resolve().is_relative_to(submissions.resolve()):
        raise InputError("a site among the submissions would be taken for one. Choose a folder outside them.")
    return Publishing(folder, replays)
