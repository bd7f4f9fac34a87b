"""A submission that is a folder, with a file of its own."""

import json
from pathlib import Path

from arena import Bot

HABITS = json.loads(Path(__file__).with_name("habits.json").read_text())


class Crane(Bot):
    def choose(self, view):
        if self.rng.random() < HABITS["takes_the_last_move"]:
            return view.legal_moves[-1]
        return self.rng.choice(view.legal_moves)
