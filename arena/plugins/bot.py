"""The class that an author extends."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self, TypeVar

from arena.games import DEFAULT_GAMES
from arena.hooks import hookimpl
from arena.plugins import notes
from arena.plugins.clock import CLOCK
from arena.plugins.limits import Limits

if TYPE_CHECKING:
    from arena.engine.moves import Move


class Bot:
    """Write `choose`. Each game gets a new instance, whose attributes are set before `__init__` runs."""

    games: Sequence[str] = DEFAULT_GAMES
    """Or "*", for every game that is installed."""
    settings: Mapping[str, Any] = MappingProxyType({})
    limits = Limits()

    @cached_property
    def rng(self) -> Random:
        """Use this for all chance, and equal leagues will play equal games."""
        return Random()

    # `view` is Any so that a bot may annotate it with its own game's view.

    def start(self, view: Any) -> None:
        """Called before the game's first decision."""

    def choose(self, view: Any) -> Move | str:
        """Returns one of `view.legal_moves`, or its text."""
        raise NotImplementedError(f"{type(self).__name__} needs a method choose(self, view)")

    def finish(self, view: Any) -> None:
        """Called after the game. `view.ranks` is None if a forfeit cut it short."""

    def time_left(self) -> float:
        """The CPU seconds that this move may still take."""
        return CLOCK.left(self.limits)

    def note(self, text: object = "", /, **values: object) -> None:
        """Ties some words and numbers to this decision. Replays show them."""
        for listener in notes.listeners:
            listener(*notes.within_limits(text, values))

    @classmethod
    def by_hand(
        cls, settings: Mapping[str, Any] | None = None, seed: int | None = None, limits: Limits | None = None
    ) -> Self:
        """One that is made as a league makes it, for a test or a notebook."""
        bot = _new_bot(cls, Random(seed), dict(settings or {}), limits or Limits())
        vars(bot)["choose"] = partial(_choose_by_the_clock, bot)
        return bot

    @classmethod
    @hookimpl
    def arena_games(cls) -> Sequence[str]:
        return cls.games

    @classmethod
    @hookimpl
    def arena_new_bot(cls, rng: Random, settings: Mapping[str, Any], limits: Limits) -> Bot:
        return _new_bot(cls, rng, settings, limits)


SomeBot = TypeVar("SomeBot", bound=Bot)


def _new_bot(kind: type[SomeBot], rng: Random, settings: Mapping[str, Any], limits: Limits) -> SomeBot:
    bot = kind.__new__(kind)
    bot.rng, bot.settings, bot.limits = rng, settings, limits
    bot.__init__()  # type: ignore[misc]
    return bot


def _choose_by_the_clock(bot: Bot, view: Any) -> Move | str:
    CLOCK.begin(bot.limits.move_seconds)
    return type(bot).choose(bot, view)
