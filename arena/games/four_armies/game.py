"""4 Armies, as the registry lists it."""

from arena.engine.game import Game, Setup
from arena.games.four_armies.moves import CATALOGUE
from arena.games.four_armies.rules import FourArmies
from arena.games.four_armies.view import FourArmiesView


def _empty_state(setup: Setup) -> FourArmies:
    margin = setup.options["damage"] == "margin"
    return FourArmies(setup, setup.players, CATALOGUE.moves, margin, setup.options["max_rounds"])


GAME = Game(
    id="four-armies",
    title="4 Armies",
    rules_version=1,
    options={"damage": ("die", "margin"), "suits": ("draft", "dealt"), "max_rounds": 200},
    catalogue=CATALOGUE,
    state=_empty_state,
    view=FourArmiesView,
)
