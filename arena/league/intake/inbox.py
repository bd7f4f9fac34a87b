"""Reads a folder of submissions: who the entrants are, and which file belongs to each."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from packaging.version import InvalidVersion, Version

from arena.config.entries import MAX_NAME_LENGTH
from arena.entrants.files import archives, notebooks, python_source, snapshot
from arena.entrants.files.bot_folder import BOT_TOML, BUILD_FILES, DEFAULT_BOT_FILES, RUNNERS
from arena.entrants.files.candidates import series_of
from arena.entrants.files.walker import is_junk
from arena.errors import InputError
from arena.safe_text import clean, normalize_name

DOCUMENTATION = re.compile(r"(readme|licen[cs]e)(\.(md|txt|rst|pdf|html))?", re.IGNORECASE)
PARTIAL_DOWNLOAD = re.compile(r"\.(part|partial|filepart|crdownload|download|tmp)$", re.IGNORECASE)
DOWNLOAD_NUMBER = re.compile(r"(?<=\S) ?\((\d{1,2})\)(?=(\.\w+){0,2}$)")  # As a browser marks a second download.
COPY_SUFFIX = re.compile(r"(?<=\S) (- )?copy( \d+)?$", re.IGNORECASE)
PACKAGE_VERSION = re.compile(r"(?P<package>.+?)-(?P<version>\d[^-]*(?=-.+\.whl$)|\d+\.\d[^-]*(?=\.tar\.gz$))")
SUFFIXES = (".py", notebooks.SUFFIX, ".toml", *archives.SUFFIXES, *RUNNERS)


class Upload(NamedTuple):
    """The files that the folder has under one entrant's name."""

    name: str
    paths: tuple[Path, ...]
    """If there are several, they must be identical."""
    problem: str = ""
    remark: str = ""
    files: Mapping[str, Path] = {}
    """If a course system has renamed the files of one submission: each of them, by its author's name for it."""


class _File(NamedTuple):
    path: Path
    name: str
    series: str
    """Of two files in the same series, the one with the higher `revision` came later."""
    revision: tuple[Version, int]
    problem: str


def match_key(name: str) -> str:
    """Return a key that is equal for two spellings of one name. A wheel's name has _ where its package has -."""
    return normalize_name(name).casefold().replace("_", "-")


def readable_name(path: Path) -> str:
    """Return the file name as one line of text. Two names in an unknown encoding stay different."""
    return clean(normalize_name(os.fsencode(path.name).decode(errors="backslashreplace")))


def plain_name(file_name: str) -> str:
    """Remove the number that a browser adds to a second download."""
    return DOWNLOAD_NUMBER.sub("", file_name)


def list_entries(folder: Path, excluded: Collection[str]) -> list[Path]:
    """Return the files and folders that may be uploads. `excluded` are the organiser's own paths."""
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise InputError(f"submissions: {folder}: {error.strerror}. Check the path and its permissions.") from None
    excluded_paths, real_folder = set(map(os.path.realpath, excluded)), os.path.realpath(folder)
    return [
        folder / name
        for name in names
        if not (name.startswith(".") or is_junk(name) or DOCUMENTATION.fullmatch(name))
        and os.path.join(real_folder, name) not in excluded_paths
    ]


def list_uploads(folder: Path, excluded: Collection[str] = ()) -> list[Upload]:
    """Name each upload after its file."""
    by_entrant = defaultdict(list)
    for file in map(_read_name, list_entries(folder, excluded)):
        by_entrant[match_key(file.name)].append(file)
    return [_choose_upload(files) for _, files in sorted(by_entrant.items())]


def _read_name(path: Path) -> _File:
    text = readable_name(path)
    is_folder, numbered = os.path.isdir(path), DOWNLOAD_NUMBER.search(text)
    plain = plain_name(text if is_folder else PARTIAL_DOWNLOAD.sub("", text))
    name = plain if is_folder else stem(re.sub(r"(?i)(?<=\.py)\.txt$", "", plain))
    series, version = plain, Version("0")
    if not is_folder and (release := PACKAGE_VERSION.match(plain)):
        with suppress(InvalidVersion):
            version, name, series = Version(release["version"]), release["package"], "a package"
    name = COPY_SUFFIX.sub("", name).strip() or text
    problem = problem_of(path)
    if len(name) > MAX_NAME_LENGTH:
        name, problem = name[:MAX_NAME_LENGTH], f"Its name is over {MAX_NAME_LENGTH} characters. Shorten it."
    return _File(path, name, series, (version, int(numbered[1]) if numbered else 0), problem)


def stem(file_name: str) -> str:
    packed = archives.stem(file_name)
    return packed if packed != file_name else os.path.splitext(file_name)[0]


def problem_of(path: Path) -> str:
    """Return why the path cannot be a bot, if its name shows that."""
    suffix = path.suffix.lower()
    name = readable_name(path)
    if path.is_symlink():
        return f"{name} is a link, which could lead to anyone's files. Submit the bot itself."
    if os.path.isdir(path) or suffix in SUFFIXES:
        return ""
    if PARTIAL_DOWNLOAD.search(path.name):
        return f"{name} is only half copied. Submit it again, or remove it."
    if name.lower().endswith(".py.txt"):
        return f"{name} was saved as a text file. Remove .txt from its name."
    if suffix in (".7z", ".rar"):
        return f"{name} is an archive that arena cannot open. Make a zip of it."
    if snapshot.is_executable_file(path):
        return ""
    return f"{name} is not a bot. Submit a .py file, notebook, folder, zip or wheel, or a program with a #! line."


def _modified_time(file: _File) -> float:
    try:
        return file.path.lstat().st_mtime
    except OSError:  # The download has just finished, and the file was renamed.
        return 0


def _choose_upload(files: list[_File]) -> Upload:
    usable = [file for file in files if not file.problem]
    if not usable:
        return Upload(files[0].name, (files[0].path,), files[0].problem)
    for file in (file for file in files if file.problem and PARTIAL_DOWNLOAD.search(file.path.name)):
        if all(_modified_time(file) > _modified_time(other) for other in usable):
            return Upload(usable[0].name, (file.path,), file.problem)
    # A notebook beside another upload is treated as a draft, unless it has a higher number.
    revisions = [file.revision for file in usable if not notebooks.is_notebook(file.path)]
    drafts = [
        file
        for file in usable
        if notebooks.is_notebook(file.path) and revisions and file.revision <= max(revisions)
    ]
    usable = [file for file in usable if file not in drafts]
    latest = [
        file
        for file in usable
        if not any(other.series == file.series and other.revision > file.revision for other in usable)
    ]
    chosen, others = latest[0], [file.path.name for file in files if file not in latest]
    remark = clean(f"{chosen.path.name} is used, and not {', '.join(others)}.") if others else ""
    if any(file not in latest for file in usable):
        remark += " If that is wrong, remove or rename one."
    return Upload(chosen.name, tuple(file.path for file in latest), remark=remark)


def holds_several_bots(folder: Path) -> bool:
    """Guess whether this is a folder of submissions. One bot's folder may hold an old copy, or zipped data."""
    if any(os.path.exists(folder / name) for name in (BOT_TOML, *BUILD_FILES)):
        return False
    paths = [folder / name for name in sorted(os.listdir(folder)) if not name.startswith(".")]
    python_files = [path for path in paths if path.suffix in (".py", notebooks.SUFFIX) and path.is_file()]
    modules = [path for path in python_files if not path.name.startswith("test_")]
    imported = {name for path in modules for name in python_source.imported_names(path)}
    loose = [
        *python_source.files_with_a_bot(modules),
        *(path for path in modules if path.suffix == ".py" and python_source.is_broken(path)),
    ]
    others = [path for path in paths if path not in modules and _looks_like_a_bot(path)]
    # The uploads of one file, such as bot.py and bot (1).py, count as one.
    bots = {series_of(path.name)[0]: path for path in [*others, *loose] if path.stem not in imported}.values()
    has_helpers = not others and any(path.stem in imported for path in modules)
    if has_helpers or any(path.name in DEFAULT_BOT_FILES for path in modules):
        return len(bots) > 2
    return len(bots) > 1


def _looks_like_a_bot(path: Path) -> bool:
    if not path.is_dir():
        has_bot_suffix = path.name.lower().endswith((".zip", ".whl", ".tar.gz", ".tgz", *RUNNERS))
        return has_bot_suffix or snapshot.is_executable_file(path)
    is_described = any(os.path.exists(path / name) for name in (BOT_TOML, *BUILD_FILES, *DEFAULT_BOT_FILES))
    modules = [] if is_described or path.name == "tests" else list(path.glob("*.py"))[:20]
    return is_described or bool(python_source.files_with_a_bot(modules))
