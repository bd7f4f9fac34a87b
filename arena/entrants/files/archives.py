"""Unpacks an untrusted zip or tar file, with size limits and without writing outside the target folder."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import posixpath
import re
import shutil
import stat
import sys
import tarfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from arena import paths, spelling
from arena.entrants.files import cache, contents, fingerprints, walker
from arena.errors import InstallError
from arena.plugins import discovery

SUFFIXES = (".whl", ".zip", ".tar.gz", ".tar.bz2", ".tar.xz", ".tgz", ".tar", ".gz", ".bz2", ".xz")
SKIPPED_FOLDERS = ("__MACOSX", "__pycache__", ".git")
BOT_ENTRY_POINT = re.compile(rf"\[{re.escape(discovery.BOTS)}\][^\[]*=")
EXECUTABLE_PREFIXES = (b"#!", b"\x7fELF")

MAX_BYTES = 1_000_000_000
MAX_FILES = 10_000
MAX_ENTRIES = 100_000  # This includes the files that are left out.
MAX_RATIO = 100
RATIO_CHECK_MIN_BYTES = 20_000_000
MAX_DEPTH = 50
MAX_HEADER_BYTES = 1 << 20
FIX_HINT = "Leave out what the bot does not need, or submit it as a folder."

ZIP_ENTRY = b"PK\x01\x02"
ZIP_IS_ENCRYPTED = 1
ZIP_NAMES_ARE_UTF8 = 0x800
OPENERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
CORRUPTION_ERRORS = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    ValueError,
    RuntimeError,
)


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None] | None
    """None for a folder or a link."""
    link: str = ""
    is_executable: bool = False


def stem(name: str) -> str:
    return next((name[: -len(suffix)] for suffix in SUFFIXES if name.lower().endswith(suffix)), name)


@dataclass
class Budget:
    """What one submission has used of the limits, over all its archives."""

    size: int = 0
    files: int = 0
    entries: int = 0
    unpacked_size: int = 0
    packed_size: int = 0
    """The size of the outermost archives. If it is 0, the ratio is measured against the archive being read."""


def list_members(path: Path, budget: Budget | None = None, depth: int = 0) -> frozenset[PurePosixPath]:
    """Check an archive against the limits, and return the members to unpack. It is `depth` folders deep itself.

    An author's Python environment and git history are left out, and do not count towards MAX_FILES.
    """
    budget = budget or Budget()
    if contents.is_lfs_pointer(path):
        raise InstallError(f"The archive is a Git LFS pointer, and not the real file. {contents.LFS_ADVICE}")
    _check_size(Budget(size=path.stat().st_size), path)
    with _translate_errors():
        everything = [relative for relative, _ in _checked(_members(path), path, budget)]
    names_by_folder: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for relative in everything:
        for index, name in enumerate(relative.parts):
            names_by_folder[relative.parts[:index]].add(name)
    skipped = {
        folder: walker.environment_parts(names) | names.intersection(SKIPPED_FOLDERS)
        for folder, names in names_by_folder.items()
    }
    kept = [
        relative
        for relative in everything
        if not any(name in skipped[relative.parts[:index]] for index, name in enumerate(relative.parts))
    ]
    budget.files += len(kept)
    _check_count(budget.files)
    for relative in kept:
        if any(map(paths.is_reserved_here, relative.parts)):  # This includes a drive, as in C:/Windows.
            name = spelling.quote(str(relative))
            raise InstallError(f"Windows cannot have a file named {name}. Rename that file.")
        _check_depth(depth + len(relative.parts))
    return frozenset(kept)


def unpack_cached(path: Path, members: frozenset[PurePosixPath] | None = None) -> Path:
    kept = list_members(path) if members is None else members
    return cache.folder(f"archive {fingerprints.hash_paths([path])}", partial(unpack, path, members=kept))


def wheel_has_a_bot(path: Path) -> bool:
    return bool(BOT_ENTRY_POINT.search(wheel_metadata(str(path), "entry_points.txt")))


def wheel_metadata(wheel: str, name: str) -> str:
    """Return the text of one file in a wheel's dist-info folder, or ""."""
    with suppress(OSError, *CORRUPTION_ERRORS):
        if os.path.isfile(wheel):
            with _open_zip(Path(wheel)) as archive:
                for inside in archive.namelist():
                    if inside.endswith(f".dist-info/{name}") and inside.count("/") == 1:
                        with archive.open(inside) as file:
                            return file.read(1 << 20).decode(errors="replace")
    return ""


def digest_of_members(path: Path) -> bytes:
    """Hash the contents of a wheel or a jar, ignoring the dates and the order of its files."""
    digests = []
    with _translate_errors(), _open_zip(path) as archive:
        for relative, member in _checked(_zip_members(archive), path, Budget()):
            if member.open and not relative.match("*.dist-info/RECORD"):
                digest = hashlib.sha256(os.fsencode(relative) + b"\0")
                with member.open() or io.BytesIO() as file:
                    while chunk := file.read(1 << 20):
                        digest.update(chunk)
                digests.append(digest.digest())
    return hashlib.sha256(b"\0".join(sorted(digests))).digest()


def check_wheel(path: Path) -> None:
    """Check a wheel against the limits before uv unpacks it."""
    with _translate_errors(), _open_zip(path) as archive:
        _check_count(sum(1 for _ in _checked(_zip_members(archive), path, Budget())))


@contextmanager
def _translate_errors() -> Iterator[None]:
    try:
        yield
    except (InstallError, PermissionError):
        raise
    except (*CORRUPTION_ERRORS, OSError) as error:
        raise InstallError(
            f"The archive cannot be unpacked: {error!s:.200}. It may be incomplete. Create it again."
        ) from None


def unpack(path: Path, work: Path, members: frozenset[PurePosixPath]) -> Path:
    """Unpack what `list_members` returned into a new folder inside `work`, and return that folder."""
    (root := work / "contents").mkdir()
    links, written = {}, set()
    with _translate_errors():
        for relative, member in _checked(_members(path), path, Budget()):
            if relative not in members:
                continue
            (root / relative).parent.mkdir(parents=True, exist_ok=True)
            if member.link:
                links[relative] = member.link
                continue
            if relative not in written and (root / relative).is_file():  # As on Windows and macOS.
                name = spelling.quote(str(relative))
                raise InstallError(f"{name} and another file differ only in letter case. Rename that file.")
            written.add(relative)
            _write(member, root / relative)
        _make_links(links, root)  # Links are created last, so that no file is written through one.
    return root


def _write(member: _Member, target: Path) -> None:
    if member.open is None:
        target.mkdir(exist_ok=True)
        return
    with member.open() or io.BytesIO() as source, target.open("wb+") as copy:
        shutil.copyfileobj(source, copy)
        copy.seek(0)
        is_a_program = copy.read(4).startswith(EXECUTABLE_PREFIXES)  # Many zip tools drop the mode.
    if member.is_executable or is_a_program:
        target.chmod(0o755)


def _make_links(links: dict[PurePosixPath, str], root: Path) -> None:
    for relative, target in links.items():
        if not links.keys().isdisjoint(relative.parents):
            raise _escape_error(str(relative))
        # The folder will move, so a link may not even pass through what is outside it.
        if posixpath.normpath(relative.parent / target).startswith(("/", "../")):
            raise _escape_error(str(relative))
        _make_link(root, relative, target)
    for relative in links:
        if not Path(os.path.realpath(root / relative)).is_relative_to(root.resolve()):
            raise _escape_error(str(relative))


def _make_link(root: Path, relative: PurePosixPath, target: str) -> None:
    """Windows allows symbolic links only to administrators. There, a link to a file becomes a hard link."""
    link = root / relative
    if sys.platform != "win32":
        link.symlink_to(target)
    elif (file := Path(os.path.abspath(link.parent / target))).is_relative_to(root) and file.is_file():
        link.hardlink_to(file)
    else:
        name = spelling.quote(str(relative))
        raise InstallError(f"Windows cannot make the link {name}. Replace it with a copy of its target.")


def _escape_error(name: str) -> InstallError:
    return InstallError(f"The path {spelling.quote(name)} leads outside the archive. Remove it from the archive.")


def _checked(members: Iterator[_Member], path: Path, budget: Budget) -> Iterator[tuple[PurePosixPath, _Member]]:
    """Stop at the first member that is past a limit, before its data is read."""
    for member in members:
        budget.entries += 1
        budget.size += member.size
        budget.unpacked_size += member.size
        _check_count(budget.entries, MAX_ENTRIES)
        _check_size(budget, path)
        relative = PurePosixPath(member.name.replace("\\", "/"))
        if relative.is_absolute() or ".." in relative.parts:
            raise _escape_error(member.name)
        _check_depth(len(relative.parts))
        yield relative, member


def _check_count(count: int, limit: int = 0) -> None:
    if count > (limit := limit or MAX_FILES):
        raise InstallError(f"The submission's archives hold over {limit:,} files. {FIX_HINT}")


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InstallError(f"The submission is nested over {MAX_DEPTH} levels deep. {FIX_HINT}")


def _check_size(budget: Budget, path: Path) -> None:
    if budget.size > MAX_BYTES:
        raise InstallError(f"The submission unpacks to over {MAX_BYTES // 10**6:,} MB. {FIX_HINT}")
    if budget.unpacked_size > max(RATIO_CHECK_MIN_BYTES, MAX_RATIO * (budget.packed_size or path.stat().st_size)):
        raise InstallError(f"The archive unpacks to over {MAX_RATIO} times its size. {FIX_HINT}")


def _members(path: Path) -> Iterator[_Member]:
    with path.open("rb") as file:
        start = file.read(2)
    if start != b"PK":
        with OPENERS.get(start, open)(path, "rb") as stream:
            yield from _tar_members(stream)
        return
    with _open_zip(path) as archive:
        yield from _zip_members(archive)


def _open_zip(path: Path) -> zipfile.ZipFile:
    """Open a zip file, after counting its entries, because `zipfile` loads the whole list at once."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 20_000_000, 0))
        _check_count(file.read().count(ZIP_ENTRY), MAX_ENTRIES)
    return zipfile.ZipFile(path)


def _zip_members(archive: zipfile.ZipFile) -> Iterator[_Member]:
    for info in archive.infolist():
        name, mode = info.filename, info.external_attr >> 16
        if not info.flag_bits & ZIP_NAMES_ARE_UTF8:
            with suppress(UnicodeError):  # macOS and Linux write UTF-8 names without setting the flag.
                name = name.encode("cp437").decode()
        if info.flag_bits & ZIP_IS_ENCRYPTED:
            raise InstallError("The zip file is encrypted. Create it again, with no password.")
        if stat.S_ISLNK(mode):
            with archive.open(info) as link:
                yield _Member(name, 0, None, link.read(4096).decode(errors="surrogateescape"))
        elif name.endswith(("/", "\\")):
            yield _Member(name, 0, None)
        else:
            yield _Member(name, info.file_size, partial(archive.open, info), is_executable=bool(mode & 0o100))


class _LimitedReader:
    """Limits how much is read from a stream, because `tarfile` would load a header of any length into memory."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.allowed = MAX_HEADER_BYTES

    def read(self, size: int) -> bytes:
        self.allowed -= size
        if self.allowed < 0:
            raise tarfile.ReadError("a header is too long")
        return self._stream.read(size)


def _tar_members(stream: IO[bytes]) -> Iterator[_Member]:
    source: Any = _LimitedReader(stream)
    with tarfile.open(fileobj=source, mode="r|") as archive:
        for info in archive:
            source.allowed = info.size + MAX_HEADER_BYTES
            if info.isfile():
                contents = partial(archive.extractfile, info)
                yield _Member(info.name, info.size, contents, is_executable=bool(info.mode & 0o100))
            elif info.issym():
                yield _Member(info.name, info.size, None, info.linkname)
            elif info.islnk():  # A hard link's target is relative to the archive's root.
                to_the_top = "../" * (len(PurePosixPath(info.name).parts) - 1)
                yield _Member(info.name, info.size, None, os.path.join(to_the_top, info.linkname))
            elif info.isdir():
                yield _Member(info.name, info.size, None)
            else:
                name = spelling.quote(info.name)
                raise InstallError(f"The entry {name} is not a regular file. Remove it from the archive.")
