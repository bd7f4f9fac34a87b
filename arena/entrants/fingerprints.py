"""Tells whether a bot's code has changed."""

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

CACHES = ("__pycache__", "__MACOSX", "results")
"""What running a bot leaves in its folder."""
LEFTOVERS = ("__pycache__", "build", "dist", "results", "node_modules")
"""What is no part of an installed package."""

HOUSE = "house"
"""The fingerprint of the first four house bots, which never change how they play, whatever their code."""


def is_apart(folder: Path) -> bool:
    """Whether it is a virtual environment or a league."""
    return any(os.path.exists(folder / mark) for mark in ("pyvenv.cfg", "run.lock", "league.sqlite"))


def _files(root: Path, left_out: Collection[str]) -> Iterator[Path]:
    if root.is_file():
        yield root
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(
            name
            for name in folders
            if not (name in left_out or name.startswith(".") or name.endswith(".egg-info"))
            and not is_apart(Path(folder, name))
        )
        paths = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.is_file() and not _leads_to_the_system(path))


def _leads_to_the_system(path: Path) -> bool:
    """Reading such a file may never end, or give other bytes each time."""
    return path.is_symlink() and os.path.realpath(path).startswith(("/proc/", "/sys/"))


def of_bytes(source: bytes) -> str:
    return hashlib.sha256(source).hexdigest()[:16]


def of_paths(roots: Iterable[Path], left_out: Collection[str] = LEFTOVERS) -> str:
    """The same for the same files, wherever they lie."""
    whole = hashlib.sha256()
    for root in roots:
        for path in _files(root, left_out):
            with path.open("rb") as file:
                whole.update(os.fsencode(path.relative_to(root)) + hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:16]


def stamp(roots: Iterable[Path], left_out: Collection[str]) -> int:
    """Cheap enough to take every second. While it is unchanged, so is the hash."""
    stats = ((path, path.stat()) for root in roots for path in _files(root, left_out))
    return hash(tuple((path, stat.st_mtime_ns, stat.st_size) for path, stat in stats))
