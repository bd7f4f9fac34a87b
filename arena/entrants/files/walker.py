"""Walks a bot's folder, and lists the files that hashing and copying ignore.

Stored hashes depend on these filters and on the order of the walk, so neither may change.
"""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

HIDDEN = ".*"
LOGS = ("*.log", "*nohup.out")
BUILD_OUTPUT = ("build", "dist")
GENERATED = ("__pycache__", "*.egg-info")
TOOL_CACHES = (*GENERATED, ".*_cache", ".tox")
JUNK = re.compile(
    r"""__MACOSX | __pycache__ | \.DS_Store | \._.* | Thumbs\.db | desktop\.ini | ~\$.* | .*~ | \#.*\# | lost\+found
    | \.(git|hg|svn|tox|idea|vscode|cache|ipynb_checkpoints|.*_cache) | .*\.egg-info""",
    re.VERBOSE | re.IGNORECASE,
)


class FileFilter(NamedTuple):
    """Says which entries of a folder to ignore. The first three fields are glob patterns for names."""

    ignored_folders: tuple[str, ...] = ()
    ignored_top_folders: tuple[str, ...] = ()
    ignored_files: tuple[str, ...] = ()
    ignored_paths: tuple[str, ...] = ()
    ignores_junk: bool = False
    ignores_environments: bool = True
    """Whether to ignore virtual environments and stored leagues."""
    is_untrusted: bool = False
    """If True, a link that leads out of the folder is hashed by its text, because it could lead anywhere."""
    allows_unreadable: bool = False

    def apply(self, root: Path, folder: Path, folders: list[str], files: list[str]) -> None:
        """Filter and sort, in place, the two lists that `os.walk` or `os.fwalk` yields for a folder."""
        patterns = self.ignored_folders + (self.ignored_top_folders if folder == root else ())
        folders[:] = sorted(name for name in folders if self._keeps(folder / name, patterns))
        if self.ignores_environments:
            folders[:] = [name for name in folders if not is_environment_or_league(folder / name)]
        files[:] = sorted(name for name in files if self._keeps(folder / name, self.ignored_files))

    def _keeps(self, path: Path, patterns: tuple[str, ...]) -> bool:
        if self.ignores_junk and is_junk(path.name):
            return False
        return not matches(path.name, patterns) and str(path) not in self.ignored_paths


# Filters for an entrant's fingerprint.
INSTALLED = FileFilter((HIDDEN, *GENERATED, *BUILD_OUTPUT, "results", "node_modules"), ignored_files=(HIDDEN,))
SUBMITTED = FileFilter((HIDDEN, *GENERATED, "__MACOSX"), ("results",), (HIDDEN, *LOGS), is_untrusted=True)
TO_BUILD = SUBMITTED._replace(ignored_files=LOGS)
EVERYTHING = FileFilter((HIDDEN, *GENERATED), ignored_files=(HIDDEN, *LOGS), allows_unreadable=True)
# Filters for copying a submission, and for the content hash of that copy.
COPIED = FileFilter(ignores_junk=True)
CONTENT = FileFilter((HIDDEN,), (), (HIDDEN, *LOGS, "*.pyc"), ignores_junk=True, ignores_environments=False)


def walk(root: Path, file_filter: FileFilter) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Like `os.walk`, but sorted and without the ignored entries."""
    for folder, folders, files in os.walk(root):
        file_filter.apply(root, Path(folder), folders, files)
        yield Path(folder), folders, files


def matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def is_junk(name: str) -> bool:
    """Return whether this is a file that an operating system, an editor or a tool leaves behind."""
    return bool(JUNK.fullmatch(name))


def is_environment_or_league(folder: Path) -> bool:
    return any(os.path.exists(folder / marker) for marker in ("pyvenv.cfg", "run.lock", "league.sqlite"))
