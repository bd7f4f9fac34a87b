"""Tracks the games and the time that a run has used, stores each block, and informs an observer."""

from collections.abc import Callable, Sequence

from arena.analysis.stored_luck import record_luck
from arena.league.code_watch import CodeWatch
from arena.league.tournament import Lineup
from arena.store.records import UnitResult, in_schedule_order, lucks_in_schedule_order
from arena.store.stages import Block, StoredStage
from arena.store.writer import StoreWriter
from arena.time_budget import Stopwatch

OUT_OF_TIME = "its time is up"
TOO_FEW_BOTS = "too few bots are left for a table"


class RunObserver:
    """Follows a run. Override the methods that you need."""

    def say(self, message: str) -> None:
        pass

    def progress(self, played: int, planned: int | None, seconds_left: float | None) -> None:
        pass

    def block_stored(self, game: str, rotations: list[UnitResult]) -> None:
        pass

    def should_stop(self) -> bool:
        """This is called whenever every table has played the same number of deals."""
        return False


class RunProgress:
    def __init__(self, lineup: Lineup, store: StoreWriter, observer: RunObserver, secrets: Sequence[str]) -> None:
        self.store, self.observer = store, observer
        hours = lineup.config.format.hours(lineup.plan)
        self.budget_seconds = hours * 3600 if hours else None
        self.played = store.state.played - store.latest_night.start.played
        self.planned = store.state.planned
        self.seconds_used = store.state.seconds
        self._stopwatch = Stopwatch(self.seconds_used)
        self._code_watch = CodeWatch(lineup.playing, lineup.inputs, secrets)

    def seconds_left(self) -> float | None:
        """Return None if the night has no time budget."""
        self.seconds_used = self._stopwatch.read()
        return None if self.budget_seconds is None else max(self.budget_seconds - self.seconds_used, 0)

    def show(self, unstored_games: int = 0) -> None:
        self.observer.progress(self.played + unstored_games, self.planned, self.seconds_left())

    def write_block(self, stored: StoredStage, block: Block, rotations: list[UnitResult]) -> None:
        """Store a block's games, with their luck if it was measured. Call this through `record_block`."""
        added = self.store.add_block(stored, block, rotations)
        if lucks := lucks_in_schedule_order(rotations):
            record_luck(self.store, added, in_schedule_order(rotations), lucks)

    def record_block(self, game: str, rotations: list[UnitResult], write: Callable[[], None]) -> None:
        """Call `write`, which stores the rotations, in one transaction with the time used."""

        def write_with_time() -> None:
            write()
            self.save_time_used()

        self._code_watch.check()
        self.store.commit(write_with_time)
        self.played += sum(len(unit.games) for unit in rotations)
        self.observer.block_stored(game, rotations)

    def save_time_used(self) -> None:
        self.store.state.seconds = self.seconds_used
