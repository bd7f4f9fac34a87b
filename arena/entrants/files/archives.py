"""Unpacks a stranger's zip or tar file, within limits and with nothing that leads outside it."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from arena import spelling
from arena.entrants.files import cache, fingerprints
from arena.errors import InstallError

SUFFIXES = (".whl", ".zip", ".tar.gz", ".tar.bz2", ".tar.xz", ".tgz", ".tar", ".gz", ".bz2", ".xz")
MACOS_EXTRAS = "__MACOSX"
PROGRAM_STARTS = (b"#!", b"\x7fELF")

MOST_BYTES = 1_000_000_000
MOST_FILES = 10_000
MOST_RATIO = 100
ANY_RATIO_BELOW = 20_000_000
DEEPEST = 50
LONGEST_HEADER = 1 << 20
WAY_OUT = "Leave out what the bot does not need, or hand it in as a folder."

ZIP_ENTRY = b"PK\x01\x02"
ZIP_IS_ENCRYPTED = 1
ZIP_NAMES_ARE_UTF8 = 0x800
OPENERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, ValueError, RuntimeError)


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None] | None
    """None for a folder or a link."""
    link: str = ""
    is_executable: bool = False


def stem(name: str) -> str:
    return next((name[: -len(suffix)] for suffix in SUFFIXES if name.lower().endswith(suffix)), name)


def unpacked(path: Path) -> Path:
    _check_size(path.stat().st_size, path)
    return cache.folder(f"archive {fingerprints.of_paths([path])}", partial(unpack, path))


def digest_of_members(path: Path) -> bytes:
    """Of a wheel or a jar, whatever the dates and the order of its files."""
    digests = []
    with _reading(), _open_zip(path) as archive:
        for place, member in _within_limits(_zip_members(archive), path):
            if member.open and not place.match("*.dist-info/RECORD"):
                digest = hashlib.sha256(os.fsencode(place) + b"\0")
                with member.open() or io.BytesIO() as contents:
                    while chunk := contents.read(1 << 20):
                        digest.update(chunk)
                digests.append(digest.digest())
    return hashlib.sha256(b"\0".join(sorted(digests))).digest()


def check_wheel(path: Path) -> None:
    """uv unpacks it."""
    with _reading(), _open_zip(path) as archive:
        for _ in _within_limits(_zip_members(archive), path):
            pass


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except InstallError:
        raise
    except (*DAMAGE, OSError) as error:
        if isinstance(error, PermissionError):
            raise
        raise InstallError(f"it cannot be unpacked: {error!s:.200}. Make the zip or tar file again.") from None


def unpack(path: Path, work: Path) -> Path:
    """Into a new folder inside `work`."""
    (root := work / "contents").mkdir()
    links = {}
    with _reading():
        for place, member in _within_limits(_members(path), path):
            if MACOS_EXTRAS in place.parts or "__pycache__" in place.parts:
                continue
            (root / place).parent.mkdir(parents=True, exist_ok=True)
            if member.link:
                links[place] = member.link
            else:
                _write(member, root / place)
        _make_links(links, root)  # Last, so that nothing is written through one.
    return root


def _write(member: _Member, target: Path) -> None:
    if member.open is None:
        target.mkdir(exist_ok=True)
        return
    with member.open() or io.BytesIO() as source, target.open("wb+") as copy:
        shutil.copyfileobj(source, copy)
        copy.seek(0)
        is_a_program = copy.read(4).startswith(PROGRAM_STARTS)  # Many zip tools drop the mode.
    if member.is_executable or is_a_program:
        target.chmod(0o755)


def _make_links(links: dict[PurePosixPath, str], root: Path) -> None:
    for place, target in links.items():
        if not links.keys().isdisjoint(place.parents):
            raise _leads_outside(str(place))
        (root / place).symlink_to(target)
    for place, target in links.items():
        # The folder will move, so a link may not even pass through what is outside it.
        climbs_out = os.path.normpath(place.parent / target).startswith(("/", "../"))
        if climbs_out or not Path(os.path.realpath(root / place)).is_relative_to(root.resolve()):
            raise _leads_outside(str(place))


def _leads_outside(name: str) -> InstallError:
    return InstallError(f"{spelling.quote(name)} leads outside the archive. Make it again without that.")


def _within_limits(members: Iterator[_Member], path: Path) -> Iterator[tuple[PurePosixPath, _Member]]:
    size = 0
    for count, member in enumerate(members, 1):
        size += member.size
        _check_count(count)
        _check_size(size, path)
        place = PurePosixPath(member.name.replace("\\", "/"))
        if place.is_absolute() or ".." in place.parts:
            raise _leads_outside(member.name)
        if len(place.parts) > DEEPEST:
            raise InstallError(f"its folders are nested over {DEEPEST} deep. {WAY_OUT}")
        yield place, member


def _check_count(count: int) -> None:
    if count > MOST_FILES:
        raise InstallError(f"it holds over {MOST_FILES:,} files. {WAY_OUT}")


def _check_size(size: int, path: Path) -> None:
    if size > MOST_BYTES:
        raise InstallError(f"it holds over {MOST_BYTES // 10**6:,} MB. {WAY_OUT}")
    if size > ANY_RATIO_BELOW and size > MOST_RATIO * path.stat().st_size:
        raise InstallError(f"it unpacks to over {MOST_RATIO} times its size. {WAY_OUT}")


def _members(path: Path) -> Iterator[_Member]:
    with path.open("rb") as file:
        start = file.read(2)
    if start != b"PK":
        with OPENERS.get(start, open)(path, "rb") as stream:
            yield from _tar_members(stream)
        return
    with _open_zip(path) as archive:
        for _ in _within_limits(_zip_members(archive), path):  # Before anything is written.
            pass
        yield from _zip_members(archive)


def _open_zip(path: Path) -> zipfile.ZipFile:
    """`zipfile` reads the whole list of files at once, so a huge one is counted first. It ends the file."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 20_000_000, 0))
        _check_count(file.read().count(ZIP_ENTRY) // 5)  # A jar inside it has entries of its own.
    return zipfile.ZipFile(path)


def _zip_members(archive: zipfile.ZipFile) -> Iterator[_Member]:
    for about in archive.infolist():
        name, mode = about.filename, about.external_attr >> 16
        if not about.flag_bits & ZIP_NAMES_ARE_UTF8:
            with suppress(UnicodeError):  # macOS and Linux write UTF-8 and do not say so.
                name = name.encode("cp437").decode()
        if about.flag_bits & ZIP_IS_ENCRYPTED:
            raise InstallError("it is encrypted. Make the zip again, with no password.")
        if stat.S_ISLNK(mode):
            with archive.open(about) as link:
                yield _Member(name, 0, None, os.fsdecode(link.read(4096)))
        elif name.endswith(("/", "\\")):
            yield _Member(name, 0, None)
        else:
            yield _Member(name, about.file_size, partial(archive.open, about), is_executable=bool(mode & 0o100))


class _ShortReads:
    """`tarfile` would read a header of any length into memory."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.allowed = LONGEST_HEADER

    def read(self, size: int) -> bytes:
        self.allowed -= size
        if self.allowed < 0:
            raise tarfile.ReadError("a header is too long")
        return self._stream.read(size)


def _tar_members(stream: IO[bytes]) -> Iterator[_Member]:
    source: Any = _ShortReads(stream)
    with tarfile.open(fileobj=source, mode="r|") as archive:
        for about in archive:
            source.allowed = about.size + LONGEST_HEADER
            if about.isfile():
                contents = partial(archive.extractfile, about)
                yield _Member(about.name, about.size, contents, is_executable=bool(about.mode & 0o100))
            elif about.issym():
                yield _Member(about.name, about.size, None, about.linkname)
            elif about.islnk():  # Its target is counted from the top.
                to_the_top = "../" * (len(PurePosixPath(about.name).parts) - 1)
                yield _Member(about.name, about.size, None, os.path.join(to_the_top, about.linkname))
            elif about.isdir():
                yield _Member(about.name, about.size, None)
            else:
                raise InstallError(f"{spelling.quote(about.name)} is no ordinary file. Make it again without that.")
