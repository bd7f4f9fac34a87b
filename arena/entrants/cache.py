"""Where installed packages, unpacked archives and fetched repositories are kept."""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from arena import paths
from arena.entrants import fingerprints


def root() -> Path:
    return Path(os.path.abspath(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"), "cardbot-arena")


def place(key: str) -> Path:
    return root() / fingerprints.of_bytes(os.fsencode(key))


def folder(key: str, make: Callable[[Path], Path]) -> Path:
    """On first use, `make` is given an empty folder to work in, and gives the one inside it to keep."""
    kept = place(key)
    paths.make_private_folder(root())
    if not kept.is_dir():
        work = tempfile.mkdtemp(dir=kept.parent, prefix="building-")
        try:
            make(Path(work)).rename(kept)
        except OSError:
            if not kept.is_dir():  # Otherwise another run finished first.
                raise
        finally:
            shutil.rmtree(work, ignore_errors=True)
    return kept
