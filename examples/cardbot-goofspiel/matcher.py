"""An example bot for the Goofspiel plugin."""

from arena import Bot


class Matcher(Bot):
    """Bids the card that is closest in value to the prize."""

    games = ("goofspiel",)

    def choose(self, view):
        return min(view.legal_moves, key=lambda move: abs(move.card - view.prize))
