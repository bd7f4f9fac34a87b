"""The objective function of a search: the score of a bot with some settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.analysis.scores import BotScores
from arena.checking import diagnosis
from arena.engine.game import identifying_options
from arena.entrants.entrant import Entrant
from arena.errors import ArenaError, InputError, Say
from arena.league import admission
from arena.referee import seeds
from arena.store.records import UnitResult
from arena.tools.versus import BLOCK_SIZE, MatchConfig
from arena.workers.batch import Batch, play_batches
from arena.workers.pool import Pool


class Objective:
    """Scores a bot's settings. Every set of settings plays the same tables: each opponent, in each game."""

    def __init__(
        self, bot: Entrant, opponents: Sequence[Entrant], config: MatchConfig, results: Path, pool: Pool, say: Say
    ) -> None:
        self._bot, self._pool, self._say = bot, pool, say
        self._reported: set[str] = set()
        self.forfeiting_settings: list[Mapping[str, Any]] = []
        """The settings with which the bot has forfeited a game in this run."""
        rivals = [_copies(opponent, number, config.players - 1) for number, opponent in enumerate(opponents, 1)]
        tournament = config.tournament((bot, *rivals[0]), results)
        self.measures_luck = bool(tournament.config.rules.adjusted_games)
        run = admission.trial_context(tournament, pool, say)
        self._sandbox = run.sandbox
        loaded = admission.load_entrants([bot, *(copies[0] for copies in rivals)], run)
        if any(result.fault for result in loaded.values()):
            raise ArenaError("A search needs bots that start. Try each with `arena check`.")
        self._tables = {
            f"{game} {copies[0].name}": (setup, copies)
            for game, setup in tournament.config.rules.setups.items()
            for copies in rivals
            if game in loaded[bot.name].games and game in loaded[copies[0].name].games
        }
        if not self._tables:
            plays = "; ".join(f"{name} plays {' and '.join(result.games)}" for name, result in loaded.items())
            raise InputError(f"there is no game to play: {plays}. Choose another --game, or other opponents.")

    def cache_key(self) -> list[object]:
        """Return everything that the scores depend on, except the seed."""
        tables = [
            [name, setup.players, setup.game.rules_version, identifying_options(setup), copies[0].identity()]
            for name, (setup, copies) in self._tables.items()
        ]
        return [self._bot.identity(), tables, self._sandbox.limits.to_dict(), self.measures_luck]

    def scores(self, settings: Mapping[str, Any], seed: bytes, deals: int) -> BotScores:
        """Equal seeds give equal deals, whatever the settings."""
        bot = replace(self._bot, settings=self._bot.settings | dict(settings))
        batches = [
            Batch(
                setup=setup,
                entrants=(bot, *copies),
                sandbox=self._sandbox,
                seed=seeds.derive(seed, table),
                deals=deals,
                block_size=BLOCK_SIZE,
                measures_luck=self.measures_luck,
            )
            for table, (setup, copies) in self._tables.items()
        ]
        scores, results = BotScores(bot.name), []
        for table, blocks in zip(self._tables, play_batches(self._pool, batches), strict=True):
            for rotations in blocks:
                scores.add(table, rotations)
                results += rotations
        self._report_faults(results, settings)
        return scores

    def _report_faults(self, results: list[UnitResult], settings: Mapping[str, Any]) -> None:
        games = [game for result in results for game in result.games]
        faults = [(game.seats[fault.seat], fault) for game in games for fault in game.faults]
        if any(name == self._bot.name for name, _ in faults):
            self.forfeiting_settings.append(settings)
        for name, fault in faults:
            if (key := f"{name} {fault.kind}") not in self._reported:
                self._reported.add(key)
                self._say(f"{name} forfeits, which counts as a loss: {diagnosis.summary(fault)}")


def _copies(opponent: Entrant, number: int, count: int) -> list[Entrant]:
    suffixes = ("", "b", "c")[:count]
    return [opponent.renamed(f"{opponent.name} (opponent {number}{suffix})") for suffix in suffixes]
