"""The `bots` of a tournament file, and the BOT of a command line."""

import os
import shlex
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena import spelling
from arena.errors import InputError
from arena.plugins import discovery, environments, resolving
from arena.plugins.program import Program
from arena.tournament import typed_toml as toml

MOST_ENTRANTS = 500
LONGEST_NAME = 100
KEYS = ("name", "bot", "file", "command", "install", "settings", "read", "env", "network")

Say = Callable[[str], None]


def _path(folder: Path, typed: str) -> str:
    """Allows for Windows' backslashes, and for the two ways in which systems spell Korean and accents."""
    spellings = [typed, *(unicodedata.normalize(form, typed.replace("\\", "/")) for form in ("NFC", "NFD"))]
    paths = [os.path.abspath(folder / os.path.expanduser(spelt)) for spelt in spellings]
    return next((path for path in paths if os.path.exists(path)), paths[0])


def _words(value: object, folder: Path) -> tuple[str, ...]:
    if not isinstance(value, str) or os.path.exists(_path(folder, toml.text(value))):
        return toml.texts(toml.several(value))
    try:
        return tuple(shlex.split(value))
    except ValueError as error:
        raise InputError(f'{error}. Give the command as a list: ["program", "argument"].') from None


def _granted(value: object, folder: Path) -> tuple[str, ...]:
    paths = tuple(_path(folder, typed) for typed in toml.texts(value))
    if missing := [path for path in paths if not os.path.exists(path)]:
        raise InputError(f"there is no {missing[0]}. Paths start from the tournament file.")
    return paths


def _settings(value: object) -> dict[str, Any]:
    toml.plain_data(toml.section(value))
    return toml.section(value)


def parse(entry: object, folder: Path, say: Say) -> Program:
    if not isinstance(entry, dict):
        typed = toml.text(entry)
        entry = {"file" if typed.lower().endswith(".py") else "bot": typed}
    readers: dict[str, Callable[[Any], Any]] = {
        "name": toml.text,
        "bot": toml.text,
        "file": lambda value: _path(folder, toml.text(value)),
        "command": lambda value: _words(value, folder),
        "install": lambda value: environments.locate(toml.text(value), folder),
        "settings": _settings,
        "read": lambda value: _granted(value, folder),
        "env": toml.texts,
        "network": toml.flag,
    }
    given: dict[str, Any] = {"name": ""}
    for key, value in toml.keyed(entry, KEYS).items():
        with toml.at(key):
            given[key] = readers[key](value)
    sources = [key for key in ("file", "command", "install", "bot") if key in given]
    if len(sources) > 1 and sources != ["install", "bot"]:
        raise InputError(f"{' and '.join(sources)} each say where the bot comes from. Keep only one.")
    if not sources and not given["name"]:
        raise InputError("this entrant names no bot. Give it a bot, file, command or install.")
    try:
        program = resolving.resolve(Program(**given, folder=os.path.abspath(folder)), say)
    except environments.InstallError as error:
        name = given["name"] or given.get("bot")
        raise environments.InstallError(f"{spelling.quote(name)}: {error}" if name else str(error)) from None
    name = program.name or program.bot or Path(program.file or (program.own_files or program.command)[-1]).stem
    if len(name) > LONGEST_NAME:
        raise InputError(f"the name {spelling.quote(name)} is over {LONGEST_NAME} characters. Shorten it.")
    return renamed(program, name)


def renamed(program: Program, name: str) -> Program:
    """A name from a path or a command line may hold bytes that are no text."""
    return replace(program, name=unicodedata.normalize("NFC", name.encode(errors="replace").decode()))


def parse_all(entries: object, folder: Path, say: Say) -> tuple[Program, ...]:
    """Every installed bot if `entries` is None."""
    if entries is None:
        entries = [{"bot": name} for name in dict.fromkeys(listing.name for listing in discovery.listings())]
    with toml.at("bots"):
        listed = toml.several(entries)
        if len(listed) > MOST_ENTRANTS:
            raise InputError(f"{len(listed):,} entrants are more than the limit of {MOST_ENTRANTS}. Split them.")
    programs: dict[str, Program] = {}
    for index, entry in enumerate(listed):
        with toml.at(f"bots[{index}]"):
            program = parse(entry, folder, say)
            if programs.setdefault(program.name.casefold(), program) is not program:
                raise InputError(
                    f"{spelling.quote(program.name)} is entered twice. Remove one, or give it another name: "
                    '{ name = "other", bot = "..." }.'
                )
    return tuple(programs.values())


def from_argument(typed: str, say: Say, read: Sequence[str] = ()) -> Program:
    """A name, a .py file, project folder, wheel or executable; then any settings, as `:iterations=400`."""
    source, colon, settings = typed.rpartition(":")
    if not (colon and "=" in settings) or os.path.exists(typed):
        source, settings = typed, ""
    with toml.at(typed):
        entry: dict[str, Any] = {"settings": toml.inline(settings), "read": list(read)}
    installed = any(listing.name == source for listing in discovery.listings())
    if source.lower().endswith(".py"):
        entry["file"] = source
    elif not (installed or source.endswith(".whl")) and os.path.isfile(source) and os.access(source, os.X_OK):
        entry["command"] = [source]
    elif source.endswith(".whl") or "/" in source or (os.path.isdir(source) and not installed):
        entry["install"] = source if "://" in source else os.path.abspath(source)
    else:
        entry["bot"] = source
    program = parse(entry, Path(), say)
    return renamed(program, f"{program.name}:{settings}") if settings else program


def house_random(name: str) -> Program:
    """Found by its class, so that a plugin which claims its name cannot take its place."""
    target = "arena_bots.uniform:Uniform"
    return Program(name, "random", target, own_files=tuple(map(str, discovery.code_paths(target))))


def written(program: Program, folder: Path) -> dict[str, Any]:
    """The entrant as a tournament file in that folder would have it."""

    def relative(word: str) -> str:
        return (
            os.path.join(".", os.path.relpath(os.path.realpath(word), folder.resolve()))
            if os.path.isabs(word)
            else word
        )

    command = [relative(word) if word in program.own_files else word for word in program.command]
    entry = {
        **{key: getattr(program, key) for key in KEYS},
        "file": relative(program.file),
        "install": relative(program.install),
        "command": command,
        "read": list(map(relative, program.read)),
    }
    return {key: value for key, value in entry.items() if value}
