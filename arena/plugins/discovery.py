"""Finds installed bots from package metadata, without importing any of them."""

import re
import sys
from dataclasses import dataclass
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path

from arena import spelling
from arena.errors import InputError

GROUP = "arena.bots"


@dataclass(frozen=True)
class Listing:
    name: str
    target: str
    distribution: str
    version: str


def listings(site: str = "") -> list[Listing]:
    """Every bot that is installed here, or in the folder `site`."""
    found: list[Listing] = []
    seen = set()
    for package in metadata.distributions(path=[site]) if site else metadata.distributions():
        try:
            entries = package.entry_points.select(group=GROUP)
            if entries and (key := re.sub(r"[-_.]+", "-", package.name).lower()) not in seen:
                seen.add(key)
                found += [Listing(e.name, _target(e.value), package.name, package.version) for e in entries]
        except (TypeError, ValueError, KeyError, OSError):
            continue  # One package's damaged metadata must not hide the others.
    return sorted(found, key=lambda listing: (listing.name, listing.distribution))


def _target(value: str) -> str:
    return value.partition("[")[0].replace(" ", "")


def find(typed: str, among: list[Listing], way_out: str = "`arena bots` lists them all.") -> Listing:
    name = spelling.choose(typed, [listing.name for listing in among], "bot", way_out)
    claims = [listing for listing in among if listing.name == name]
    if len(claims) > 1:
        rivals = " and ".join(f"{claim.distribution} {claim.version}" for claim in claims)
        raise InputError(f"{rivals} both claim the bot name {spelling.quote(name)}. Uninstall one of them.")
    return claims[0]


def code_paths(target: str, site: str = "") -> list[Path]:
    """The file or folders of the top-level module that holds a bot."""
    top = re.split(r"[.:]", target)[0]
    for finder in [PathFinder] if site else sys.meta_path:
        if spec := finder.find_spec(top, [site] if site else None):
            return [Path(place) for place in spec.submodule_search_locations or filter(None, [spec.origin])]
    return []
