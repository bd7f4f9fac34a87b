"""A submission that builds on a house bot."""

from arena_bots.greedy import Greedy


class Stork(Greedy):
    def choose(self, view):
        if self.rng.random() < 0.2:
            return self.rng.choice(view.legal_moves)
        return super().choose(view)
