"""Decides whether an unexpected exception is a bug in a plugin or in arena, and says where it was raised."""

import os
import traceback

from arena.errors import ArenaError
from arena.plugins import discovery

FIX_HINT = "Fix the plugin, and install it again."


def plugin_location(error: BaseException) -> str:
    """Return the innermost `file:line` of the traceback that is in a game or format plugin, or "" if none is."""
    listings = [*discovery.entry_points(discovery.GAMES), *discovery.entry_points(discovery.FORMATS)]
    plugins = tuple(path for listing in listings for path in discovery.code_paths(listing.target))
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(plugins)]
    return _location(frames[-1]) if frames else ""


def _location(frame: traceback.FrameSummary) -> str:
    return f"{os.path.basename(frame.filename)}:{frame.lineno}"


def bug_error(error: Exception, suspect: str = "") -> ArenaError:
    """Wrap an unexpected exception. `suspect` names a plugin's game or format whose output arena was using."""
    if location := plugin_location(error):
        return ArenaError(f"a bug in a plugin: {error!r} at {location}. {FIX_HINT}")
    if suspect:
        return ArenaError(f"a bug in a plugin: {suspect} led to {error!r}. {FIX_HINT}")
    location = _location(traceback.extract_tb(error.__traceback__)[-1])
    return ArenaError(f"a bug in arena: {error!r} at {location}. Please report it.")
