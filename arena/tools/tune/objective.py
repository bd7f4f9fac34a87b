"""Where a bot's settings are tried: the same tables for each, against each opponent in each game."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.analysis.scores import Scores
from arena.checking import diagnosis
from arena.config import entries
from arena.entrants.entrant import Entrant
from arena.errors import ArenaError, InputError, Say
from arena.league import admission
from arena.referee import seeds
from arena.store.records import UnitResult
from arena.tools.versus import BLOCK_SIZE, MatchConfig
from arena.workers.batch import Batch, play_batches
from arena.workers.pool import Pool


class Objective:
    def __init__(
        self, bot: Entrant, opponents: Sequence[Entrant], contest: MatchConfig, results: Path, pool: Pool, say: Say
    ) -> None:
        self._bot, self._pool, self._say = bot, pool, say
        self._told: set[str] = set()
        self.forfeited_with: list[Mapping[str, Any]] = []
        """The settings with which the bot has, in this run."""
        rivals = [_copies(one, number, contest.players - 1) for number, one in enumerate(opponents, 1)]
        self._tournament = tournament = contest.tournament((bot, *rivals[0]), say)
        self._conditions = admission.conditions_for(tournament, results, pool, say)
        entrants = [bot, *(copies[0] for copies in rivals)]
        loaded = admission.load_all(entrants, tournament, self._conditions, pool, say)
        if any(result.fault for result in loaded.values()):
            raise ArenaError("A search needs bots that start. Try each with `arena check`.")
        self._tables = {
            f"{game} {copies[0].name}": (setup, copies)
            for game, setup in tournament.setups.items()
            for copies in rivals
            if game in loaded[bot.name].games and game in loaded[copies[0].name].games
        }
        if not self._tables:
            plays = "; ".join(f"{name} plays {' and '.join(result.games)}" for name, result in loaded.items())
            raise InputError(f"there is no game to play: {plays}. Choose another --game, or other opponents.")

    @property
    def measures_luck(self) -> bool:
        return self._tournament.measures_luck

    def terms(self) -> list[object]:
        """All that its scores depend on, but for the seed."""
        tables = [
            [name, setup.players, setup.game.rules_version, dict(setup.options), copies[0].identity()]
            for name, (setup, copies) in self._tables.items()
        ]
        return [self._bot.identity(), tables, self._tournament.limits.as_data(), self.measures_luck]

    def scores(self, settings: Mapping[str, Any], seed: bytes, deals: int) -> Scores:
        """Equal seeds give equal deals, whatever the settings."""
        bot = replace(self._bot, settings=self._bot.settings | dict(settings))
        batches = [
            Batch(
                setup=setup,
                entrants=(bot, *copies),
                sandbox=self._conditions,
                seed=seeds.derive(seed, table),
                deals=deals,
                block_size=BLOCK_SIZE,
                measures_luck=self.measures_luck,
            )
            for table, (setup, copies) in self._tables.items()
        ]
        scores, results = Scores(bot.name), []
        for table, blocks in zip(self._tables, play_batches(self._pool, batches), strict=True):
            for rotations in blocks:
                scores.add(table, rotations)
                results += rotations
        self._tell_of_faults(results, settings)
        return scores

    def _tell_of_faults(self, results: list[UnitResult], settings: Mapping[str, Any]) -> None:
        faults = [(game.seats[own.seat], own) for result in results for game in result.games for own in game.faults]
        if any(name == self._bot.name for name, _ in faults):
            self.forfeited_with.append(settings)
        for name, fault in faults:
            if (key := f"{name} {fault.kind}") not in self._told:
                self._told.add(key)
                self._say(f"{name} forfeits, which counts as a loss: {diagnosis.summary(fault)}")


def _copies(opponent: Entrant, number: int, count: int) -> list[Entrant]:
    marks = ("", "b", "c")[:count]
    return [entries.renamed(opponent, f"{opponent.name} (opponent {number}{mark})") for mark in marks]
