"""Plays three or four different bots at one table, and measures the mean place of each."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from arena.analysis.scores import BotScores
from arena.entrants.entrant import Entrant
from arena.errors import Say
from arena.plugins.games import get_game
from arena.stats.intervals import Estimate, Tally
from arena.store.records import UnitResult, in_schedule_order
from arena.tools.versus import Match, MatchConfig, MatchRun, with_distinct_names


class MixedTable(MatchRun):
    """It has no verdict. Unless the number of deals is fixed, it stops once every score is known to the margin.

    A method that takes games describes those, or every game if none is given.
    """

    def __init__(
        self, bots: Sequence[Entrant], config: MatchConfig, show: Callable[["MixedTable"], None], say: Say
    ) -> None:
        bots = with_distinct_names(bots)
        super().__init__(bots, {bot.name: bot.name for bot in bots}, config, say)
        self._scores = {name: BotScores(name) for name in self.sides}
        self._capped: dict[tuple[str, ...], Tally] = defaultdict(Tally)
        self._wins: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        self._show = show

    def _add_block(self, game: str, rotations: list[UnitResult]) -> None:
        for scores in self._scores.values():
            scores.add(game, rotations)
        shared_ending = get_game(game).shared_ending
        for number, record in enumerate(in_schedule_order(rotations), self.game_count()):
            for games in ((game,), ()):
                self._capped[games].add(number // self.players, record.ending == shared_ending)
                if len(record.winners) == 1:
                    self._wins[games][record.seats[record.winners[0]]] += 1
        self._show(self)

    def should_stop(self) -> bool:
        if self._config.deals is not None or not self.game_count():
            return False
        estimates = (self.adjusted_place(bot) or self.place(bot) for bot in self.sides)
        return max(high - low for _, low, high, _ in estimates) <= 2 * self._config.margin * (self.players - 1)

    @property
    def games(self) -> list[str]:
        """The ids of the games that have been played."""
        return list(self._scores[self.sides[0]].plain_scores)

    def game_count(self, *games: str) -> int:
        return int(self._capped[games].count)

    def capped(self, *games: str) -> Estimate:
        """Return the share of games that had their game's `shared_ending`."""
        return self._capped[games].share()

    def ending_name(self, *games: str) -> str:
        return " or ".join(dict.fromkeys(get_game(game).shared_ending for game in games or self.games))

    def wins(self, bot: str, *games: str) -> int:
        """Count the games in which the bot alone came first."""
        return self._wins[games][bot]

    def place(self, bot: str, *games: str) -> Estimate:
        """Return the mean place. Bots that share a rank get the mean of the places that they cover."""
        return self._as_place(self._scores[bot].plain(*games).estimate())

    def adjusted_place(self, bot: str, *games: str) -> Estimate | None:
        """Return the mean place with the luck taken out, or None if luck was not measured."""
        return self._as_place(self._scores[bot].adjusted(*games).estimate()) if self._measures_luck else None

    def _as_place(self, score: Estimate) -> Estimate:
        place, worst, best = (self.players - value * (self.players - 1) for value in score[:3])
        return Estimate(place, best, worst, score.size)

    def best_first(self, *games: str) -> list[str]:
        return sorted(self.sides, key=lambda bot: self.adjusted_place(bot, *games) or self.place(bot, *games))

    def to_dict(self) -> dict[str, Any]:
        """Return the output of `arena versus A B C --format json`."""
        by_game = {game: self._games_to_dict(game) for game in self.games}
        return {**self._games_to_dict(), "by_game": by_game, "faults": dict(self.faults)}

    def _games_to_dict(self, *games: str) -> dict[str, Any]:
        bots = [
            {
                "bot": bot,
                **_place_to_dict(self.place(bot, *games)),
                "wins": self.wins(bot, *games),
                "adjusted": _place_to_dict(self.adjusted_place(bot, *games)),
            }
            for bot in self.sides
        ]
        return {"bots": bots, "games": self.game_count(*games), "capped": self.capped(*games).value}


def new_match(bots: Sequence[Entrant], config: MatchConfig, show: Callable[[Any], None], say: Say) -> MatchRun:
    """Return a match between two bots, or a mixed table of more."""
    return Match(bots[0], bots[1], config, show, say) if len(bots) == 2 else MixedTable(bots, config, show, say)


def _place_to_dict(estimate: Estimate | None) -> Any:
    return estimate and {"mean_place": estimate.value, "low": estimate.low, "high": estimate.high}
