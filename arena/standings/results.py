"""What a format is told of a stored league."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from arena.formats.format import Field, Plan, Results
from arena.stats.distinct import Distinct, distinct
from arena.stats.ratings import Model, converge
from arena.stats.round_totals import RoundTotals, round_totals
from arena.stats.summary import Summary
from arena.store.outcomes import Outcomes
from arena.store.reader import Store
from arena.store.stages import Stage
from arena.store.writer import StoreWriter


def stored_plan(store: Store) -> Plan:
    settings, out = store.settings, store.disqualified
    bots = tuple(entrant.name for entrant in store.entrants() if entrant.name not in out)
    return Plan(bots, tuple(settings.games), settings.players, settings.deals, settings.format_keys)


class StoredResults(Results):
    def __init__(self, store: Store, field: Field | None = None) -> None:
        plan, entrants = stored_plan(store), store.entrants()
        claims = {entrant.name: entrant.games for entrant in entrants}
        super().__init__(plan, field or {bot: [g for g in plan.games if g in claims[bot]] for bot in plan.bots})
        self.entrants, self.disqualified = list(claims), store.disqualified
        self._store = store

    @property
    def games_played(self) -> int:
        return self._store.played()

    @property
    def rounds(self) -> int:
        return sum(stage.round for stage in self._store.stages(only_last=True))

    @property
    def stages(self) -> Sequence[Stage]:
        return self._store.stages()

    @property
    def outcomes(self) -> Outcomes:
        return self._store.counted()


class SnapshotResults(StoredResults):
    """For a reader, whose store does not change."""

    @cached_property
    def outcomes(self) -> Outcomes:
        return self._store.counted()

    @cached_property
    def totals(self) -> Mapping[int, RoundTotals]:
        return round_totals(self._store.counted_parts())


class RunningResults(StoredResults):
    """A format may ask after each of thousands of rounds, so the model's counts carry on from the last time."""

    def __init__(self, store: StoreWriter, field: Field, mended: Sequence[str]) -> None:
        super().__init__(store, field)
        self.fresh_starts: dict[str, int] = store.metadata("fresh_starts", {}) | dict.fromkeys(
            mended, store.played()
        )
        """For each mended bot, how many games the league had by then."""
        self._writer = store
        self._earlier_rounds = store.highest_round()  # Against the clock, rounds are not stored in order.
        self._distinct: Distinct | None = None
        self._blocks_counted = 0

    @property
    def rounds(self) -> int:
        return max(super().rounds, self._earlier_rounds)

    @property
    def model(self) -> Model:
        news = self._writer.outcomes(self._blocks_counted)
        if self._distinct is None:
            self._distinct = distinct(self._since_fresh_starts(news).without(self.disqualified))[0]
        else:
            self._distinct += distinct(news)[0]
        self._blocks_counted = self._writer.last_block()
        return converge(self._distinct)

    def games_by_bot(self) -> dict[str, int]:
        outcomes = self._writer.outcomes()
        return dict(zip(outcomes.names, outcomes.count().tolist(), strict=True))

    def _since_fresh_starts(self, outcomes: Outcomes) -> Outcomes:
        telling = np.ones(len(outcomes), dtype=bool)
        for bot, count in self.fresh_starts.items():
            telling[:count] &= (outcomes.seats[:count] != outcomes.names.index(bot)).all(axis=1)
        return outcomes.where(telling)


class NightResults(RunningResults):
    """Those of the latest night, among the versions that play in it. The model starts from the nights before."""

    def __init__(self, store: StoreWriter, field: Field, earlier: Summary) -> None:
        super().__init__(store, field, ())
        self._start, numbers = store.start, {name: number for number, name in enumerate(store.names())}
        self._earlier = earlier.widened(len(numbers))
        tonight = self.outcomes
        self.entrants = list(dict.fromkeys([*field, *tonight.present()]))
        self._prior = self._earlier.prior_of([numbers[bot] for bot in self.entrants])
        self._so_far, self._blocks_counted = distinct(tonight.only(self.entrants))[0], store.last_block()

    @property
    def games_played(self) -> int:
        return self._writer.played() - self._start.played

    @property
    def outcomes(self) -> Outcomes:
        return self._writer.outcomes(self._start.block).without(self.disqualified)

    @property
    def model(self) -> Model:
        self._so_far += distinct(self._writer.outcomes(self._blocks_counted).only(self.entrants))[0]
        self._blocks_counted = self._writer.last_block()
        return converge(self._so_far, self._prior)

    def games_by_bot(self) -> dict[str, int]:
        tonight = self._writer.outcomes(self._start.block)
        return dict(zip(tonight.names, (tonight.count() + self._earlier.records[:, 0]).tolist(), strict=True))
