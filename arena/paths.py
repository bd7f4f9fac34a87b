"""Paths as people type them."""

import hashlib
import os
import re
import stat
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from arena.errors import InputError

LONGEST_FILE_NAME = 240
BACKSLASH = "Write paths with / in place of a backslash."


class MissingPath(InputError):
    """Whoever knows where relative paths start can add that."""


def locate(folder: Path, typed: str) -> str:
    """Allows for ~, for Windows' backslashes, and for the two ways in which systems spell Korean and accents."""
    spellings = [typed, *(unicodedata.normalize(form, typed.replace("\\", "/")) for form in ("NFC", "NFD"))]
    paths = [os.path.abspath(folder / os.path.expanduser(spelt)) for spelt in spellings]
    return next((path for path in paths if os.path.exists(path)), paths[0])


def from_url(source: str) -> str:
    """The path of a file: URL. Anything else stays as it is."""
    found = re.match(r"file://[^/]*([^?#]*)", source)
    return unquote(found[1] or source) if found else source


def as_a_file_name(name: str) -> str:
    """One that no other name gives, and that is neither hidden nor a path."""
    safe = re.sub(r"^\.|[%/\\\x00-\x1f\x7f]", lambda found: f"%{ord(found[0]):02X}", name)
    if not can_name_a_file(safe):
        safe = quote(safe, safe="%@")
    if len(safe.encode()) <= LONGEST_FILE_NAME:
        return safe
    return f"{safe[:40]}%{hashlib.sha256(name.encode()).hexdigest()[:16]}"


def can_name_a_file(name: str) -> bool:
    """In this locale."""
    return name.encode(sys.getfilesystemencoding(), "replace").count(b"?") == name.count("?")


def make_private_folder(folder: Path) -> None:
    """Create the folder for its owner only. An existing one is closed too, if it is open to every user.

    A folder that has been shared with just a group stays as it is.
    """
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if (mode := stat.S_IMODE(folder.stat().st_mode)) & stat.S_IRWXO:
        with suppress(PermissionError):  # It is somebody else's, or its file system has no permissions.
            folder.chmod(mode & ~(stat.S_IRWXG | stat.S_IRWXO))


def hint(path: str) -> str:
    """Between double quotes, TOML reads the start of `bots\\new.py` as `bots` and a new line."""
    return f" {BACKSLASH}" if re.search(r"[\\\x00-\x1f]", path) else ""


def missing(what: str, path: str) -> MissingPath:
    shown = re.sub(r"[\x00-\x1f]", lambda found: ascii(found[0])[1:-1], path).replace(r"\x08", r"\b")
    return MissingPath(f"there is {what} {shown}.{hint(path) or ' Check the path.'}")
