"""`tactician`: no search. It works out what each move should gain, and plays the best."""

from arena import Bot, Move, View
from arena.games.four_armies import FourArmiesView
from arena.games.reinforcements import ReinforcementsView
from arena_bots.tactician import four_armies, reinforcements


def ranked_moves(view: View) -> list[Move]:
    """The best first."""
    if isinstance(view, FourArmiesView):
        return sorted(view.legal_moves, key=four_armies.Appraisal(view).gain, reverse=True)
    assert isinstance(view, ReinforcementsView)
    return sorted(view.legal_moves, key=reinforcements.Appraisal(view).gain, reverse=True)


class Tactician(Bot):
    def choose(self, view: View) -> Move:
        return ranked_moves(view)[0]
