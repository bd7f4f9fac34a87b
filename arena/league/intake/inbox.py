"""A folder of submissions as people really fill it: who the entrants are, and which file is whose."""

import os
import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from packaging.version import InvalidVersion, Version

from arena.entrants.files import archives, python_source, snapshot
from arena.entrants.files.bot_folder import BUILD_FILES, DESCRIPTION, USUAL_FILES
from arena.entrants.kinds.command import RUNNERS
from arena.errors import InputError
from arena.safe_text import as_text, clean

LONGEST_NAME = 100
FOR_READERS = re.compile(r"(readme|licen[cs]e)(\.(md|txt|rst|pdf|html))?", re.IGNORECASE)
UNFINISHED = re.compile(r"\.(part|partial|filepart|crdownload|download|tmp)$", re.IGNORECASE)
NUMBERED = re.compile(r"(?<=\S) ?\((\d{1,2})\)(?=(\.\w+){0,2}$)")  # As a browser marks a second download.
COPIED = re.compile(r"(?<=\S) (- )?copy( \d+)?$", re.IGNORECASE)
RELEASE = re.compile(r"(?P<package>.+?)-(?P<version>\d[^-]*(?=-.+\.whl$)|\d+\.\d[^-]*(?=\.tar\.gz$))")
SUFFIXES = (".py", ".toml", *archives.SUFFIXES, *RUNNERS)


class Item(NamedTuple):
    """What the folder has under one entrant's name."""

    name: str
    paths: tuple[Path, ...]
    """With several, it is not clear which is meant, unless they are alike."""
    problem: str = ""
    remark: str = ""


class _File(NamedTuple):
    path: Path
    name: str
    form: str
    """Of two files that have it in common, the one with the higher `age` came later."""
    age: tuple[Version, int]
    problem: str


def identity(name: str) -> str:
    """A wheel's name has _ for its package's -."""
    return as_text(name).casefold().replace("_", "-")


def readable_name(path: Path) -> str:
    """One line of text. Two names in an unknown encoding stay different."""
    return clean(as_text(os.fsencode(path.name).decode(errors="backslashreplace")))


def plain_name(file_name: str) -> str:
    return NUMBERED.sub("", file_name)


def items(folder: Path, apart_from: Collection[str] = ()) -> list[Item]:
    """`apart_from` are the organiser's own paths."""
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise InputError(f"submissions: {folder}: {error.strerror}. Check the path and its permissions.") from None
    own, by_entrant = set(map(os.path.realpath, apart_from)), defaultdict(list)
    for name in names:
        is_anothers = FOR_READERS.fullmatch(name) or os.path.join(os.path.realpath(folder), name) in own
        if not (name.startswith(".") or snapshot.is_litter(name) or is_anothers):
            file = _described(folder / name)
            by_entrant[identity(file.name)].append(file)
    return [_item(files) for _, files in sorted(by_entrant.items())]


def _described(path: Path) -> _File:
    text = readable_name(path)
    is_a_folder, numbered = os.path.isdir(path), NUMBERED.search(text)
    plain = plain_name(text if is_a_folder else UNFINISHED.sub("", text))
    name = plain if is_a_folder else _stem(plain)
    form, version = plain, Version("0")
    if not is_a_folder and (release := RELEASE.match(plain)):
        with suppress(InvalidVersion):
            version, name, form = Version(release["version"]), release["package"], "a package"
    name = COPIED.sub("", name).strip() or text
    problem = _problem(path, is_a_folder)
    if len(name) > LONGEST_NAME:
        name, problem = name[:LONGEST_NAME], f"Its name is over {LONGEST_NAME} characters. Shorten it."
    return _File(path, name, form, (version, int(numbered[1]) if numbered else 0), problem)


def _stem(file_name: str) -> str:
    packed = archives.stem(file_name)
    return packed if packed != file_name else os.path.splitext(file_name)[0]


def _problem(path: Path, is_a_folder: bool) -> str:
    suffix = path.suffix.lower()
    name = readable_name(path)
    if path.is_symlink():
        return f"{name} is a link, which could lead to anyone's files. Hand in the bot itself."
    if is_a_folder or suffix in SUFFIXES:
        return ""
    if UNFINISHED.search(path.name):
        return f"{name} is only half copied. Hand it in again, or remove it."
    if suffix in (".7z", ".rar"):
        return f"{name} is an archive that arena cannot open. Make a zip of it."
    if snapshot.is_a_program(path):
        return ""
    return f"{name} is no bot. Hand in a .py file, a folder, a zip, a wheel, or a program with a #! line."


def _changed(file: _File) -> float:
    try:
        return file.path.lstat().st_mtime
    except OSError:  # Its copying has just ended.
        return 0


def _item(files: list[_File]) -> Item:
    usable = [file for file in files if not file.problem]
    if not usable:
        return Item(files[0].name, (files[0].path,), files[0].problem)
    for file in (file for file in files if file.problem and UNFINISHED.search(file.path.name)):
        if all(_changed(file) > _changed(other) for other in usable):
            return Item(usable[0].name, (file.path,), file.problem)
    latest = [
        file for file in usable if not any(other.form == file.form and other.age > file.age for other in usable)
    ]
    taken, others = latest[0], [file.path.name for file in files if file not in latest]
    remark = f"For {taken.name}, {taken.path.name} is taken, and not {', '.join(others)}." if others else ""
    if any(file not in latest for file in usable):
        remark += " If they are different entrants, rename one."
    return Item(taken.name, tuple(file.path for file in latest), remark=remark)


def holds_several_bots(folder: Path) -> bool:
    """Whether it is a folder of submissions, and not one bot's own. That may have an old copy, or a zip of data."""
    if any(os.path.exists(folder / name) for name in (DESCRIPTION, *BUILD_FILES)):
        return False
    paths = [folder / name for name in sorted(os.listdir(folder)) if not name.startswith(".")]
    modules = [
        path for path in paths if path.suffix == ".py" and path.is_file() and not path.name.startswith("test_")
    ]
    imported = {name for path in modules for name in python_source.imported_names(path)}
    loose = [*python_source.files_with_a_bot(modules), *filter(python_source.is_broken, modules)]
    others = [path for path in paths if path not in modules and _may_be_a_bot(path)]
    bots = [path for path in [*loose, *others] if path.stem not in imported]
    has_helpers = not others and any(path.stem in imported for path in modules)
    if has_helpers or any(path.name in USUAL_FILES for path in modules):
        return len(bots) > 2 or any(NUMBERED.search(path.name) for path in bots)
    return len(bots) > 1 or (not loose and any(not path.is_dir() for path in bots))


def _may_be_a_bot(path: Path) -> bool:
    if not path.is_dir():
        return path.name.lower().endswith((".zip", ".whl", ".tar.gz", ".tgz", *RUNNERS)) or snapshot.is_a_program(
            path
        )
    is_described = any(os.path.exists(path / name) for name in (DESCRIPTION, *BUILD_FILES, *USUAL_FILES))
    return is_described or (
        path.name != "tests" and bool(python_source.files_with_a_bot(list(path.glob("*.py"))[:20]))
    )
