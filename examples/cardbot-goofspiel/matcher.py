from arena import Bot


class Matcher(Bot):
    """Bids as near to the prize as it can."""

    games = ("goofspiel",)

    def choose(self, view):
        return min(view.legal_moves, key=lambda move: abs(move.card - view.prize))
