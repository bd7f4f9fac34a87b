"""The `bots` of a tournament file, and the BOT of a command line."""

import os
import re
import shutil
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena import paths, spelling, toml_input, validation
from arena.config import keys
from arena.entrants.entrant import Entrant, InstallContext, Readers
from arena.entrants.files import archives
from arena.entrants.install import git
from arena.entrants.kinds.command import RUNNERS, Command
from arena.entrants.kinds.installed import Installed
from arena.entrants.kinds.loose_file import LooseFile
from arena.entrants.kinds.submission import Submission
from arena.errors import InputError, Say
from arena.league.intake.inbox import LONGEST_NAME
from arena.plugins import discovery
from arena.safe_text import as_text
from arena.sandbox.confinement import Grants
from arena.store import folders

MOST_ENTRANTS = 500
MOST_ERRORS = 20
SETTINGS = re.compile(r":(?=[^/:=]+=)")  # No slash, or it would find a URL's `://host/#subdirectory=`.
OWN_KEYS = f"Choose from: {', '.join(keys.ENTRANT)}. The bot's own keys go inside settings = {{ ... }}."

KINDS: tuple[type[Entrant], ...] = (LooseFile, Command, Submission, Installed)


class NoSandbox(InputError):
    """The league has bots that need a sandbox, and this machine has none."""


@dataclass(frozen=True, kw_only=True)
class Terms(Entrant):
    """An entry that only gives settings and grants to the submission of its name."""

    KEY = "file"


def granted(value: object, folder: Path) -> tuple[str, ...]:
    located = tuple(paths.locate(folder, spelt) for spelt in validation.texts(value))
    if missing := [path for path in located if not os.path.exists(path)]:
        raise paths.missing("no", missing[0])
    return located


def _is_packed(path: str) -> bool:
    return os.path.isdir(path) or (path.lower().endswith(archives.SUFFIXES) and not os.access(path, os.X_OK))


def _from_text(spelt: str, folder: Path) -> dict[str, Any]:
    if SETTINGS.search(spelt) and not os.path.exists(paths.locate(folder, spelt)) and not _is_a_line(spelt, folder):
        raise InputError('a file gives settings as a table: { bot = "NAME", settings = { depth = 3 } }.')
    return _source(spelt, folder)


def _source(spelt: str, folder: Path) -> dict[str, Any]:
    """What a bare name, path, URL or command line stands for."""
    path, suffix = paths.locate(folder, spelt), os.path.splitext(spelt)[1].lower()
    installed = [listing.name for listing in discovery.listings(discovery.BOTS)]
    if spelt in installed or (not os.path.exists(path) and not suffix and spelling.find(spelt, installed)):
        return {"bot": spelt}
    if not os.path.exists(path) and _is_a_line(spelt, folder):
        return {"command": spelt}
    if "://" in spelt or git.address(spelt):
        return {"install": spelt}
    if suffix == ".py" and not os.path.isdir(path):
        return {"file": spelt}
    if suffix == ".whl" or _is_packed(path) or suffix in (".zip", ".gz", ".tgz"):
        return {"install": path}
    if suffix in (".7z", ".rar") and os.path.isfile(path):
        raise InputError(f"{spelling.quote(spelt)} is an archive that arena cannot open. Make a zip of it.")
    if os.path.isfile(path):
        is_a_script = os.access(path, os.X_OK) and suffix in (".js", ".mjs")
        return {"command": [*(() if is_a_script else RUNNERS.get(suffix, ())), path]}
    if re.search(r"[/\\\x00-\x1f]", spelt) or suffix in RUNNERS:
        raise paths.missing("no file or folder", path)
    return {"bot": spelt}


def _is_a_line(spelt: str, folder: Path) -> bool:
    """Whether it is a program and its arguments."""
    first, *rest = spelt.split() or [""]
    return bool(rest and (shutil.which(first) or shutil.which(paths.locate(folder, first))))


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


def parse(entry: object, folder: Path, intake: InstallContext) -> Entrant:
    return found(described(entry, folder), intake)


def described(entry: object, folder: Path) -> Entrant:
    """As it is typed. Nothing has been fetched or built."""
    given = keys.section(
        entry if isinstance(entry, dict) else _from_text(validation.text(entry), folder), keys.ENTRANT, OWN_KEYS
    )
    if (
        isinstance(file := given.get("file"), str)
        and _is_packed(paths.locate(folder, file))
        and "install" not in given
    ):
        given["install"] = paths.locate(folder, given.pop("file"))
    if "folder" in given and "command" not in given:
        raise InputError(
            'folder says where a command starts. Enter a bot\'s folder as its path alone: "bots/heron".'
        )
    kind = _kind(given)
    grant_readers: Readers = {
        "read": lambda value: granted(value, folder),
        "env": validation.texts,
        "network": validation.flag,
    }
    readers = {"name": validation.text, "settings": validation.plain_table, **grant_readers, **kind.readers(folder)}
    fields = {}
    for key, value in given.items():
        with validation.at(key):
            fields[key] = readers[key](value)
    grants = Grants(**{key: fields.pop(key) for key in grant_readers if key in fields})
    return kind.from_fields(folder, grants=grants, **fields)


def found(entrant: Entrant, intake: InstallContext) -> Entrant:
    entrant = entrant.find(intake)
    return named(entrant, entrant.name or entrant.usual_name())


def beside(submissions: Path | None, entrant: Entrant) -> Entrant:
    """An entry of a league that may have a folder of submissions too."""
    if submissions is None:
        return entrant
    path = getattr(entrant, "file", None) or getattr(entrant, "install", None) or ""
    if os.path.isabs(path) and os.path.realpath(os.path.dirname(path)) == os.path.realpath(submissions):
        raise InputError(
            f"{os.path.basename(path)} is in `submissions`, so it is entered already. Take it out here, or give "
            'only its name with its settings or grants: { name = "heron", network = true }.'
        )
    installed = [listing.name for listing in discovery.listings(discovery.BOTS)]
    has_only_a_name = (
        isinstance(entrant, Installed) and not entrant.bot and not spelling.find(entrant.name, installed)
    )
    if has_only_a_name and (entrant.settings or entrant.grants != Grants()):
        return named(Terms(settings=entrant.settings, grants=entrant.grants), entrant.name)
    return entrant


def named(entrant: Entrant, name: str) -> Entrant:
    if len(name) > LONGEST_NAME:
        raise InputError(f"the name {spelling.quote(name)} is over {LONGEST_NAME} characters. Shorten it.")
    return renamed(entrant, name)


def renamed(entrant: Entrant, name: str) -> Entrant:
    return replace(entrant, name=as_text(name))


def every_installed(known: Collection[str]) -> list[dict[str, Any]]:
    """An entry for each. A stored league, whose bots are `known`, keeps the entrants that it began with."""
    names = (listing.name for listing in discovery.listings(discovery.BOTS) if not known or listing.name in known)
    return [{"bot": name} for name in dict.fromkeys(names)]


def parse_all(
    entries: object, folder: Path, take: Callable[[Entrant], Entrant], sitting_out: int = 0
) -> tuple[Entrant, ...]:
    """Each is given to `take`, and all their errors are told at once."""
    with validation.at("bots"):
        listed = validation.several(entries)
        if len(listed) - sitting_out > MOST_ENTRANTS:
            raise InputError(f"{len(listed):,} entrants are more than the limit of {MOST_ENTRANTS}. Split them.")
    entrants: list[Entrant] = []
    errors: list[InputError] = []
    for index, entry in enumerate(listed):
        try:
            with validation.at(f"bots[{index}]"):
                entrants.append(_taken(entry, folder, take, entrants))
        except NoSandbox:
            raise
        except InputError as error:
            errors.append(error)
    if len(errors) > 1:
        more = [f"And {len(errors) - MOST_ERRORS} more."] * (len(errors) > MOST_ERRORS)
        raise InputError(
            "\n".join([f"{len(errors)} of its bots are wrong.", *map(str, errors[:MOST_ERRORS]), *more])
        )
    if errors:
        raise errors[0]
    return tuple(entrants)


def _taken(entry: object, folder: Path, take: Callable[[Entrant], Entrant], others: Sequence[Entrant]) -> Entrant:
    try:
        entrant = take(described(entry, folder))
    except paths.MissingPath as error:
        raise InputError(f"{error} Paths start from the tournament file.") from None
    refuse_twice(entrant, [other.name for other in others])
    return entrant


def refuse_twice(entrant: Entrant, names: Collection[str]) -> None:
    if entrant.name and entrant.name.casefold() in map(str.casefold, names):
        raise InputError(
            f"{spelling.quote(entrant.name)} is entered twice. Remove one, or give it another name: "
            f'{{ name = "other", {entrant.KEY} = "..." }}.'
        )


def as_entered(league: Path, names: Sequence[str]) -> list[dict[str, Any]]:
    """Their entries in a stored league's resolved file."""
    listed = toml_input.read(league / folders.RESOLVED).get("bots", [])
    by_name = {
        entry.get("name"): entry for entry in validation.several(listed or [None]) if isinstance(entry, dict)
    }
    if missing := [name for name in names if name not in by_name]:
        raise InputError(f"it no longer has {missing[0]}.")
    return [by_name[name] for name in names]


def from_argument(spelt: str, say: Say, read: Sequence[str] = ()) -> Entrant:
    """Anything that `bots` takes as text; then any settings, as `:iterations=400`."""
    source, settings = os.path.expanduser(spelt), ""
    if not os.path.exists(source) and (start := _settings_start(source)):
        source, settings = source[: start - 1], source[start:]
    with validation.at(spelt):
        entry = {"settings": toml_input.read_pairs(settings), "read": list(read)}
    entrant = parse(entry | _source(source, Path()), Path(), InstallContext(say, wants_the_latest=True))
    if type(entrant) is LooseFile:
        entrant = entrant.with_modules_beside()
    return renamed(entrant, f"{entrant.name}:{settings}") if settings else entrant


def with_settings(spelt: str, settings: str) -> str:
    """A BOT of the command line, with those in place of any that it has."""
    start = 0 if os.path.exists(os.path.expanduser(spelt)) else _settings_start(spelt)
    return f"{spelt[: start - 1] if start else spelt}:{settings}"


def _settings_start(spelt: str) -> int:
    """0 if it has none. In a command line they follow the last word, since an option may look like one."""
    last_word = spelt.rfind(" ") + 1 if _is_a_line(spelt, Path()) else 0
    start = None if spelt.startswith("-", last_word) else SETTINGS.search(spelt, last_word)
    return start.end() if start else 0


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
        **(entrant.origin or entrant).written(relative),
        "settings": (entrant.origin or entrant).settings,
        "read": list(map(relative, grants.read)),
        "env": grants.env,
        "network": grants.network,
    }
    return {key: value for key, value in entry.items() if value}
