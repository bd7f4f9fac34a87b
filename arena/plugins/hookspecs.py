"""What arena asks of a plugin. `Bot` implements both hooks."""

from collections.abc import Mapping
from random import Random
from typing import Any

import pluggy

from arena.plugins.limits import Limits

hookspec = pluggy.HookspecMarker("arena")
hookimpl = pluggy.HookimplMarker("arena")


@hookspec(firstresult=True)
def arena_games() -> Any:
    """The ids of the games that the bot plays."""


@hookspec(firstresult=True)
def arena_new_bot(rng: Random, settings: Mapping[str, Any], limits: Limits) -> Any:
    """A new instance, for one game."""
