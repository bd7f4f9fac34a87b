"""Tells a plugin's bug from ours, and says where it is."""

import os
import traceback

from arena.errors import ArenaError
from arena.plugins import discovery

WAY_OUT = "Mend it, and install it again."


def place_in_a_plugin(error: BaseException) -> str:
    """The innermost line of a game's or a format's plugin on the error's way; empty if there is none."""
    listings = [*discovery.listings(discovery.GAMES), *discovery.listings(discovery.FORMATS)]
    plugins = tuple(path for listing in listings for path in discovery.code_paths(listing.target))
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(plugins)]
    return _place(frames[-1]) if frames else ""


def _place(frame: traceback.FrameSummary) -> str:
    return f"{os.path.basename(frame.filename)}:{frame.lineno}"


def bug(error: Exception, suspect: str = "") -> ArenaError:
    """`suspect` names a plugin's game or format whose answers arena was working with."""
    if place := place_in_a_plugin(error):
        return ArenaError(f"a bug in a plugin: {error!r} at {place}. {WAY_OUT}")
    if suspect:
        return ArenaError(f"a bug in a plugin: {suspect} led to {error!r}. {WAY_OUT}")
    place = _place(traceback.extract_tb(error.__traceback__)[-1])
    return ArenaError(f"a bug in arena, which we would like to hear of: {error!r} at {place}")
