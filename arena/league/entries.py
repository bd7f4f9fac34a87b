"""The `bots` of a tournament file, and the BOT of a command line."""

import os
import re
import shlex
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena import spelling
from arena.entrants import environments, paths, resolving
from arena.entrants.program import Program
from arena.errors import InputError
from arena.league import keys
from arena.league import typed_toml as toml
from arena.plugins import discovery

MOST_ENTRANTS = 500
LONGEST_NAME = 100
ARCHIVES = (".whl", ".gz", ".tgz", ".zip", ".bz2", ".xz", ".tar")
SETTINGS = re.compile(r":(?=[^/:=]+=)")  # No slash, or it would find a URL's `://host/#subdirectory=`.
OWN_KEYS = f"Choose from: {', '.join(keys.ENTRANT)}. The bot's own keys go inside settings = {{ ... }}."

Say = Callable[[str], None]


def _words(value: object, folder: Path) -> tuple[str, ...]:
    if not isinstance(value, str) or os.path.exists(paths.locate(folder, toml.text(value))):
        words = toml.texts(toml.several(value))
    else:
        words = _split(value, folder)
    located = (paths.locate(folder, word) if word.startswith("~") or "\\" in word else "" for word in words)
    return tuple(path if os.path.exists(path) else word for word, path in zip(words, located, strict=True))


def _split(line: str, folder: Path) -> tuple[str, ...]:
    """As a shell would, except that a backslash stays in the path of a file that is there."""

    def keep_path(found: re.Match[str]) -> str:
        return shlex.quote(found[0]) if os.path.isfile(paths.locate(folder, found[0])) else found[0]

    try:
        return tuple(shlex.split(re.sub(r"(?<!\S)[^\s'\"\\]*+\\[^\s'\"]++(?!\S)", keep_path, line)))
    except ValueError as error:
        raise InputError(f'{error}. Give the command as a list: ["program", "argument"].') from None


def _granted(value: object, folder: Path) -> tuple[str, ...]:
    granted = tuple(paths.locate(folder, typed) for typed in toml.texts(value))
    if missing := [path for path in granted if not os.path.exists(path)]:
        raise paths.missing("no", missing[0])
    return granted


def _settings(value: object) -> dict[str, Any]:
    toml.plain_data(toml.section(value))
    return toml.section(value)


def _from_text(typed: str) -> dict[str, str]:
    if typed.lower().endswith(".py"):
        return {"file": typed}
    if SETTINGS.search(typed):
        raise InputError('a file gives settings as a table: { bot = "NAME", settings = { depth = 3 } }.')
    if "/" in typed or typed.endswith(".whl"):
        raise InputError(
            'say what this is: { install = "..." } for a package, or { command = "..." } for a program.'
        )
    return {"bot": typed}


def parse(entry: object, folder: Path, say: Say) -> Program:
    if not isinstance(entry, dict):
        entry = _from_text(toml.text(entry))
    readers: dict[str, Callable[[Any], Any]] = {
        "name": toml.text,
        "bot": toml.text,
        "file": lambda value: paths.locate(folder, toml.text(value)),
        "command": lambda value: _words(value, folder),
        "install": lambda value: environments.locate(toml.text(value), folder),
        "settings": _settings,
        "read": lambda value: _granted(value, folder),
        "env": toml.texts,
        "network": toml.flag,
    }
    given: dict[str, Any] = {"name": ""}
    for key, value in keys.section(entry, keys.ENTRANT, OWN_KEYS).items():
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
            try:
                program = parse(entry, folder, say)
            except paths.MissingPath as error:
                raise InputError(f"{error} Paths start from the tournament file.") from None
            if programs.setdefault(program.name.casefold(), program) is not program:
                source = next(key for key in ("file", "command", "install", "bot") if getattr(program, key))
                raise InputError(
                    f"{spelling.quote(program.name)} is entered twice. Remove one, or give it another name: "
                    f'{{ name = "other", {source} = "..." }}.'
                )
    return tuple(programs.values())


def _is_program(path: str) -> bool:
    if path.endswith(".whl") or not os.path.isfile(path):
        return False
    return os.access(path, os.X_OK) or not path.endswith(ARCHIVES)


def from_argument(typed: str, say: Say, read: Sequence[str] = ()) -> Program:
    """A name, a .py file, project folder, wheel or executable; then any settings, as `:iterations=400`."""
    source, settings = os.path.expanduser(typed), ""
    if not os.path.exists(source) and SETTINGS.search(source):
        source, settings = SETTINGS.split(source, maxsplit=1)
    with toml.at(typed):
        entry: dict[str, Any] = {"settings": toml.inline(settings), "read": list(read)}
    installed = any(listing.name == source for listing in discovery.listings())
    if source.lower().endswith(".py"):
        entry["file"] = source
    elif not installed and _is_program(source):
        entry["command"] = [source]
    elif source.endswith(ARCHIVES) or re.search(r"[/\\]", source) or (os.path.isdir(source) and not installed):
        entry["install"] = source if "://" in source else paths.locate(Path(), source)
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
        **{key: getattr(program, key) for key in keys.ENTRANT},
        "file": relative(program.file),
        "install": relative(program.install),
        "command": command,
        "read": list(map(relative, program.read)),
    }
    return {key: value for key, value in entry.items() if value}
