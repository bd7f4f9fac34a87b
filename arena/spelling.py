"""Matches names loosely, ignoring case, spaces, dashes and underscores."""

import json
import unicodedata
from collections.abc import Iterable, Mapping

from arena.errors import InputError


def fold(name: str) -> str:
    """Return the form in which `Round Robin`, `round_robin` and `round-robin` are equal."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return "".join(c for c in plain if not (c.isspace() or c == "_" or unicodedata.category(c) == "Pd"))


def quote(value: object) -> str:
    """Format a value as it would be written in TOML, shortened for a message."""
    try:
        text = json.dumps(value, ensure_ascii=False, default=str)
    except ValueError:
        return "a number of thousands of digits"
    return text if len(text) <= 80 else text[:77] + "..."


def join_with_or(words: Iterable[str]) -> str:
    """Join words as in `2, 3 or 4`."""
    *others, last = words
    return f"{', '.join(others)} or {last}" if others else last


def find_match(typed: str, names: Iterable[str]) -> str | None:
    """Return the name that matches the typed text, or None unless exactly one matches."""
    names = list(names)
    if typed in names:
        return typed
    alike = [name for name in names if fold(name) == fold(typed)]
    return alike[0] if len(alike) == 1 else None


def require_match(
    typed: str, names: Iterable[str], what: str, hint: str = "", aliases: Mapping[str, str] | None = None
) -> str:
    """Return the name that matches the typed text, or raise an InputError that suggests the closest one."""
    meanings = {**(aliases or {}), **{name: name for name in names}}
    if (found := find_match(typed, meanings)) is not None:
        return meanings[found]
    from difflib import get_close_matches

    folded = {fold(typed): name for typed, name in meanings.items()}
    near = get_close_matches(fold(typed)[:100], folded, n=1)
    suggestion = f" Did you mean {quote(folded[near[0]])}?" if near else ""
    hint = hint or f"Choose from: {', '.join(dict.fromkeys(meanings.values()))}."
    raise InputError(f"no {what} is named {quote(typed)}.{suggestion} {hint}")
