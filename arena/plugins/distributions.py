"""The files and the dependencies of installed packages, read from their metadata. Nothing is imported."""

import glob
import json
import os
import re
from collections.abc import Iterable
from functools import cache
from importlib import metadata

from arena.plugins import discovery

ARENA = "cardbot-arena"


def files_of(distribution: metadata.Distribution) -> list[str]:
    return [os.path.normpath(str(distribution.locate_file(file))) for file in distribution.files or ()]


def local_origin(distribution: metadata.Distribution) -> dict[str, object]:
    """Return the distribution's `direct_url.json`, which is empty for a package that came from an index."""
    origin: dict[str, object] = json.loads(distribution.read_text("direct_url.json") or "{}")
    return origin


def with_dependencies(names: Iterable[str]) -> dict[str, metadata.Distribution]:
    """Return the named distributions that are installed, and their dependencies, by name. Arena is excluded."""
    from packaging.requirements import InvalidRequirement, Requirement

    found: dict[str, metadata.Distribution] = {}
    seen = set()
    pending = [(name, "") for name in names]
    while pending:
        name, extra = pending.pop()
        if (name := discovery.canonical_name(name)) == ARENA or (name, extra) in seen:
            continue
        seen.add((name, extra))
        try:
            found[name] = metadata.distribution(name)
            for required in map(Requirement, found[name].requires or ()):
                if not required.marker or required.marker.evaluate({"extra": extra}):
                    pending += [(required.name, own_extra) for own_extra in ("", *required.extras)]
        except (metadata.PackageNotFoundError, InvalidRequirement):
            continue
    return found


@cache
def libraries_of_arena() -> tuple[str, ...]:
    """Return the top-level modules of all that arena requires, with its `training` extra if that is installed."""
    from packaging.requirements import Requirement

    required = map(Requirement, metadata.requires(ARENA) or ())
    names = [one.name for one in required if not one.marker or one.marker.evaluate({"extra": "training"})]
    # `files` would look for each file on the disk, which takes seconds.
    records = [found.read_text("RECORD") or "" for found in with_dependencies(names).values()]
    return tuple(sorted({name for record in records for name in re.findall(r"^(\w+)[/.]", record, re.MULTILINE)}))


@cache
def files_of_bot_plugins(except_for: str = "") -> tuple[str, ...]:
    """Return the files and folders of each installed bot plugin, other than the distribution `except_for`.

    A distribution that also has a game is left out, since every bot may import a game.
    """
    games = discovery.entry_points(discovery.GAMES)
    public = {ARENA, *(discovery.canonical_name(game.distribution) for game in games)}
    own_paths: set[str] = set()
    others: set[str] = set()
    for entry in discovery.entry_points(discovery.BOTS):
        if discovery.canonical_name(entry.distribution) not in public:
            paths = own_paths if entry.distribution == except_for else others
            paths.update(_with_bytecode(files_of(metadata.distribution(entry.distribution))))
            paths.update(_with_bytecode(discovery.code_paths(entry.target)))
    # Plugins can share a folder, as in a namespace package. Then list only the other plugin's files in it.
    folders = filter(os.path.isdir, others)
    shared = {folder for folder in folders if any(file.startswith(folder + os.sep) for file in own_paths)}
    return tuple(sorted(others - own_paths - shared))


def _with_bytecode(paths: Iterable[str]) -> Iterable[str]:
    for path in paths:
        yield path
        folder, name = os.path.split(path)
        if name.endswith(".py"):
            yield from glob.glob(glob.escape(os.path.join(folder, "__pycache__", name[:-3])) + ".*.pyc")
