"""Classifies the files of a submission, without running any of them."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from arena.entrants.files import walker
from arena.wording import count

DOCUMENT = re.compile(
    r"(readme|licen[cs]e|report|write-?up|changelog)([ _-][^.]*)?(\.txt|\.html?)? | PKG-INFO"
    r"| .*\.(md|rst|pdf|docx?|odt|rtf|pages|pptx?|odp|tex|png|jpe?g|gif|svg|mp4)",
    re.VERBOSE | re.IGNORECASE,
)
QUOTED = re.compile(rb"""["']([^"'\n]{1,200})(?=["'])""")
PACKAGING_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "MANIFEST.in")
LFS_POINTER = b"version https://git-lfs.github.com/spec/"
LFS_ADVICE = "Run `git lfs pull`, and submit a zip of the files."
MAX_BYTES_READ, MAX_TOTAL_BYTES_READ = 1 << 20, 20 << 20
MAX_NAMES_LISTED = 12


def start_of(path: Path, size: int = MAX_BYTES_READ) -> bytes:
    """Return the first bytes of a regular file. Anything else has none."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(size)
    return b""


def files_in(root: Path) -> Iterator[Path]:
    """Yield the files that the author meant to submit. Links are left out, since they may lead anywhere."""
    for folder, _, names in walker.walk(root, walker.SEARCHED):
        yield from (folder / name for name in names if not os.path.islink(folder / name))


def listing(names: Iterable[str]) -> str:
    listed = list(names)
    more = len(listed) - MAX_NAMES_LISTED
    return ", ".join(listed[:MAX_NAMES_LISTED]) + (f" and {count(more, 'more file')}" if more > 0 else "")


def is_lfs_pointer(path: Path) -> bool:
    """Git LFS leaves such a short text in place of a large file that it has not downloaded."""
    return start_of(path, len(LFS_POINTER)) == LFS_POINTER


def code_text(root: Path) -> bytes:
    """Return the start of every file that could name another file, which is any but a document."""
    text = bytearray()
    for path in files_in(root):
        is_code = not DOCUMENT.fullmatch(path.name) and path.name not in PACKAGING_FILES
        if is_code and len(text) < MAX_TOTAL_BYTES_READ:
            text += start_of(path) + b"\0"
    return bytes(text)


def quoted_texts(code: bytes) -> set[str]:
    """Return what the code has in quotes. It includes binary files, for which `os.fsdecode` raises on Windows."""
    return {text.decode(errors="surrogateescape") for text in QUOTED.findall(code)}


def unused_documents(root: Path) -> set[Path]:
    """Return the reports, READMEs and pictures that no code names. They cannot change how a bot plays."""
    documents = [path for path in files_in(root) if DOCUMENT.fullmatch(path.name)]
    code = code_text(root) if documents else b""
    words = {word for text in quoted_texts(code) for word in (text, *re.split(r"[/\\]", text))}

    def is_named(path: Path) -> bool:
        """The code may also find a file by its folder, by its stem, or by a pattern such as "*.md"."""
        clues = {path.stem, path.suffix, f"*{path.suffix}", path.parent.name if path.parent != root else ""} - {""}
        return not words.isdisjoint(clues) or os.fsencode(path.name) in code

    return {path for path in documents if not is_named(path)}


def unicode_renames(root: Path) -> dict[Path, str]:
    """Return the name that the code uses for each file or folder whose real name is in another Unicode form.

    macOS stores an accented or Korean letter in parts, and finds it under either form. Linux does not.
    """
    inside = {part for path in files_in(root) for part in (path, *path.parents) if root in part.parents}
    unusual = [path for path in inside if not path.name.isascii()]
    code, renames = code_text(root) if unusual else b"", {}
    for path in unusual:
        for name in {unicodedata.normalize(form, path.name) for form in ("NFC", "NFD")} - {path.name}:
            is_named = os.fsencode(Path(name).stem) in code and os.fsencode(path.stem) not in code
            if is_named and not os.path.lexists(path.with_name(name)):
                renames[path.relative_to(root)] = name
    return renames
