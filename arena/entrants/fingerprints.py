"""Tells whether a bot's code has changed."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

# What running, building or testing a project leaves in its folder.
_NOT_CODE = ("__pycache__", "build", "dist", "results", "node_modules")

HOUSE = "house"
"""The fingerprint of the first four house bots, which never change how they play, whatever their code."""


def _files(root: Path) -> Iterator[Path]:
    if root.is_file():
        yield root
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(
            name
            for name in folders
            if not (name in _NOT_CODE or name.startswith(".") or name.endswith(".egg-info"))
            and not Path(folder, name, "pyvenv.cfg").exists()
        )
        paths = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.is_file())


def of_bytes(source: bytes) -> str:
    return hashlib.sha256(source).hexdigest()[:16]


def of_paths(roots: Iterable[Path]) -> str:
    """The same for the same files, wherever they lie."""
    whole = hashlib.sha256()
    for root in roots:
        for path in _files(root):
            with path.open("rb") as file:
                whole.update(os.fsencode(path.relative_to(root)) + hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:16]


def stamp(roots: Iterable[Path]) -> int:
    """Cheap enough to take every second. While it is unchanged, so is the hash."""
    stats = ((path, path.stat()) for root in roots for path in _files(root))
    return hash(tuple((path, stat.st_mtime_ns, stat.st_size) for path, stat in stats))
