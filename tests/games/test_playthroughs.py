"""Compares one seeded game of each kind with its stored text, so that any change to the rules shows as a diff.

If the change is intended, increase the game's `rules_version`, and run this file as a script to store new text.
"""

from pathlib import Path

import pytest

from arena.games import DEFAULT_GAMES
from arena.plugins.games import get_game
from tests.games.walks import walk

FOLDER = Path(__file__).with_name("playthroughs")
SEEDS = {"four-armies": 1, "reinforcements": 174}


def playthrough(game):
    lines, events_shown = [f"{game}, rules version {get_game(game).rules_version}"], 0
    for state in walk(game, 3, SEEDS[game]):
        view = state.view(state.to_move or 0)
        lines += [f"  {event}" for event in view.history[events_shown:]]
        lines.append(f"seat {state.to_move} has {len(state.legal_moves)} moves with {list(view.hand)}")
        events_shown = len(view.history)
    return "\n".join([*lines, f"ranks {state.ranks}, figures {state.figures}", ""])


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_the_stored_playthrough_is_unchanged(game):
    assert playthrough(game) == (FOLDER / f"{game}.txt").read_text()


if __name__ == "__main__":
    for name in DEFAULT_GAMES:
        (FOLDER / f"{name}.txt").write_text(playthrough(name))
