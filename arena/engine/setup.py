"""The configuration that all the states and views of one game share."""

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
    """A game with a table size and options. Create one with `Game.setup`, which validates both."""

    def __init__(self, game: Game, players: i64, options: dict[str, Any]) -> None:
        self.game: Final = game
        self.players: Final = players
        self.options: Mapping[str, Any] = MappingProxyType(options)
        # Compiled code reads these faster from here than from the game.
        self.moves_by_code: Final = game.catalogue.moves
        self.streams: i64 = game.streams
        self.state_class: Any = game.state
        self.view_class: Any = game.view
        self.variant: Any = game._variant(options)

    def empty_state(self, key: bytes) -> State:
        """Return a state that has its random number generator, but no cards yet."""
        state: State = self.state_class(self, new_luck(key, self.streams))
        return state

    def start(self, key: bytes) -> State:
        """Return a new game at its first decision. `key` is the seed of all its dice and draws."""
        state = self.empty_state(key)
        state.start()
        state._play_forced_moves()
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
    """Rebuild a pickled setup, with defaults for any options that were added since it was pickled.

    Pickled views refer to this function, so it cannot be moved or renamed.
    """
    return Setup(game, players, game._defaults | options)
