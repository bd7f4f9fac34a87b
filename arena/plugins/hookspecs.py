"""The hooks that a plugin can implement. Mark each implementation with `arena.hookimpl`."""

from collections.abc import Mapping
from random import Random
from typing import Any

import pluggy

from arena.plugins.limits import Limits

hookspec = pluggy.HookspecMarker("arena")


@hookspec(firstresult=True)
def arena_games() -> Any:
    """In `arena.bots`: return the ids of the games that the bot plays, or "*". `Bot` implements this."""


@hookspec(firstresult=True)
def arena_new_bot(rng: Random, settings: Mapping[str, Any], limits: Limits) -> Any:
    """In `arena.bots`: return an object with a `choose` method, for one game. `Bot` implements this."""


@hookspec(firstresult=True)
def arena_game() -> Any:
    """In `arena.games`: return a subclass of `arena.Game`."""


@hookspec(firstresult=True)
def arena_format() -> Any:
    """In `arena.formats`: return a subclass of `arena.Format`."""
