"""Finds installed plugins from package metadata, without importing any of them."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module, metadata
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec

from arena import spelling
from arena.errors import InputError

BOTS, GAMES, FORMATS = "arena.bots", "arena.games", "arena.formats"


@dataclass(frozen=True)
class EntryPoint:
    name: str
    target: str
    distribution: str
    version: str

    @property
    def release(self) -> str:
        return f"{self.distribution} {self.version}"


@cache
def entry_points(group: str, site: str = "") -> list[EntryPoint]:
    """Return every installed entry point of the group. With `site`, search only that folder."""
    found: list[EntryPoint] = []
    seen = set()
    for package in metadata.distributions(path=[site]) if site else metadata.distributions():
        try:
            if group not in (package.read_text("entry_points.txt") or ""):  # Much quicker than parsing it.
                continue
            entries = package.entry_points.select(group=group)
            if entries and (key := canonical_name(package.name)) not in seen:
                seen.add(key)
                found += [EntryPoint(e.name, _target(e.value), package.name, package.version) for e in entries]
        except (TypeError, ValueError, KeyError, OSError):
            continue  # One package's damaged metadata must not hide the others.
    return sorted(found, key=lambda entry: (entry.name, entry.distribution))


def canonical_name(distribution: str) -> str:
    """Return the name in the form that PEP 503 compares."""
    return re.sub(r"[-_.]+", "-", distribution).lower()


def _target(value: str) -> str:
    return value.partition("[")[0].replace(" ", "")


def find(
    typed: str, candidates: list[EntryPoint], what: str = "bot", hint: str = "`arena bots` lists them all."
) -> EntryPoint:
    name = spelling.require_match(typed, [entry.name for entry in candidates], what, hint)
    matches = [entry for entry in candidates if entry.name == name]
    if len(matches) > 1:
        packages = " and ".join(match.release for match in matches)
        raise InputError(f"{packages} both claim the {what} name {spelling.quote(name)}. Uninstall one of them.")
    return matches[0]


def _top_module(target: str) -> str:
    return re.split(r"[.:]", target)[0]


def code_paths(target: str, site: str = "") -> tuple[str, ...]:
    """Return the file or folders of the top-level module that contains a plugin."""
    for finder in [PathFinder] if site else sys.meta_path:
        if spec := finder.find_spec(_top_module(target), [site] if site else None):
            return tuple(spec.submodule_search_locations or filter(None, [spec.origin]))
    return ()


def top_modules(targets: Iterable[str]) -> dict[str, ModuleSpec | None]:
    """Return the import specs of the targets' top-level modules that are not imported yet."""
    return {top: find_spec(top) for top in map(_top_module, targets) if top and top not in sys.modules}


def load(target: str) -> object:
    module, _, attributes = target.partition(":")
    found: object = import_module(module)
    for attribute in filter(None, attributes.split(".")):
        found = getattr(found, attribute)
    return found
