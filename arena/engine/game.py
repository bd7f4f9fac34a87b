"""What the rest of arena knows about a game."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from arena import spelling
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.engine.moves import Catalogue
    from arena.engine.state import State
    from arena.engine.view import View

TABLE_SIZES = (2, 3, 4)
LONGEST_GAME = 10_000


@dataclass(frozen=True)
class Game:
    id: str
    title: str
    rules_version: int
    """Raised whenever a seed and its moves would give another game."""
    options: Mapping[str, tuple[str, ...] | int]
    """Each option's choices, the default first; or the default of a length."""
    catalogue: Catalogue
    state: Callable[[Setup], State]
    view: type[View]

    def resolve_options(self, typed: Mapping[str, object]) -> dict[str, Any]:
        resolved: dict[str, Any] = {
            name: kind if isinstance(kind, int) else kind[0] for name, kind in self.options.items()
        }
        for key, value in typed.items():
            name = spelling.choose(key, self.options, f"option of {self.title}")
            kind = self.options[name]
            if not isinstance(kind, int):
                resolved[name] = spelling.choose(str(value), kind, f"choice of {name}")
            elif type(value) is int and 1 <= value <= LONGEST_GAME:
                resolved[name] = value
            else:
                raise InputError(
                    f"{name} is {spelling.quote(value)}. Give a whole number from 1 to {LONGEST_GAME}."
                )
        return resolved

    def setup(self, players: int, options: Mapping[str, object]) -> Setup:
        if type(players) is not int or players not in TABLE_SIZES:
            raise InputError(f"players is {players!r}. {self.title} seats 2, 3 or 4.")
        return Setup(self, players, MappingProxyType(self.resolve_options(options)))


@dataclass(frozen=True, repr=False)
class Setup:
    """A game with its table size and options: what all its states and views share."""

    game: Game
    players: int
    options: Mapping[str, Any]

    def start(self, key: bytes) -> State:
        state = self.game.state(self)
        state._start(key)
        return state

    def __reduce__(self) -> tuple[Any, ...]:
        return setup_of, (self.game.id, self.players, dict(self.options))


def setup_of(game: str, players: int, options: Mapping[str, object]) -> Setup:
    from arena.games import get_game

    return get_game(game).setup(players, options)
