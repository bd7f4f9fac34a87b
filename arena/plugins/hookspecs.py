"""What arena asks of a plugin. Mark each implementation with `arena.hookimpl`."""

from collections.abc import Mapping
from random import Random
from typing import Any

import pluggy

from arena.plugins.limits import Limits

hookspec = pluggy.HookspecMarker("arena")


@hookspec(firstresult=True)
def arena_games() -> Any:
    """In `arena.bots`: the ids of the games that the bot plays, or "*". `Bot` implements this."""


@hookspec(firstresult=True)
def arena_new_bot(rng: Random, settings: Mapping[str, Any], limits: Limits) -> Any:
    """In `arena.bots`: an object with a method `choose`, for one game. `Bot` implements this."""


@hookspec(firstresult=True)
def arena_game() -> Any:
    """In `arena.games`: a subclass of `arena.Game`."""


@hookspec(firstresult=True)
def arena_format() -> Any:
    """In `arena.formats`: a subclass of `arena.Format`."""
