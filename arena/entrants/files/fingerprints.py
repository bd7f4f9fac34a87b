"""Tells whether a bot's code has changed."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple


class FileFilter(NamedTuple):
    """Which of a folder's files count. Hidden folders never do."""

    other_folders: tuple[str, ...]
    other_top_folders: tuple[str, ...] = ()
    other_endings: tuple[str, ...] = ()
    has_hidden_files: bool = False
    is_a_strangers: bool = False
    """A link that leads out of the folder then counts by its own text, since it could lead anywhere."""
    other_paths: tuple[str, ...] = ()
    may_be_unreadable: bool = False


INSTALLED = FileFilter(("__pycache__", "build", "dist", "results", "node_modules"))
SUBMITTED = FileFilter(("__pycache__", "__MACOSX"), ("results",), (".log", "nohup.out"), is_a_strangers=True)
TO_BUILD = SUBMITTED._replace(has_hidden_files=True)
EVERYTHING = FileFilter(("__pycache__",), other_endings=(".log", "nohup.out"), may_be_unreadable=True)


def is_apart(folder: Path) -> bool:
    """Whether it is a virtual environment or a league."""
    return any(os.path.exists(folder / mark) for mark in ("pyvenv.cfg", "run.lock", "league.sqlite"))


def files(root: Path, scope: FileFilter) -> Iterator[Path]:
    if root.is_file():
        yield root
    for folder, folders, names in os.walk(root):
        left_out = scope.other_folders + (scope.other_top_folders if Path(folder) == root else ())
        folders[:] = sorted(
            name
            for name in folders
            if not (name in left_out or name.startswith(".") or name.endswith(".egg-info"))
            and not is_apart(Path(folder, name))
            and os.path.join(folder, name) not in scope.other_paths
        )
        shown = (name for name in sorted(names) if scope.has_hidden_files or not name.startswith("."))
        paths = (Path(folder, name) for name in shown if not name.endswith(scope.other_endings))
        paths = (path for path in paths if str(path) not in scope.other_paths)
        yield from (path for path in paths if _counts_as_text(path, root, scope) or path.is_file())


def _counts_as_text(path: Path, root: Path, scope: FileFilter) -> bool:
    """Reading a file of the system may never end, or give other bytes each time."""
    if path == root or not path.is_symlink():
        return False
    target = Path(os.path.realpath(path))
    leads_out = not target.is_relative_to(os.path.realpath(root))
    return (scope.is_a_strangers and leads_out) or str(target).startswith(("/proc/", "/sys/"))


def of_bytes(source: bytes) -> str:
    return hashlib.sha256(source).hexdigest()[:16]


def of_data(*parts: object) -> str:
    """Of JSON values."""
    return of_bytes(json.dumps(parts, sort_keys=True).encode())


def _digest(path: Path, root: Path, scope: FileFilter) -> bytes:
    if _counts_as_text(path, root, scope):
        return os.fsencode(os.readlink(path))
    if scope.may_be_unreadable and not os.access(
        path, os.R_OK
    ):  # A granted folder may hold files that no bot can read.
        return b""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def of_paths(roots: Iterable[Path], scope: FileFilter = INSTALLED) -> str:
    """The same for the same files, wherever they lie."""
    whole = hashlib.sha256()
    for root in roots:
        for path in files(root, scope):
            whole.update(os.fsencode(path.relative_to(root)) + _digest(path, root, scope))
    return whole.hexdigest()[:16]


def stamps(roots: Iterable[Path], scope: FileFilter) -> Iterator[tuple[int, int, Path]]:
    """Each file's time and size. They are cheap to take, and while they are unchanged, so is the hash."""
    for root in roots:
        for path in files(root, scope):
            about = path.stat(follow_symlinks=not _counts_as_text(path, root, scope))
            yield about.st_mtime_ns, about.st_size, path
