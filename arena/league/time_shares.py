"""Tracks what each bot's games cost, so that one slow bot cannot use up a night's time budget."""

from collections import Counter
from collections.abc import Mapping

from arena.store.reader import Store
from arena.store.records import BotReport, UnitResult

MIN_SHARE = 0.25
TYPICAL_DECISIONS = 50  # Per bot and game. This gives an estimate before a bot has finished a game.
REFEREE_SECONDS = 0.001  # Per seat and game.


class TimeShares:
    """Each bot may use twice an equal share of the workers' time, and at least a quarter of it."""

    def __init__(self, store: Store, games: Mapping[str, int], players: int, budget_seconds: float) -> None:
        """`games` has each bot that plays, with the number of games that it has played."""
        self._players, self._share = players, min(max(2 / max(len(games), 1), MIN_SHARE), 1)
        self._seconds_allowed = self._share * budget_seconds if self._share < 1 else float("inf")
        self.seconds_used = dict.fromkeys(games, 0.0) | store.state.seconds_by_bot
        """Worker time divided by the number of workers, so that a resumed run may use a different number."""
        self._reports = {bot: BotReport() for bot in games}
        for (bot, _), report in store.all_reports(games).items():
            self._reports[bot].add(report)
        self._games = Counter(games)
        self._seated_in_this_run: set[str] = set()

    def charge(self, unit: UnitResult, workers: int) -> None:
        for bot, report in unit.reports.items():
            self._seated_in_this_run.add(bot)
            self._reports[bot].add(report)
            self._games[bot] += len(unit.games)
            self.seconds_used[bot] += report.held / workers

    def needs_trial(self, bot: str) -> bool:
        """Return whether nothing is known about the bot's speed."""
        return not (bot in self._seated_in_this_run or self._games[bot] or self._reports[bot].decisions)

    def has_played(self, bot: str) -> bool:
        return self._games[bot] > 0

    def seconds_per_game(self, bot: str) -> float:
        if self._games[bot]:
            return REFEREE_SECONDS + self._reports[bot].held / self._games[bot]
        return REFEREE_SECONDS + TYPICAL_DECISIONS * self.seconds_per_move(bot)

    def seconds_per_move(self, bot: str) -> float:
        report = self._reports[bot]
        return (report.seconds + report.waited) / max(report.decisions, 1)

    def seconds_for_rotation(self, bot: str) -> float:
        """Return the bot's time for one rotation. Using that in every rotation on every worker spends its share."""
        return max(self._seconds_allowed - self.seconds_used[bot], 0) / self._players

    def hours_for_one_deal(self, bot: str, league_seconds_used: float) -> float:
        """Return the budget that would let the bot play one deal, even if that takes twice the estimate."""
        deal = 2 * self._players * self.seconds_per_game(bot)
        return max((self.seconds_used[bot] + deal) / self._share, league_seconds_used + deal) / 3600

    def bots_out_of_time(self, seconds_left: float) -> set[str]:
        """Return the bots for which a deal does not fit in their share, or in the night's remaining time."""
        longest_game = seconds_left / self._players
        return {
            bot
            for bot in self._reports
            if min(self.seconds_for_rotation(bot), longest_game) < self.seconds_per_game(bot)
        }
