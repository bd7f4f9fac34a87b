"""`random`: the baseline that every bot should beat."""

from arena import Bot, Move, View


class Uniform(Bot):
    games = "*"

    def choose(self, view: View) -> Move:
        return self.rng.choice(view.legal_moves)
