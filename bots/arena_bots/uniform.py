"""The `random` bot, which plays a uniformly random legal move. Every bot should beat this baseline."""

from arena import Bot, Move, View


class Uniform(Bot):
    games = "*"

    def choose(self, view: View) -> Move:
        return self.rng.choice(view.legal_moves)
