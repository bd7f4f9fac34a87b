"""Whoever sits at a table."""

from collections.abc import Sequence

from mypy_extensions import mypyc_attr

from arena.engine.moves import Move
from arena.engine.view import View
from arena.referee.conduct import Benching
from arena.sandbox.process import BotFault
from arena.store.records import FaultKind, Note


@mypyc_attr(allow_interpreted_subclasses=True)
class Player:
    """A player is handed its own seat's views, and never the state. The first four methods may raise BotFault."""

    def start(self, view: View, seed: int) -> None:
        pass

    def rejoin(self, view: View, seed: int, decisions: Sequence[tuple[View, Move]]) -> None:
        """Continue an interrupted game. `view` is the first one, and `decisions` are those that this seat made."""
        self.start(view, seed)

    def choose(self, view: View) -> Move:
        """One of `view.legal_moves`."""
        raise NotImplementedError

    def finish(self, view: View) -> None:
        pass

    def notes(self) -> list[Note] | None:
        """What it has noted or printed since it was last asked."""
        return None

    def stop(self) -> None:
        pass


class Benched(Player):
    """Takes a benched bot's seat, and forfeits at once."""

    def __init__(self, benching: Benching) -> None:
        self._benching = benching

    def start(self, view: View, seed: int) -> None:
        raise BotFault(FaultKind(self._benching.kind), self._benching.detail)
