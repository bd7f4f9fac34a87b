"""What sits in for a benched bot."""

from arena.engine.state import State
from arena.referee.conduct import Benching
from arena.sandbox.process import BotFault
from arena.store.records import FaultKind


class Benched:
    """Takes a benched bot's seat, and forfeits at once."""

    def __init__(self, benching: Benching) -> None:
        self._benching = benching

    def start(self, state: State, seat: int, seed: int) -> None:
        raise BotFault(FaultKind(self._benching.kind), self._benching.detail)

    def choose(self, state: State) -> int:
        raise AssertionError("a benched bot never gets past its start")

    def finish(self, state: State) -> None:
        pass

    def stop(self) -> None:
        pass
