"""The `bots` of a tournament file, and the BOT of a command line."""

import os
import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena import spelling, typed
from arena.entrants import paths
from arena.entrants.command import Command
from arena.entrants.entrant import Entrant, Readers, Say
from arena.entrants.installed import Installed
from arena.entrants.loose_file import LooseFile
from arena.entrants.package import Package
from arena.errors import InputError
from arena.league import keys, saved_toml
from arena.plugins import discovery
from arena.sandbox.confinement import Grants

MOST_ENTRANTS = 500
LONGEST_NAME = 100
ARCHIVES = (".whl", ".gz", ".tgz", ".zip", ".bz2", ".xz", ".tar")
SETTINGS = re.compile(r":(?=[^/:=]+=)")  # No slash, or it would find a URL's `://host/#subdirectory=`.
OWN_KEYS = f"Choose from: {', '.join(keys.ENTRANT)}. The bot's own keys go inside settings = {{ ... }}."

KINDS: tuple[type[Entrant], ...] = (LooseFile, Command, Package, Installed)


def _granted(value: object, folder: Path) -> tuple[str, ...]:
    granted = tuple(paths.locate(folder, spelt) for spelt in typed.texts(value))
    if missing := [path for path in granted if not os.path.exists(path)]:
        raise paths.missing("no", missing[0])
    return granted


def _settings(value: object) -> dict[str, Any]:
    typed.plain_data(typed.section(value))
    return typed.section(value)


def _from_text(spelt: str) -> dict[str, str]:
    if spelt.lower().endswith(".py"):
        return {"file": spelt}
    if SETTINGS.search(spelt):
        raise InputError('a file gives settings as a table: { bot = "NAME", settings = { depth = 3 } }.')
    if "/" in spelt or spelt.endswith(".whl"):
        raise InputError(
            'say what this is: { install = "..." } for a package, or { command = "..." } for a program.'
        )
    return {"bot": spelt}


def _kind(given: Collection[str]) -> type[Entrant]:
    """An entrant with only a name is the installed bot of that name."""
    sources = [kind for kind in KINDS if kind.KEY in given]
    if not sources and "name" not in given:
        raise InputError("this entrant names no bot. Give it a bot, file, command or install.")
    chosen = sources[0] if sources else Installed
    if any(kind.KEY not in chosen.readers(Path()) for kind in sources):
        spelt = " and ".join(kind.KEY for kind in sources)
        raise InputError(f"{spelt} each say where the bot comes from. Keep only one.")
    return chosen


def parse(entry: object, folder: Path, say: Say) -> Entrant:
    given = keys.section(
        entry if isinstance(entry, dict) else _from_text(typed.text(entry)), keys.ENTRANT, OWN_KEYS
    )
    kind = _kind(given)
    grant_readers: Readers = {
        "read": lambda value: _granted(value, folder),
        "env": typed.texts,
        "network": typed.flag,
    }
    readers = {"name": typed.text, "settings": _settings, **grant_readers, **kind.readers(folder)}
    fields = {}
    for key, value in given.items():
        with typed.at(key):
            fields[key] = readers[key](value)
    grants = Grants(**{key: fields.pop(key) for key in grant_readers if key in fields})
    entrant = kind.from_fields(folder, grants=grants, **fields).find(say)
    name = entrant.name or entrant.usual_name()
    if len(name) > LONGEST_NAME:
        raise InputError(f"the name {spelling.quote(name)} is over {LONGEST_NAME} characters. Shorten it.")
    return renamed(entrant, name)


def renamed(entrant: Entrant, name: str) -> Entrant:
    """A name from a path or a command line may hold bytes that are no text."""
    return replace(entrant, name=unicodedata.normalize("NFC", name.encode(errors="replace").decode()))


def parse_all(entries: object, folder: Path, say: Say) -> tuple[Entrant, ...]:
    """Every installed bot if `entries` is None."""
    if entries is None:
        entries = [
            {"bot": name} for name in dict.fromkeys(listing.name for listing in discovery.listings(discovery.BOTS))
        ]
    with typed.at("bots"):
        listed = typed.several(entries)
        if len(listed) > MOST_ENTRANTS:
            raise InputError(f"{len(listed):,} entrants are more than the limit of {MOST_ENTRANTS}. Split them.")
    entrants: dict[str, Entrant] = {}
    for index, entry in enumerate(listed):
        with typed.at(f"bots[{index}]"):
            try:
                entrant = parse(entry, folder, say)
            except paths.MissingPath as error:
                raise InputError(f"{error} Paths start from the tournament file.") from None
            if entrants.setdefault(entrant.name.casefold(), entrant) is not entrant:
                raise InputError(
                    f"{spelling.quote(entrant.name)} is entered twice. Remove one, or give it another name: "
                    f'{{ name = "other", {entrant.KEY} = "..." }}.'
                )
    return tuple(entrants.values())


def _is_program(path: str) -> bool:
    if path.endswith(".whl") or not os.path.isfile(path):
        return False
    return os.access(path, os.X_OK) or not path.endswith(ARCHIVES)


def from_argument(spelt: str, say: Say, read: Sequence[str] = ()) -> Entrant:
    """A name, a .py file, project folder, wheel or executable; then any settings, as `:iterations=400`."""
    source, settings = os.path.expanduser(spelt), ""
    if not os.path.exists(source) and SETTINGS.search(source):
        source, settings = SETTINGS.split(source, maxsplit=1)
    with typed.at(spelt):
        entry: dict[str, Any] = {"settings": saved_toml.inline(settings), "read": list(read)}
    installed = any(listing.name == source for listing in discovery.listings(discovery.BOTS))
    if source.lower().endswith(".py"):
        entry["file"] = source
    elif not installed and _is_program(source):
        entry["command"] = [source]
    elif source.endswith(ARCHIVES) or re.search(r"[/\\]", source) or (os.path.isdir(source) and not installed):
        entry["install"] = source if "://" in source else paths.locate(Path(), source)
    else:
        entry["bot"] = source
    entrant = parse(entry, Path(), say)
    return renamed(entrant, f"{entrant.name}:{settings}") if settings else entrant


def written(entrant: Entrant, folder: Path) -> dict[str, Any]:
    """The entrant as a tournament file in that folder would have it."""

    def relative(word: str) -> str:
        return (
            os.path.join(".", os.path.relpath(os.path.realpath(word), folder.resolve()))
            if os.path.isabs(word)
            else word
        )

    grants = entrant.grants
    entry = {
        "name": entrant.name,
        **entrant.written(relative),
        "settings": entrant.settings,
        "read": list(map(relative, grants.read)),
        "env": grants.env,
        "network": grants.network,
    }
    return {key: value for key, value in entry.items() if value}
