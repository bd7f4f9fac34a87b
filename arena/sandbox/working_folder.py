"""Lays out a bot's scratch folder so that relative paths work as in its own, and new files can still be written."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from arena.sandbox.confinement import is_within

MOST_ENTRIES = 1000
MOST_BYTES_COPIED = 250_000


class Layout(NamedTuple):
    """Its paths start from the scratch folder."""

    working: str = "."
    links: tuple[tuple[str, str], ...] = ()
    """Each one's place and its target."""


def plan(start: str, paths: Iterable[str], secrets: tuple[str, ...]) -> Layout:
    """`start` is where a shell would be. The scratch folder stands for the nearest one above it and the paths."""
    if not start:
        return Layout()
    shown = {path for path in _apart_from(start, paths) if os.path.realpath(path) not in secrets}
    tops = sorted(path for path in shown if not _has_an_ancestor(path, shown))[:MOST_ENTRIES]
    root = os.path.commonpath([start, *tops])
    return Layout(os.path.relpath(start, root), tuple((os.path.relpath(path, root), path) for path in tops))


def _apart_from(start: str, paths: Iterable[str]) -> Iterator[str]:
    """The working folder must be a real one, so it and those above it are replaced by their contents."""
    for path in paths:
        if not is_within(start, path):
            yield path
            continue
        with suppress(OSError):
            inside = (os.path.join(path, name) for name in islice(sorted(os.listdir(path)), MOST_ENTRIES))
            yield from _apart_from(start, inside)


def _has_an_ancestor(path: str, among: set[str]) -> bool:
    parent = os.path.dirname(path)
    return parent != path and (parent in among or _has_an_ancestor(parent, among))


def furnish(scratch: str, layout: Layout) -> str:
    """Behind the guards, so that a link in the bot's folder opens nothing. Gives the working folder.

    Small files are copied, so that a bot can add to a log or a cache that it has beside it.
    """
    working = os.path.normpath(os.path.join(scratch, layout.working))
    os.makedirs(working, exist_ok=True)
    room = MOST_BYTES_COPIED
    for size, place, target in sorted((_size_to_copy(target), place, target) for place, target in layout.links):
        path = os.path.join(scratch, place)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        room -= size
        if room < 0 or not _copied(target, path):
            os.symlink(target, path)
    return working


def _size_to_copy(path: str) -> int:
    """Code stays where it is, since it may look for other files beside itself."""
    is_code = os.access(path, os.X_OK) or path.endswith((".py", "js", ".class"))
    is_data = not is_code and os.path.isfile(path) and not os.path.islink(path)  # A link's file may have no end.
    return max(os.path.getsize(path), 4096) if is_data else MOST_BYTES_COPIED + 1


def _copied(source: str, path: str) -> bool:
    try:
        shutil.copyfile(source, path)
    except OSError:
        with suppress(OSError):
            os.unlink(path)
        return False
    return True
