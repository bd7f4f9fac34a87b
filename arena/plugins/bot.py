"""The base class of every Python bot."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from numbers import Real
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self, TypeVar

from arena.games import DEFAULT_GAMES
from arena.hooks import hookimpl
from arena.plugins.clock import CLOCK
from arena.plugins.limits import Limits

if TYPE_CHECKING:
    from arena.engine.moves import Move

MAX_NOTE_LENGTH = 500
MAX_VALUES = 8
MAX_VALUE_LENGTH = 30

NoteValues = dict[str, float | str]
note_listeners: list[Callable[[str, NoteValues], None]] = []
"""The functions that receive each note. Only a league or a debugger adds one."""


class Bot:
    """Subclass this and write `choose`. Each game gets a new instance, with attributes set before `__init__`."""

    games: Sequence[str] = DEFAULT_GAMES
    """The ids of the games that the bot plays, or "*" for every installed game."""
    settings: Mapping[str, Any] = MappingProxyType({})
    limits = Limits()

    @cached_property
    def rng(self) -> Random:
        """The bot's random number generator. Use it for all randomness, so that seeded leagues are reproducible."""
        return Random()

    # `view` is Any so that a bot may annotate it with its own game's view.

    def start(self, view: Any) -> None:
        """Called before the game's first decision."""

    def choose(self, view: Any) -> Move | str:
        """Return one of `view.legal_moves`, or its text."""
        raise NotImplementedError(f"{type(self).__name__} needs a method choose(self, view)")

    def finish(self, view: Any) -> None:
        """Called after the game. `view.ranks` is None if a forfeit ended the game early."""

    def time_left(self) -> float:
        """Return the CPU seconds that this move may still take."""
        return CLOCK.left(self.limits)

    def note(self, text: object = "", /, **values: object) -> None:
        """Attach text and numbers to the current decision. Replays show them."""
        for listener in note_listeners:
            listener(*truncate_note(text, values))

    @classmethod
    def by_hand(
        cls, settings: Mapping[str, Any] | None = None, seed: int | None = None, limits: Limits | None = None
    ) -> Self:
        """Create an instance in the same way as a league does, for use in a test or a notebook."""
        bot = _new_bot(cls, Random(seed), dict(settings or {}), limits or Limits())
        vars(bot)["choose"] = partial(_choose_with_clock, bot)
        return bot

    @classmethod
    @hookimpl
    def arena_games(cls) -> Sequence[str]:
        return cls.games

    @classmethod
    @hookimpl
    def arena_new_bot(cls, rng: Random, settings: Mapping[str, Any], limits: Limits) -> Bot:
        return _new_bot(cls, rng, settings, limits)


BotType = TypeVar("BotType", bound=Bot)


def _new_bot(bot_class: type[BotType], rng: Random, settings: Mapping[str, Any], limits: Limits) -> BotType:
    bot = bot_class.__new__(bot_class)
    bot.rng, bot.settings, bot.limits = rng, settings, limits
    bot.__init__()  # type: ignore[misc]
    return bot


def _choose_with_clock(bot: Bot, view: Any) -> Move | str:
    CLOCK.begin(bot.limits.move_seconds)
    return type(bot).choose(bot, view)


def truncate_note(text: object, values: Mapping[str, object]) -> tuple[str, NoteValues]:
    kept = list(values.items())[:MAX_VALUES]
    short_values = {_shorten(name, MAX_VALUE_LENGTH): _number_or_text(value) for name, value in kept}
    return _shorten(text, MAX_NOTE_LENGTH), short_values


def _shorten(value: object, max_length: int) -> str:
    return text if len(text := str(value)) <= max_length else text[: max_length - 3] + "..."


def _number_or_text(value: object) -> float | str:
    """Convert a note's value to a float or to short text. Scalars from numpy and torch count as numbers."""
    try:
        plain = value.item() if hasattr(value, "item") else value
        number = float(plain) if isinstance(plain, Real) else math.nan
    except (TypeError, ValueError, RuntimeError, OverflowError):
        number = math.nan
    return number if math.isfinite(number) and not isinstance(value, bool) else _shorten(value, MAX_VALUE_LENGTH)
