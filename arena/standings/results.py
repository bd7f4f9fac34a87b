"""The `Results` that a format is given, read from a stored league."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from arena.formats.format import Field, Plan, Results
from arena.stats.distinct import DistinctResults, count_distinct
from arena.stats.ratings import RatingModel, converge
from arena.stats.totals import RoundTotals, round_totals
from arena.store.outcomes import Outcomes
from arena.store.reader import Store
from arena.store.stages import Stage
from arena.store.writer import StoreWriter


def stored_plan(store: Store) -> Plan:
    settings, disqualified = store.settings, store.disqualified
    bots = tuple(key for key in store.entrants if key not in disqualified)
    return Plan(bots, tuple(settings.games), settings.players, settings.deals, settings.format_keys)


class StoredResults(Results):
    """Reads the store again on each access."""

    def __init__(self, store: Store, field: Field | None = None) -> None:
        plan = stored_plan(store)
        field = field or {
            key: [game for game in plan.games if game in store.entrants[key].games] for key in plan.bots
        }
        super().__init__(plan, field)
        self.entrants, self.disqualified = store.keys(), store.disqualified
        self._store = store

    @property
    def games_played(self) -> int:
        return self._store.state.played

    @property
    def rounds(self) -> int:
        return sum(stage.round for stage in self._store.stages(only_last=True))

    @property
    def stages(self) -> Sequence[Stage]:
        return self._store.stages()

    @property
    def outcomes(self) -> Outcomes:
        return self._store.outcomes().without(self.disqualified)


class SnapshotResults(StoredResults):
    """Caches what it reads, so the store must not change."""

    @cached_property
    def outcomes(self) -> Outcomes:
        return super().outcomes

    @cached_property
    def totals(self) -> Mapping[int, RoundTotals]:
        return round_totals(self._store.counted_parts())


class RunningResults(StoredResults):
    """For a running league. A format may ask for the model thousands of times, so only new games are added."""

    def __init__(self, store: StoreWriter, field: Field, repaired: Sequence[str]) -> None:
        """The model ignores the games that the `repaired` bots played while they were broken."""
        super().__init__(store, field)
        self.repaired_at = store.state.repaired_at | dict.fromkeys(repaired, store.state.played)
        self._writer = store
        self._earlier_rounds = store.highest_round()  # With a time budget, rounds are not stored in order.
        self._distinct: DistinctResults | None = None
        self._blocks_counted = 0

    @property
    def rounds(self) -> int:
        return max(super().rounds, self._earlier_rounds)

    @property
    def model(self) -> RatingModel:
        new_games = self._writer.outcomes(self._blocks_counted)
        if self._distinct is None:
            counted = self._without_games_before_repairs(new_games).without(self.disqualified)
            self._distinct = count_distinct(counted)
        else:
            self._distinct += count_distinct(new_games)
        self._blocks_counted = self._writer.last_block()
        return converge(self._distinct)

    def games_by_bot(self) -> dict[str, int]:
        outcomes = self._writer.outcomes()
        return dict(zip(outcomes.names, outcomes.count().tolist(), strict=True))

    def _without_games_before_repairs(self, outcomes: Outcomes) -> Outcomes:
        is_kept = np.ones(len(outcomes), dtype=bool)
        for bot, games in self.repaired_at.items():
            is_kept[:games] &= (outcomes.seats[:games] != outcomes.names.index(bot)).all(axis=1)
        return outcomes.where(is_kept)
