"""Turns an entry under `bots`, or a BOT on the command line, into the description of an entrant."""

import os
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from arena import paths, spelling, toml_input, validation
from arena.config import keys
from arena.entrants.entrant import Entrant
from arena.entrants.files import archives, notebooks
from arena.entrants.files.bot_folder import RUNNERS
from arena.entrants.install import git
from arena.entrants.kinds.installed import InstalledEntrant
from arena.errors import InputError
from arena.plugins import discovery
from arena.sandbox.restrictions import Permissions

MAX_ENTRANTS = 500
MAX_NAME_LENGTH = 100
MAX_ERRORS_SHOWN = 20
SETTINGS_START = re.compile(r":(?=[^/\\:=]+=)")
"""It allows no slash, or it would match in `://host/#subdirectory=` and in `C:\\bots\\a=b.py`."""
Item = TypeVar("Item")


class NoSandbox(InputError):
    """The league has bots that need a sandbox, and this machine has none."""


@dataclass(frozen=True, kw_only=True)
class UploadOptions(Entrant):
    """An entry that is not a bot. It gives settings and permissions to the submission with the same name."""

    KEY = "file"


def describe_all(
    entries: object,
    folder: Path,
    submissions: Path | None = None,
    disqualified: int = 0,
    may_be_finalists: bool = False,
) -> tuple[Entrant, ...]:
    """Describe the value of `bots`. The `disqualified` entrants do not count towards the limit.

    With `may_be_finalists`, a bare name need not be installed, since it may be an entrant of another league.
    """
    with validation.at("bots"):
        listed = validation.as_list(entries)
        if len(listed) - disqualified > MAX_ENTRANTS:
            raise InputError(f"{len(listed):,} entrants are more than the limit of {MAX_ENTRANTS}. Enter fewer.")

    def describe_and_check(entry: object) -> Entrant:
        entrant = _as_options_for_submission(describe(entry, folder), submissions)
        if not (may_be_finalists and isinstance(entrant, InstalledEntrant)):
            entrant.check_exists()
        return entrant

    return map_entries(describe_and_check, listed)


def map_entries(convert: Callable[[Item], Entrant], entries: Iterable[Item]) -> tuple[Entrant, ...]:
    """Convert each entry of `bots`, and report all their errors together."""
    entrants: list[Entrant] = []
    errors: list[InputError] = []
    for index, entry in enumerate(entries):
        try:
            entrant = convert(entry)
            reject_duplicate(entrant, [other.name for other in entrants])
            entrants.append(entrant)
        except NoSandbox as error:
            raise error.at(f"bots[{index}]") from None
        except paths.MissingPath as error:
            errors.append(InputError(f"{error} Paths start from the tournament file.").at(f"bots[{index}]"))
        except InputError as error:
            errors.append(error.at(f"bots[{index}]"))
    if len(errors) == 1:
        raise errors[0]
    if errors:
        lines = [f"{len(errors)} of its bots are wrong.", *map(str, errors[:MAX_ERRORS_SHOWN])]
        if len(errors) > MAX_ERRORS_SHOWN:
            lines.append(f"And {len(errors) - MAX_ERRORS_SHOWN} more.")
        raise InputError("\n".join(lines))
    return tuple(entrants)


def reject_duplicate(entrant: Entrant, names: Collection[str]) -> None:
    if entrant.name and entrant.name.casefold() in map(str.casefold, names):
        raise InputError(
            f"{spelling.quote(entrant.name)} is entered twice. Remove one, or give it another name: "
            f'{{ name = "other", {entrant.KEY} = "..." }}.'
        )


def with_checked_name(entrant: Entrant, name: str) -> Entrant:
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"the name {spelling.quote(name)} is over {MAX_NAME_LENGTH} characters. Shorten it.")
    return entrant.renamed(name)


def describe(entry: object, folder: Path) -> Entrant:
    """Describe one entry, which is a string or a table. Its relative paths start from `folder`."""
    if not isinstance(entry, dict):
        text = validation.text(entry)
        is_path_or_command = os.path.exists(paths.resolve_path(folder, text)) or _is_command_line(text, folder)
        if SETTINGS_START.search(text) and not is_path_or_command:
            raise InputError(
                'in a tournament file, write settings as a table: { bot = "NAME", settings = { depth = 3 } }.'
            )
        entry = _guess_source(text, folder)
    hint = f"Choose from: {', '.join(keys.ENTRANT)}. The bot's own keys go inside settings = {{ ... }}."
    table = keys.read_section(entry, keys.ENTRANT, hint)
    file = table.get("file")
    if isinstance(file, str) and _is_folder_or_archive(paths.resolve_path(folder, file)) and "install" not in table:
        table["install"] = paths.resolve_path(folder, table.pop("file"))
    if "folder" in table and "command" not in table:
        raise InputError('`folder` is only for a `command`. Enter a bot\'s folder as its path alone: "bots/heron".')
    kind = _kind_of(table)
    readers = {
        "name": validation.text,
        "settings": validation.json_table,
        "read": lambda value: existing_paths(value, folder),
        "env": validation.text_list,
        "network": validation.boolean,
        **kind.key_readers(folder),
    }
    fields = {key: validation.Keys(table).read(key, readers[key]) for key in table}
    grants = Permissions(**{key: fields.pop(key) for key in keys.PERMISSIONS if key in fields})
    return kind.from_fields(folder, permissions=grants, **fields)


def existing_paths(value: object, folder: Path) -> tuple[str, ...]:
    located = tuple(paths.resolve_path(folder, text) for text in validation.text_list(value))
    if missing := [path for path in located if not os.path.exists(path)]:
        raise paths.missing_path_error("no", missing[0])
    return located


def _kind_of(table: Collection[str]) -> type[Entrant]:
    """An entry that has only a name is the installed bot with that name."""
    kinds = [kind for kind in keys.ENTRANT_KINDS if kind.KEY in table]
    if not kinds and "name" not in table:
        raise InputError("this entrant names no bot. Give it a bot, file, command or install.")
    chosen = kinds[0] if kinds else InstalledEntrant
    if any(kind.KEY not in chosen.key_readers(Path()) for kind in kinds):
        both = " and ".join(kind.KEY for kind in kinds)
        raise InputError(f"{both} each say where the bot comes from. Keep only one.")
    return chosen


def _guess_source(text: str, folder: Path) -> dict[str, Any]:
    """Return the table that a bare name, path, URL or command line stands for."""
    path, suffix = paths.resolve_path(folder, text), os.path.splitext(text)[1].lower()
    installed = installed_names()
    if text in installed or (not os.path.exists(path) and not suffix and spelling.find_match(text, installed)):
        return {"bot": text}
    if not os.path.exists(path) and _is_command_line(text, folder):
        return {"command": text}
    if "://" in text or git.parse_url(text):
        return {"install": text}
    if suffix in (".py", notebooks.SUFFIX) and not os.path.isdir(path):
        return {"file": text}
    if suffix in (".whl", ".zip", ".gz", ".tgz") or _is_folder_or_archive(path):
        return {"install": path}
    if suffix in (".7z", ".rar") and os.path.isfile(path):
        raise InputError(f"{spelling.quote(text)} is an archive that arena cannot open. Make a zip of it.")
    if os.path.isfile(path):
        is_script = paths.is_executable(path) and suffix in (".js", ".mjs")
        return {"command": [path] if is_script else [*RUNNERS.get(suffix, ()), path]}
    if re.search(r"[/\\\x00-\x1f]", text) or suffix in RUNNERS:
        raise paths.missing_path_error("no file or folder", path)
    if os.path.isfile(f"{path}.py"):
        raise InputError(
            f"no bot is named {spelling.quote(text)}. For the file, write {spelling.quote(text + '.py')}."
        )
    return {"bot": text}


def _is_folder_or_archive(path: str) -> bool:
    return os.path.isdir(path) or (path.lower().endswith(archives.SUFFIXES) and not paths.is_executable(path))


def _is_command_line(text: str, folder: Path) -> bool:
    """Return whether the text is a program followed by arguments."""
    program, *arguments = text.split() or [""]
    return bool(arguments and (shutil.which(program) or shutil.which(paths.resolve_path(folder, program))))


def _as_options_for_submission(entrant: Entrant, submissions: Path | None) -> Entrant:
    """In a league with `submissions`, an entry that has only a name and options refers to a submission."""
    if submissions is None:
        return entrant
    path = getattr(entrant, "file", None) or getattr(entrant, "install", None) or ""
    if os.path.isabs(path) and os.path.realpath(os.path.dirname(path)) == os.path.realpath(submissions):
        raise InputError(
            f"{os.path.basename(path)} is in `submissions`, so it is entered already. Remove it here, or give "
            'only its name with its settings or permissions: { name = "heron", network = true }.'
        )
    has_only_name = isinstance(entrant, InstalledEntrant) and not entrant.bot
    has_options = entrant.settings or entrant.permissions != Permissions()
    if has_only_name and has_options and not spelling.find_match(entrant.name, installed_names()):
        return UploadOptions(name=entrant.name, settings=entrant.settings, permissions=entrant.permissions)
    return entrant


def installed_names(only: Collection[str] = ()) -> list[str]:
    """Return the names of the installed bots. If `only` is not empty, leave out any that it lacks."""
    names = dict.fromkeys(listing.name for listing in discovery.entry_points(discovery.BOTS))
    return [name for name in names if not only or name in only]


def describe_installed(only: Collection[str]) -> list[Entrant]:
    return [InstalledEntrant(bot=name) for name in installed_names(only)]


def describe_argument(argument: str, read: Sequence[str] = ()) -> tuple[Entrant, str]:
    """Describe a BOT on the command line, such as `bot.py:depth=3`. Also return the text of its settings."""
    source, settings = os.path.expanduser(argument), ""
    if not os.path.exists(source) and (start := _settings_start(source)):
        source, settings = source[: start - 1], source[start:]
    with validation.at(argument):
        entry = {"settings": toml_input.read_pairs(settings), "read": list(read)}
    return describe(entry | _guess_source(source, Path()), Path()), settings


def replace_settings(argument: str, settings: str) -> str:
    """Return a BOT for the command line, with these settings in place of any that it has."""
    start = 0 if os.path.exists(os.path.expanduser(argument)) else _settings_start(argument)
    return f"{argument[: start - 1] if start else argument}:{settings}"


def _settings_start(argument: str) -> int:
    """Return where the settings begin, or 0. In a command line, only its last word can have settings."""
    last_word = argument.rfind(" ") + 1 if _is_command_line(argument, Path()) else 0
    match = None if argument.startswith("-", last_word) else SETTINGS_START.search(argument, last_word)
    return match.end() if match else 0


def to_entry(entrant: Entrant, folder: Path) -> dict[str, Any]:
    """Return the entry that a tournament file in `folder` would have for this entrant."""

    def relative(word: str) -> str:
        if not os.path.isabs(word):
            return word
        return (
            path
            if os.path.isabs(path := paths.relative_path(os.path.realpath(word), folder.resolve()))
            else f"./{path}"
        )

    described = entrant.origin or entrant
    entry = {
        "name": entrant.name,
        **described.to_toml(relative),
        "settings": described.settings,
        "read": list(map(relative, entrant.permissions.read)),
        "env": entrant.permissions.env,
        "network": entrant.permissions.network,
    }
    return {key: value for key, value in entry.items() if value}
