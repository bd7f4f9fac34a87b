"""What each bot's games cost, and how much of a league's hours it may still take."""

from collections import Counter
from collections.abc import Mapping

from arena.store.reader import Store
from arena.store.records import BotReport, UnitResult

LEAST_SHARE = 0.25
USUAL_DECISIONS = 50  # Of one bot in a game, for a guess before it has finished any.
REFEREE_SECONDS = 0.001  # For one seat of a game.
METADATA = "time_taken"


def share(bots: int) -> float:
    """Of all the workers' time: twice an even share, or a quarter."""
    return max(2 / max(bots, 1), LEAST_SHARE)


class Shares:
    def __init__(self, store: Store, games: Mapping[str, int], players: int, budget: float) -> None:
        """`games` has each bot that plays, and how many it has had."""
        bots = list(games)
        self._players, self._share = players, min(share(len(bots)), 1)
        self._allowed = self._share * budget if self._share < 1 else float("inf")
        self.taken: dict[str, float] = dict.fromkeys(bots, 0.0) | store.metadata(METADATA, {})
        """In seconds of the whole league's clock, so that the number of workers may change."""
        self._reports = {bot: BotReport() for bot in bots}
        for (bot, _), report in store.all_reports(games).items():
            self._reports[bot].add(report)
        self._games = Counter(games)
        self._tried: set[str] = set()
        """The bots that have sat at a table in this run."""

    def charge(self, unit: UnitResult, workers: int) -> None:
        for bot, report in unit.reports.items():
            self._tried.add(bot)
            self._reports[bot].add(report)
            self._games[bot] += len(unit.games)
            self.taken[bot] += report.held / workers

    def is_unknown(self, bot: str) -> bool:
        return not (bot in self._tried or self._games[bot] or self._reports[bot].decisions)

    def has_played(self, bot: str) -> bool:
        return self._games[bot] > 0

    def seconds_a_game(self, bot: str) -> float:
        report = self._reports[bot]
        if self._games[bot]:
            return REFEREE_SECONDS + report.held / self._games[bot]
        return REFEREE_SECONDS + USUAL_DECISIONS * self.seconds_a_move(bot)

    def seconds_a_move(self, bot: str) -> float:
        report = self._reports[bot]
        return (report.seconds + report.waited) / max(report.decisions, 1)

    def allowance(self, bot: str) -> float:
        """For one rotation of a table. Should it take that in each, on every worker at once, its share is spent."""
        return max(self._allowed - self.taken[bot], 0) / self._players

    def hours_for_a_deal(self, bot: str, seconds_spent: float) -> float:
        """The budget that would give it one, even if that takes twice the guess."""
        deal = 2 * self._players * self.seconds_a_game(bot)
        return max((self.taken[bot] + deal) / self._share, seconds_spent + deal) / 3600

    def resting(self, seconds_left: float) -> set[str]:
        """Return the bots for which a deal does not fit in their share, or in the league's remaining time."""
        longest_game = seconds_left / self._players
        return {bot for bot in self._reports if min(self.allowance(bot), longest_game) < self.seconds_a_game(bot)}
