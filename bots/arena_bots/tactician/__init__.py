"""The `tactician` bot, which estimates the expected gain of each move, without search, and plays the best."""

from arena import Bot, Move, View
from arena.games.four_armies import FourArmiesView
from arena.games.reinforcements import ReinforcementsView
from arena_bots.tactician import four_armies, reinforcements


def ranked_moves(view: View) -> list[Move]:
    """Return the legal moves, best first."""
    if isinstance(view, FourArmiesView):
        return sorted(view.legal_moves, key=four_armies.MoveScorer(view).gain, reverse=True)
    assert isinstance(view, ReinforcementsView)
    return sorted(view.legal_moves, key=reinforcements.MoveScorer(view).gain, reverse=True)


class Tactician(Bot):
    def choose(self, view: View) -> Move:
        return ranked_moves(view)[0]
