"""Matches names as people type them."""

import json
import unicodedata
from collections.abc import Iterable, Mapping

from arena.errors import InputError


def fold(name: str) -> str:
    """The form in which `Round Robin`, `round_robin` and `round-robin` are equal."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return "".join(c for c in plain if not (c.isspace() or c == "_" or unicodedata.category(c) == "Pd"))


def quote(value: object) -> str:
    """A value as it would be typed in TOML, cut short for a message."""
    try:
        text = json.dumps(value, ensure_ascii=False, default=str)
    except ValueError:
        return "a number of thousands of digits"
    return text if len(text) <= 80 else text[:77] + "..."


def one_of(words: Iterable[str]) -> str:
    """As `2, 3 or 4`."""
    *others, last = words
    return f"{', '.join(others)} or {last}" if others else last


def find(typed: str, names: Iterable[str]) -> str | None:
    """The name that was meant, if there is exactly one."""
    names = list(names)
    if typed in names:
        return typed
    alike = [name for name in names if fold(name) == fold(typed)]
    return alike[0] if len(alike) == 1 else None


def choose(
    typed: str, names: Iterable[str], what: str, way_out: str = "", aliases: Mapping[str, str] | None = None
) -> str:
    """The name that was meant, or an error that suggests the nearest."""
    meanings = {**(aliases or {}), **{name: name for name in names}}
    if (found := find(typed, meanings)) is not None:
        return meanings[found]
    from difflib import get_close_matches

    folded = {fold(spelt): name for spelt, name in meanings.items()}
    near = get_close_matches(fold(typed)[:100], folded, n=1)
    hint = f" Did you mean {quote(folded[near[0]])}?" if near else ""
    way_out = way_out or f"Choose from: {', '.join(dict.fromkeys(meanings.values()))}."
    raise InputError(f"no {what} is named {quote(typed)}.{hint} {way_out}")
