"""A bot with a style of play that the evaluation was not trained on."""

from arena import Bot
from arena.games import four_armies as armies
from arena.games import reinforcements as kingdoms


class Stranger(Bot):
    def choose(self, view):
        preference = in_four_armies if view.game == "four-armies" else in_reinforcements
        return max(view.legal_moves, key=lambda move: preference(view, move) + self.rng.random() / 10)


def in_four_armies(view, move):
    """It likes Diamonds, attacks with its healthiest card, and gives its lowest to an attack it cannot match."""
    match move:
        case armies.ChooseSuit(suit):
            return suit is armies.Suit.DIAMONDS
        case armies.Attack(card) | armies.Defend(card) if card.rank is armies.Rank.KING:
            return -20
        case armies.Attack(card):
            return view.health(card)
        case armies.Defend(card):
            return 20 + card.value if card.value >= view.battle.card.value else -card.value
    return 0


def in_reinforcements(view, move):
    """It builds its tallest stack with any card, and attacks the shortest, at random among equals."""
    match move:
        case kingdoms.Found(card):
            return -view.power(card)
        case kingdoms.Attack(card, opponent, stack) if view.power(card) >= 5 or stack is None:
            return 5 - len(view.kingdoms[opponent].stacks[stack or 0].cards) / 4
        case kingdoms.Defend(_, stack):
            return 2.5 * len(view.kingdoms[view.seat].stacks[stack].cards)
        case kingdoms.Discard(card):
            return 1 if view.power(card) < 4 else -1
        case kingdoms.UseTotem():
            return 20
    return 0 if isinstance(move, kingdoms.EndTurn) else -1
