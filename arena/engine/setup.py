"""A game with its table size and options: what all its states and views share."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from arena.engine.luck import new_luck

if TYPE_CHECKING:
    from arena.engine.game import Game
    from arena.engine.state import State


@final
class Setup:
    """Made by `Game.setup`, which checks the table size and the options."""

    def __init__(self, game: Game, players: i64, options: dict[str, Any]) -> None:
        self.game: Final = game
        self.players: Final = players
        self.options: Mapping[str, Any] = MappingProxyType(options)
        # Compiled code reads these more quickly here than from the game.
        self.moves_by_code: Final = game.catalogue.moves
        self.streams: i64 = game.streams
        self.state_class: Any = game.state
        self.view_class: Any = game.view
        self.variant: Any = game._variant(options)

    def empty_state(self, key: bytes) -> State:
        """One with its luck, and no cards yet."""
        state: State = self.state_class(self, new_luck(key, self.streams))
        return state

    def start(self, key: bytes) -> State:
        """A game at its first decision. The key decides all its luck."""
        state = self.empty_state(key)
        state.start()
        state._settle()
        return state

    def _contents(self) -> tuple[object, ...]:
        return self.game, self.players, self.options

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Setup) and self._contents() == other._contents())

    def __hash__(self) -> int:
        return hash((self.game.id, self.players))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.game, self.players, dict(self.options))


def _unpickled(game: Game, players: i64, options: dict[str, Any]) -> Setup:
    """The game may have gained options since."""
    return Setup(game, players, game._defaults | options)
