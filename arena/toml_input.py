"""Reads TOML as people save it."""

import codecs
import re
from pathlib import Path
from typing import Any

import tomli

from arena import paths, spelling
from arena.errors import InputError

LARGEST_FILE = 1_000_000
DEEPEST = 16
TOO_DEEP = f"it is nested more than {DEEPEST} levels deep. Flatten it."
MANY_DOTS = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){200}""")
PAIR = re.compile(r"(?:(?<==)\s*\{[^{}]*\}|(?<==)\s*\[[^\[\]]*\]|[^,])+")  # A table or a list may hold commas.
ODD_SPACES = re.compile("^[ \t\u00a0\u3000\u200b\ufeff]+|(?<==)[\u00a0\u3000]|[\u00a0\u3000](?==)", re.M)


def read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"{error.strerror}. Give the path of a tournament file.{paths.hint(str(path))}") from None
    if len(data) > LARGEST_FILE:
        raise InputError(f"it is larger than {LARGEST_FILE // 10**6} MB. Is it the right file?")
    text = _decode(data).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if MANY_DOTS.search(text):  # The parser takes quadratic time over a long dotted key.
        raise InputError(TOO_DEEP)
    try:
        document = _parse(text)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except ValueError as error:
        raise InputError(f"this is not valid TOML: {error}. {_advice(text, str(error))}") from None
    _check_contents(document, 0)
    return document


def inline(pairs: str) -> dict[str, Any]:
    """`a=1,b=word` from a command line. A value that is not TOML is text."""
    found = {}
    for pair in PAIR.findall(pairs):
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"{spelling.quote(pair)} has no value. Write NAME=VALUE.")
        try:
            found[key.strip()] = tomli.loads(f"value = {value}")["value"]
        except (ValueError, RecursionError):
            found[key.strip()] = value.strip()
    return found


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError:
        return tomli.loads(ODD_SPACES.sub(" ", text))  # As text copied from a web page has.


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if b"\0" in data[:2]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    return data.decode("utf-8-sig", "surrogateescape")  # Another encoding does no harm in a comment.


def _advice(text: str, error: str) -> str:
    number = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(number[1]) - 1] if number else ""
    if re.search("[“”‘’]", line):
        return 'Replace the curly quotes with straight ones (").'
    if "\\" in line:
        return paths.BACKSLASH
    if "overwrite" in error or "twice" in error:
        return "Keep only one of the two."
    return 'A line reads key = "text", key = 12 or key = ["a", "b"].'


def _check_contents(value: object, depth: int) -> None:
    if depth > DEEPEST:
        raise InputError(TOO_DEEP)
    if isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_contents(item, depth + 1)
    elif isinstance(value, str) and re.search("[\udc80-\udcff]", value):
        shown = spelling.quote(value.encode(errors="replace").decode())
        raise InputError(f"the text {shown} is in an unknown encoding. Save the file as UTF-8.")
