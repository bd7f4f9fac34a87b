"""Resolves the paths that users type, and makes safe file names."""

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

MAX_FILE_NAME_BYTES = 240
BACKSLASH_HINT = "Write paths with / in place of a backslash."


class MissingPath(InputError):
    """A path does not exist. The caller may add a hint about where relative paths start."""


def resolve_path(folder: Path, typed: str) -> str:
    """Return the absolute path. Accepts ~, Windows backslashes, and either Unicode form (NFC or NFD)."""
    spellings = [typed, *(unicodedata.normalize(form, typed.replace("\\", "/")) for form in ("NFC", "NFD"))]
    paths = [os.path.abspath(folder / os.path.expanduser(typed)) for typed in spellings]
    return next((path for path in paths if os.path.exists(path)), paths[0])


def from_file_url(source: str) -> str:
    """Return the path of a file: URL. Any other text is returned unchanged."""
    found = re.match(r"file://[^/]*([^?#]*)", source)
    return unquote(found[1] or source) if found else source


def to_file_name(name: str) -> str:
    """Escape a name so that it is a unique file name, is not hidden, and contains no slash."""
    safe = re.sub(r"^\.|[%/\\\x00-\x1f\x7f]", lambda found: f"%{ord(found[0]):02X}", name)
    if not is_encodable_file_name(safe):
        safe = quote(safe, safe="%@")
    if len(safe.encode()) <= MAX_FILE_NAME_BYTES:
        return safe
    return f"{safe[:40]}%{hashlib.sha256(name.encode()).hexdigest()[:16]}"


def is_encodable_file_name(name: str) -> bool:
    """Return whether the current locale can encode the name as a file name."""
    return name.encode(sys.getfilesystemencoding(), "replace").count(b"?") == name.count("?")


def make_private_folder(folder: Path) -> None:
    """Create a folder that only its owner can open.

    An existing folder is restricted too if it is open to all users, but not if it is shared with just a group.
    """
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if (mode := stat.S_IMODE(folder.stat().st_mode)) & stat.S_IRWXO:
        # The folder has another owner, or its file system has no permissions.
        with suppress(PermissionError):
            folder.chmod(mode & ~(stat.S_IRWXG | stat.S_IRWXO))


def backslash_hint(path: str) -> str:
    """Return a hint if the path seems to have had backslashes, which TOML turns into control codes."""
    return f" {BACKSLASH_HINT}" if re.search(r"[\\\x00-\x1f]", path) else ""


def missing_path_error(what: str, path: str) -> MissingPath:
    shown = re.sub(r"[\x00-\x1f]", lambda found: ascii(found[0])[1:-1], path).replace(r"\x08", r"\b")
    return MissingPath(f"there is {what} {shown}.{backslash_hint(path) or ' Check the path.'}")
