"""What a run has played and spent. Each block goes through here to the store and to whoever is watching."""

from collections.abc import Callable, Sequence

from arena.config.tournament_file import Tournament
from arena.league.code_watch import CodeWatch
from arena.store.records import UnitResult
from arena.store.writer import StoreWriter
from arena.time_budget import Stopwatch

OUT_OF_TIME = "its time is up"


class Observer:
    """Follows a run. This one does nothing."""

    def say(self, message: str) -> None:
        pass

    def progress(self, played: int, planned: int | None, seconds_left: float | None) -> None:
        pass

    def stored(self, game: str, rotations: list[UnitResult]) -> None:
        pass

    def has_seen_enough(self) -> bool:
        """Asked whenever every table has played equally many deals."""
        return False


class RunProgress:
    def __init__(
        self, tournament: Tournament, store: StoreWriter, observer: Observer, secrets: Sequence[str]
    ) -> None:
        self.store, self.observer = store, observer
        hours = tournament.format.hours(tournament.plan)
        self.budget = hours * 3600 if hours else None
        self.played = store.played() - store.start.played
        self.planned: int | None = store.metadata("planned")
        self._code = CodeWatch(tournament.playing, tournament.inputs, secrets)
        self.spent: float = store.metadata("seconds", 0.0)
        self._stopwatch = Stopwatch(self.spent)

    def seconds_left(self) -> float | None:
        self.spent = self._stopwatch.read()
        return None if self.budget is None else max(self.budget - self.spent, 0)

    def show_progress(self, unstored: int = 0) -> None:
        self.observer.progress(self.played + unstored, self.planned, self.seconds_left())

    def enter(self, game: str, rotations: list[UnitResult], write: Callable[[], None]) -> None:
        """`write` stores them."""

        def with_the_time() -> None:
            write()
            self.save_the_time()

        self._code.check()
        self.store.commit(with_the_time)
        self.played += sum(len(unit.games) for unit in rotations)
        self.observer.stored(game, rotations)

    def save_the_time(self) -> None:
        self.store.set_metadata(seconds=self.spent)
