"""Brings a submission of any kind into one folder, which has all that its bot runs from."""

import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from arena import paths, toml_input, validation
from arena.entrants.entrant import Entrant
from arena.entrants.files import archives, snapshot
from arena.entrants.files.bot_folder import DESCRIPTION, innermost
from arena.entrants.install import git
from arena.entrants.kinds import submission
from arena.entrants.kinds.command import RUNNERS, Command
from arena.entrants.kinds.loose_file import LooseFile
from arena.entrants.kinds.runtimes import is_anyones
from arena.entrants.kinds.submission import Submission
from arena.errors import InputError
from arena.league.intake import inbox
from arena.sandbox.confinement import is_within


class CollectedFiles(NamedTuple):
    folder: Path
    file: str = ""
    """The Python file or the wheel in it, where the bot is no more than that."""
    described: dict[str, Any] | None = None
    """The `settings` and the `bot` of the bot.toml that named its repository."""

    @property
    def path(self) -> Path:
        return self.folder / self.file


def of_an_upload(path: Path, work: Path, granted: Sequence[str] = ()) -> CollectedFiles:
    gathered = _of_a_path(path, work)
    described = {} if gathered.file else _description(gathered.folder)
    if place := submission.repository(described.pop("install", "")):
        files = git.latest_files(place, _new_folder(work), git.as_a_stranger(place, work, granted))
        return _of_a_folder(files, work)._replace(described=described)
    return gathered


def of_an_entry(entrant: Entrant, work: Path) -> CollectedFiles | None:
    """One of the organiser's `bots`. None if it has no files of its own, and so plays where it is installed."""
    if isinstance(entrant, LooseFile):
        snapshot.copy_file(Path(entrant.file).resolve(), (folder := _new_folder(work)) / Path(entrant.file).name)
        return CollectedFiles(folder, Path(entrant.file).name)
    if isinstance(entrant, Command):
        return _of_a_command(entrant, work)
    if not isinstance(entrant, Submission):
        return None
    if place := submission.repository(entrant.install):
        return _of_a_folder(git.latest_files(place, _new_folder(work)), work)
    path = paths.from_url(entrant.install)
    return of_an_upload(Path(path).resolve(), work, entrant.grants.read) if os.path.isabs(path) else None


def _new_folder(work: Path) -> Path:
    (folder := Path(tempfile.mkdtemp(dir=work), "files")).mkdir()
    return folder


def _of_a_path(path: Path, work: Path) -> CollectedFiles:
    if path.is_dir():
        return _of_a_folder(path, work)
    folder, suffix = _new_folder(work), path.suffix.lower()
    if suffix in (".py", ".whl"):
        stem = inbox.plain_name(path.name)[: -len(suffix)]
        file = (stem if stem.isprintable() else "bot") + suffix  # The store takes only text.
        snapshot.copy_file(path, folder / file)
        return CollectedFiles(folder, file)
    file = DESCRIPTION if suffix == ".toml" else f"bot{suffix}"
    snapshot.copy_file(path, folder / file)
    if suffix in archives.SUFFIXES:
        return _of_a_folder(archives.unpack(folder / file, _new_folder(work)), work)
    if file != DESCRIPTION:
        _describe(folder, [*RUNNERS.get(suffix, ()), f"./{file}"])
    return CollectedFiles(folder)


def _of_a_folder(source: Path, work: Path) -> CollectedFiles:
    snapshot.copy_folder(source, copy := _new_folder(work) / "copy")
    if (inner := innermost(copy)) == copy:
        return CollectedFiles(copy)
    snapshot.copy_folder(inner, alone := _new_folder(work) / "copy")  # A link may lead out of this one.
    return CollectedFiles(alone)


def _describe(folder: Path, command: Sequence[str]) -> None:
    (folder / DESCRIPTION).write_text(tomli_w.dumps({"command": list(command)}), encoding="utf-8", errors="replace")


def _description(folder: Path) -> dict[str, Any]:
    """Of a bot that is to be installed. What is wrong with the file is told when the bot is started."""
    with suppress(InputError):
        given = validation.Keys(
            validation.keyed(toml_input.read(folder / DESCRIPTION), ("install", "bot", "settings"))
        )
        readers = {"install": validation.text, "bot": validation.text, "settings": validation.plain_table}
        return {key: given.read(key, readers[key]) for key in given.values}
    return {}


def _of_a_command(command: Command, work: Path) -> CollectedFiles | None:
    """It becomes a folder with a bot.toml, if it needs nothing that such a folder cannot have."""
    files, program = list(dict.fromkeys([*command.own_files, *command.named])), command.command[0]
    if not files:
        return None
    root = command.folder
    if not command.named and not all(is_within(file, root) for file in files):
        root = os.path.commonpath([os.path.dirname(file) for file in files])
    runs_anywhere = all(is_anyones(path) for path in (program, *command.programs) if path not in files)
    if not runs_anywhere or not all(is_within(file, root) for file in files) or command.grants.read:
        return None
    folder = _new_folder(work)
    for file in sorted(files):
        if not (target := folder / os.path.relpath(file, root)).exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            (snapshot.copy_folder if os.path.isdir(file) else snapshot.copy_file)(Path(file).resolve(), target)
    words = [f"./{os.path.relpath(word, root)}" if word in files else word for word in command.command]
    _describe(folder, words if program in files else [os.path.basename(program), *words[1:]])
    return CollectedFiles(folder)
