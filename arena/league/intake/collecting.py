"""Copies a submission of any kind into one folder, which then has every file that its bot needs."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import tomli_w

from arena import paths, toml_input, validation
from arena.entrants.entrant import Entrant
from arena.entrants.files import archives, bot_search, notebooks, snapshot
from arena.entrants.files.bot_folder import BOT_TOML, RUNNERS
from arena.entrants.install import git
from arena.entrants.kinds import submission
from arena.entrants.kinds.command import CommandEntrant
from arena.entrants.kinds.loose_file import LooseFile
from arena.entrants.kinds.runtimes import is_shared_program
from arena.entrants.kinds.submission import Submission
from arena.errors import InputError
from arena.league.intake import inbox
from arena.paths import is_within


class CollectedFiles(NamedTuple):
    folder: Path
    file: str = ""
    """The name of the .py file, notebook or wheel in the folder, if the bot is only that file."""
    main: str = ""
    """Otherwise, the path of the bot in the folder."""
    remark: str = ""
    bot_toml: dict[str, Any] | None = None
    """The `settings` and `bot` keys, if the upload was a bot.toml that names a repository."""

    @property
    def path(self) -> Path:
        return self.folder / self.file


def collect_upload(path: Path, work: Path, readable: Sequence[str] = (), main: str = "") -> CollectedFiles:
    collected = _collect_path(path, work, main)
    described = _read_bot_toml(collected.folder / collected.main) if collected.main.endswith(".toml") else {}
    if address := submission.repository_address(described.pop("install", "")):
        access = partial(git.anonymous_environment, work=work, permitted=readable)
        files = git.fetch_latest_files(address, _new_folder(work), access)
        return _collect_bot(files, work, has_dates=False)._replace(bot_toml=described)
    return collected


def gather(files: Mapping[str, Path], work: Path) -> Path:
    """Copy the files into one new folder, under those names."""
    folder = _new_folder(work)
    for name, path in files.items():
        snapshot.copy_file(path, folder / name)
    return folder


def collect_entry(entrant: Entrant, work: Path) -> CollectedFiles | None:
    """Collect an entry under `bots`. Return None if it has no files of its own, and plays where it is installed."""
    if isinstance(entrant, LooseFile):
        snapshot.copy_file(Path(entrant.file).resolve(), (folder := _new_folder(work)) / Path(entrant.file).name)
        return CollectedFiles(folder, Path(entrant.file).name)
    if isinstance(entrant, CommandEntrant):
        return _collect_command(entrant, work)
    if not isinstance(entrant, Submission):
        return None
    if address := submission.repository_address(entrant.install):
        return _collect_bot(git.fetch_latest_files(address, _new_folder(work)), work, entrant.main, has_dates=False)
    path = paths.from_file_url(entrant.install)
    if not os.path.isabs(path):
        return None
    return collect_upload(Path(path).resolve(), work, entrant.permissions.read, entrant.main)


def _new_folder(work: Path) -> Path:
    (folder := Path(tempfile.mkdtemp(dir=work), "files")).mkdir()
    return folder


def _collect_path(path: Path, work: Path, main: str) -> CollectedFiles:
    if path.is_dir():
        snapshot.copy_folder(path, copy := _new_folder(work) / "copy")
        return _collect_bot(copy, work, main, is_clean=True)
    folder, suffix = _new_folder(work), path.suffix.lower()
    if suffix in (".py", ".whl", notebooks.SUFFIX):
        stem = inbox.plain_name(path.name)[: -len(suffix)]
        file = (stem if stem.isprintable() else "bot") + suffix  # The store takes only text.
        snapshot.copy_file(path, folder / file)
        return CollectedFiles(folder, file)
    file = BOT_TOML if suffix == ".toml" else f"bot{suffix}"
    snapshot.copy_file(path, folder / file)
    if suffix in archives.SUFFIXES:
        return _collect_bot(folder / file, work, main)
    if file != BOT_TOML:
        _write_bot_toml(folder, [*RUNNERS.get(suffix, ()), f"./{file}"])
    return CollectedFiles(folder, main=BOT_TOML)


def _collect_bot(
    upload: Path, work: Path, main: str = "", has_dates: bool = True, is_clean: bool = False
) -> CollectedFiles:
    """Find the bot in a private copy of a folder or an archive, and keep only the folder that it needs."""

    def unpack(archive: Path, members: frozenset[PurePosixPath]) -> Path:
        return archives.unpack(archive, _new_folder(work), members)

    found = bot_search.find_bot(upload, unpack, main, has_dates)
    folder = found.root
    if not (is_clean and folder == upload):  # Copying removes junk files, and checks the links again.
        snapshot.copy_folder(found.root, folder := _new_folder(work) / "copy")
    return CollectedFiles(folder, main=found.name, remark=found.remark)


def _write_bot_toml(folder: Path, command: Sequence[str]) -> None:
    (folder / BOT_TOML).write_text(tomli_w.dumps({"command": list(command)}), encoding="utf-8", errors="replace")


def _read_bot_toml(file: Path) -> dict[str, Any]:
    """Return the keys of a bot.toml that installs a package. Its errors are reported later, by the install."""
    with suppress(InputError):
        document = toml_input.read(file)
        table = validation.Keys(validation.table_with_keys(document, ("install", "bot", "settings")))
        readers = {"install": validation.text, "bot": validation.text, "settings": validation.json_table}
        return {key: table.read(key, readers[key]) for key in table.values}
    return {}


def _collect_command(command: CommandEntrant, work: Path) -> CollectedFiles | None:
    """Copy a command's files, and add a bot.toml. Return None if it needs more than such a folder can hold."""
    files, program = list(dict.fromkeys([*command.own_files, *command.named_paths])), command.command[0]
    if not files:
        return None
    root = command.folder
    if not command.named_paths and not all(is_within(file, root) for file in files):
        root = os.path.commonpath([os.path.dirname(file) for file in files])
    runs_anywhere = all(is_shared_program(path) for path in (program, *command.programs) if path not in files)
    if not runs_anywhere or not all(is_within(file, root) for file in files) or command.permissions.read:
        return None
    folder = _new_folder(work)
    for file in sorted(files):
        if not (target := folder / os.path.relpath(file, root)).exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            (snapshot.copy_folder if os.path.isdir(file) else snapshot.copy_file)(Path(file).resolve(), target)
    words = [f"./{paths.relative_path(word, root)}" if word in files else word for word in command.command]
    _write_bot_toml(folder, words if program in files else [paths.program_name(program), *words[1:]])
    return CollectedFiles(folder, main=BOT_TOML)
