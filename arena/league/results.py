"""What a format is told of a stored league."""

from collections.abc import Mapping, Sequence

import numpy as np

from arena.formats.format import Field, Plan, Results
from arena.league import ratings
from arena.stats.ratings import Rating
from arena.store.outcomes import OVERALL, Array, Outcomes
from arena.store.reader import Store
from arena.store.stages import Stage
from arena.store.writer import Writer


def stored_plan(store: Store) -> Plan:
    settings, bots = store.settings, tuple(entrant.name for entrant in store.entrants())
    return Plan(bots, tuple(settings.games), settings.players, settings.deals, settings.format_keys)


class StoredResults(Results):
    def __init__(self, store: Store, field: Field | None = None) -> None:
        plan = stored_plan(store)
        stored = {bot.name: [game for game in plan.games if game in bot.games] for bot in store.entrants()}
        super().__init__(plan, field or stored)
        self._store = store

    @property
    def games_played(self) -> int:
        return self._store.played()

    @property
    def rounds(self) -> int:
        return sum(stage.round for stage in self._store.stages(only_last=True))

    @property
    def ratings(self) -> Mapping[str, Rating]:
        return ratings.current(self._store)[OVERALL]

    @property
    def stages(self) -> Sequence[Stage]:
        return self._store.stages()

    @property
    def outcomes(self) -> Outcomes:
        return self._store.outcomes()


class RunningResults(StoredResults):
    """A format may ask after each of thousands of rounds, so ratings and totals carry on from the last time."""

    def __init__(self, store: Writer, field: Field, mended: Sequence[str]) -> None:
        super().__init__(store, field)
        self.fresh_starts: dict[str, int] = store.metadata("fresh_starts", {}) | dict.fromkeys(
            mended, store.played()
        )
        """For each mended bot, how many games the league had by then."""
        self._writer = store
        self._totals = np.zeros((2, len(field), len(field)))
        self._blocks_counted = 0

    @property
    def ratings(self) -> Mapping[str, Rating]:
        return ratings.save(self._writer)[OVERALL]

    @property
    def pair_totals(self) -> tuple[Array, Array]:
        news = self._writer.outcomes(self._blocks_counted)
        self._totals += (news if self._blocks_counted else self._since_fresh_starts(news)).pair_totals()
        self._blocks_counted = self._writer.last_block()
        return self._totals[0], self._totals[1]

    def _since_fresh_starts(self, outcomes: Outcomes) -> Outcomes:
        telling = np.ones(len(outcomes), dtype=bool)
        for bot, count in self.fresh_starts.items():
            telling[:count] &= (outcomes.seats[:count] != outcomes.names.index(bot)).all(axis=1)
        return outcomes.where(telling)
