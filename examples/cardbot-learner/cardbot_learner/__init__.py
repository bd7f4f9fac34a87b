"""A bot that plays the policy that train.py has learnt. It needs only numpy."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arena import AnyView, Bot, Move

FOLDER = Path(__file__).parent


@cache
def load_layers(game: str) -> list[NDArray[np.float32]]:
    """Return a matrix for each layer, with a row for each output. A row's last number is its bias."""
    with np.load(FOLDER / f"{game}.npz") as stored:
        return [stored[name].astype(np.float32) for name in stored]


class Learner(Bot):
    games = tuple(sorted(path.stem for path in FOLDER.glob("*.npz")))

    def choose(self, view: AnyView) -> Move:
        *hidden_layers, last_layer = load_layers(view.game)
        units = np.array(view.encode(), np.float32)
        for layer in hidden_layers:
            units = np.maximum(layer @ np.append(units, np.float32(1)), 0)
        # An option may add an action that the policy has not learnt, such as `pass` in 4 Armies.
        actions = [action for action in view.legal_actions if action < len(last_layer)]
        scores = last_layer[actions] @ np.append(units, np.float32(1))
        return view.legal_moves[view.legal_actions.index(actions[scores.argmax()])]
