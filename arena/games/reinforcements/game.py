"""Reinforcements, as the registry lists it."""

from arena.engine.game import Game, Setup
from arena.games.reinforcements.moves import CATALOGUE
from arena.games.reinforcements.rules import Reinforcements
from arena.games.reinforcements.view import ReinforcementsView


def _empty_state(setup: Setup) -> Reinforcements:
    return Reinforcements(setup, setup.players, CATALOGUE.moves, setup.options["max_turns"])


GAME = Game(
    id="reinforcements",
    title="Reinforcements",
    rules_version=1,
    options={"max_turns": 400},
    catalogue=CATALOGUE,
    state=_empty_state,
    view=ReinforcementsView,
)
