"""A rule change shows here as a diff. If it is meant, raise the game's rules_version and run this file."""

from pathlib import Path

import pytest

from arena.games import RELEASED
from arena.plugins.games import get_game
from tests.games.walks import walk

FOLDER = Path(__file__).with_name("playthroughs")
SEEDS = {"four-armies": 1, "reinforcements": 174}


def playthrough(game):
    lines, told = [f"{game}, rules version {get_game(game).rules_version}"], 0
    for state in walk(game, 3, SEEDS[game]):
        view = state.view(state.to_move or 0)
        lines += [f"  {event}" for event in view.history[told:]]
        lines.append(f"seat {state.to_move} has {len(state.legal_moves)} moves with {list(view.hand)}")
        told = len(view.history)
    return "\n".join([*lines, f"ranks {state.ranks}, figures {state.figures}", ""])


@pytest.mark.parametrize("game", RELEASED)
def test_the_stored_playthrough_is_unchanged(game):
    assert playthrough(game) == (FOLDER / f"{game}.txt").read_text()


if __name__ == "__main__":
    for name in RELEASED:
        (FOLDER / f"{name}.txt").write_text(playthrough(name))
