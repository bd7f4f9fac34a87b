"""What sits in for a benched bot."""

from arena.games.state import State
from arena.results.conduct import RULE
from arena.results.records import FaultKind
from arena.runner.process import BotFault


class Benched:
    """Takes a benched bot's seat, and forfeits at once with the kind of its last fault."""

    def __init__(self, kind: str) -> None:
        self._kind = FaultKind(kind)

    def start(self, state: State, seat: int, seed: int) -> None:
        raise BotFault(self._kind, f"benched after {RULE}")

    def choose(self, state: State) -> int:
        raise AssertionError("a benched bot never gets past its start")

    def finish(self, state: State) -> None:
        pass

    def stop(self) -> None:
        pass
