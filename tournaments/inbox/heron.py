"""A submission that is one file. Change it, and the next night has a new version."""

from arena import Bot


class Heron(Bot):
    def choose(self, view):
        return self.rng.choice(view.legal_moves[:2])
