"""Copies a stranger's files, which may change meanwhile, and says what they are made of."""

import hashlib
import os
import re
import stat
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena import spelling
from arena.entrants.files import archives, fingerprints
from arena.entrants.files.bot_folder import DESCRIPTION, is_a_plugin
from arena.errors import InstallError

MOST_FILES = 100_000
WAY_OUT = "Leave out what the bot does not need."
CHANGING = "it changed while it was being read, so it may be half copied. It is tried again next time."
LITTER = re.compile(
    r"""__MACOSX | __pycache__ | \.DS_Store | \._.* | Thumbs\.db | desktop\.ini | ~\$.* | .*~ | \#.*\# | lost\+found
    | \.(git|hg|svn|tox|idea|vscode|cache|ipynb_checkpoints|.*_cache) | .*\.egg-info""",
    re.VERBOSE | re.IGNORECASE,
)
BY_PRODUCTS = (".log", ".pyc", "nohup.out")
WITHOUT_FOLLOWING = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK


class _Entry(NamedTuple):
    place: Path
    mode: int
    size: int
    changed: int


def is_litter(name: str) -> bool:
    """What a system or a tool leaves beside people's files."""
    return bool(LITTER.fullmatch(name))


def is_a_program(path: Path) -> bool:
    with suppress(OSError), open(os.open(path, WITHOUT_FOLLOWING), "rb", buffering=0) as file:
        return (file.read(4) or b"").startswith(archives.PROGRAM_STARTS)
    return False


def copy_file(source: Path, target: Path, folder: int | None = None) -> None:
    """With the descriptor of its `folder`, only the source's own name is looked up."""
    with open(os.open(source if folder is None else source.name, WITHOUT_FOLLOWING, dir_fd=folder), "rb") as file:
        before = os.fstat(file.fileno())
        if not stat.S_ISREG(before.st_mode):
            raise InstallError(f"{spelling.quote(source.name)} is no ordinary file. {WAY_OUT}")
        _check_size(before.st_size)
        with target.open("xb") as copy:
            while copy.tell() <= before.st_size and (chunk := file.read(1 << 20)):
                copy.write(chunk)
        if os.fstat(file.fileno()).st_mtime_ns != before.st_mtime_ns or target.stat().st_size != before.st_size:
            raise InstallError(CHANGING)
    if before.st_mode & stat.S_IXUSR or is_a_program(target):  # Many ways of handing in drop the mode.
        target.chmod(0o755)


def copy_folder(source: Path, target: Path) -> None:
    """Without its litter and its virtual environments. No link is followed."""
    expected = [entry for entry, _ in _walk(source)]  # So a folder that is too large is refused at once.
    target.mkdir()
    for entry, folder in _walk(source):
        if stat.S_ISDIR(entry.mode):
            (target / entry.place).mkdir()
        elif stat.S_ISLNK(entry.mode):
            _copy_link(source, entry.place, target)
        elif stat.S_ISREG(entry.mode):
            copy_file(entry.place, target / entry.place, folder)
    if [entry for entry, _ in _walk(source)] != expected:
        raise InstallError(CHANGING)


def _walk(top: Path) -> Iterator[tuple[_Entry, int]]:
    """With the descriptor of each one's folder."""

    def refuse(error: OSError) -> None:
        raise error

    count = size = 0
    for path, folders, files, folder in os.fwalk(top, onerror=refuse):
        here = Path(path).relative_to(top)
        if len(here.parts) > archives.DEEPEST:
            raise InstallError(f"its folders are nested over {archives.DEEPEST} deep. {WAY_OUT}")
        folders[:] = sorted(
            name for name in folders if not is_litter(name) and not fingerprints.is_apart(Path(path, name))
        )
        for name in [*folders, *sorted(name for name in files if not is_litter(name))]:
            about = os.stat(name, dir_fd=folder, follow_symlinks=False)
            count, size = count + 1, size + about.st_size
            _check_size(size)
            if count > MOST_FILES:
                raise InstallError(f"it holds over {MOST_FILES:,} files. {WAY_OUT}")
            yield _Entry(here / name, about.st_mode, about.st_size, about.st_mtime_ns), folder


def _check_size(size: int) -> None:
    if size > archives.MOST_BYTES:
        raise InstallError(f"it holds over {archives.MOST_BYTES // 10**6:,} MB. {WAY_OUT}")


def _copy_link(source: Path, place: Path, target: Path) -> None:
    """The copy leads straight to the same place within it."""
    root, leads_to = Path(os.path.realpath(source)), Path(os.path.realpath(source / place))
    if leads_to.is_relative_to(root):
        (target / place).symlink_to(os.path.relpath(leads_to, (root / place).parent))
    elif not place.name.startswith("."):
        raise InstallError(
            f"{spelling.quote(str(place))} is a link that leads outside it. Put the file itself there."
        )


def content(path: Path) -> str:
    """A hash of a copy. Dates, modes, hidden files, logs and what a package's build has left do not count."""
    whole = hashlib.sha256()
    places = _counted(path) if path.is_dir() else [path]
    for name, place in sorted(
        (unicodedata.normalize("NFC", str(place.relative_to(path))), place) for place in places
    ):
        whole.update(os.fsencode(name) + b"\0" + _digest(place))
    return whole.hexdigest()


def _counted(top: Path) -> Iterator[Path]:
    for path, folders, files in os.walk(top):
        is_a_package = DESCRIPTION not in files and is_a_plugin(Path(path))
        left_out = ("build", "dist") if is_a_package else ()
        folders[:] = [name for name in folders if not (name.startswith(".") or name in left_out or is_litter(name))]
        links = [name for name in folders if os.path.islink(os.path.join(path, name))]
        shown = [
            name for name in files if not (name.startswith(".") or name.endswith(BY_PRODUCTS) or is_litter(name))
        ]
        yield from (Path(path, name) for name in [*links, *shown])


def _digest(path: Path) -> bytes:
    if path.is_symlink():
        return os.fsencode(os.readlink(path))
    if path.suffix in (".whl", ".jar"):
        with suppress(InstallError):
            return archives.digest_of_members(path)
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
