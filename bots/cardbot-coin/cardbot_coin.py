"""An example plugin. `pip install ./bots/cardbot-coin` enters it in every league of installed bots."""

from arena import Bot, Move, View


class Coin(Bot):
    def choose(self, view: View) -> Move:
        """Choose the first legal move or the last one, at random."""
        return view.legal_moves[self.rng.choice((0, -1))]
