"""How a game itself behaves: who its seats and suits favour, how long it lasts, and what happens in it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from arena.stats.intervals import Estimate, Tally
from arena.store.records import GameRecord

WINS, ENDINGS, PER_GAME = "wins", "endings", "per game"
SHARED = "shared"


def _names_each_seat(figure: Any, game: GameRecord) -> bool:
    """As a list of their suits does."""
    is_by_seat = isinstance(figure, list) and len(figure) == len(game.seats)
    return is_by_seat and all(isinstance(name, str | None) for name in figure)


class Balance:
    """Measures by game, then by group and label. A win is a first place, split if it is shared."""

    def __init__(self) -> None:
        self._tallies: dict[str, dict[tuple[str, str], Tally]] = defaultdict(lambda: defaultdict(Tally))

    def _add(self, game: GameRecord, group: str, label: str, value: float) -> None:
        self._tallies[game.game][group, label].add(game.deal_id, value)

    def add_wins(self, game: GameRecord, seats: Iterable[int]) -> None:
        forfeited = game.fault_kinds  # If all did, they share the rank 1.
        for seat in seats:
            won = (game.ranks[seat] == 1 and seat not in forfeited) / game.ranks.count(1)
            self._add(game, WINS, f"seat {seat}", won)
            for figure in game.figures.values():
                if _names_each_seat(figure, game) and figure[seat]:
                    self._add(game, WINS, figure[seat], won)

    def add(self, game: GameRecord) -> None:
        self.add_wins(game, range(len(game.seats)))
        self._add(game, ENDINGS, SHARED, game.ending != "won")
        for name, figure in {"decisions": game.decisions, **game.figures}.items():
            if isinstance(figure, int | float):
                self._add(game, PER_GAME, name, figure)

    def measures(self) -> dict[str, dict[tuple[str, str], Estimate]]:
        def place(key: tuple[str, str]) -> tuple[int, bool, str]:
            group, label = key
            return (WINS, ENDINGS, PER_GAME).index(group), "seat" not in label, label if group == WINS else ""

        return {
            game: {
                key: own[key].mean() if key[0] == PER_GAME else own[key].share() for key in sorted(own, key=place)
            }
            for game, own in sorted(self._tallies.items())
        }


def balance(games: Iterable[GameRecord], among: set[str]) -> dict[str, dict[tuple[str, str], Estimate]]:
    """Of the games among those bots. Forfeits say nothing of the rules, so they are left out."""
    sheet = Balance()
    for game in games:
        if not game.faults and among.issuperset(game.seats):
            sheet.add(game)
    return sheet.measures()
