"""The `greedy` bot, which scores each legal move with a simple heuristic and plays the best one."""

from arena import Bot, Move, View
from arena.games import four_armies as armies
from arena.games import reinforcements as kingdoms


class Greedy(Bot):
    def choose(self, view: View) -> Move:
        if isinstance(view, armies.FourArmiesView):
            return max(view.legal_moves, key=lambda move: score_four_armies(view, move))
        assert isinstance(view, kingdoms.ReinforcementsView)
        return max(view.legal_moves, key=lambda move: score_reinforcements(view, move))


def score_four_armies(view: armies.FourArmiesView, move: Move) -> float:
    """Take a strong suit, fight with the highest card, and keep the King out of battle."""
    match move:
        case armies.ChooseSuit(suit):
            return ["spades", "diamonds", "hearts", "clubs"].index(suit)
        case armies.Attack(card, opponent):
            threat = 0.5 * view.armies[opponent].king_alive
            return threat + (0 if card.rank is armies.Rank.KING else card.value)
        case armies.Defend(card):
            return 0 if card.rank is armies.Rank.KING else card.value
        case armies.Heal(card) | armies.Revive(card):
            return card.rank
    return 0


def score_reinforcements(view: kingdoms.ReinforcementsView, move: Move) -> float:
    """Attack where the card should win, else build, else throw weak cards away to draw better ones."""
    match move:
        case kingdoms.Found(card):
            return view.power(card)
        case kingdoms.Attack(card, opponent, stack):
            if card.face is kingdoms.Face.ASSASSIN or stack is None:
                return 15
            lead = view.kingdoms[opponent].stacks[stack].cards[-1]
            margin = view.power(card) - (view.power(lead) if lead else 3.5)
            return 10 + margin if margin > 0 else 0.5 if margin == 0 else -1
        case kingdoms.Defend(card):
            return 1 + view.power(card) if view.power(card) > 3 else 0.2
        case kingdoms.Discard(card):
            return 3 if view.power(card) <= 3 else 0.1 if view.actions and view.actions.main else -1
        case kingdoms.UseTotem():
            return 20
        case kingdoms.EndTurn():
            return 0
    return -1
