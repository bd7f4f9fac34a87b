"""Scores 4 Armies moves from the exact odds of each battle. The unit of gain is one health point of a Ten."""

from collections import Counter
from functools import cache, cached_property, lru_cache
from itertools import product, takewhile
from math import comb

from arena import Move
from arena.games.four_armies import Attack, Card, ChooseSuit, Defend, FourArmiesView, Heal, Pass, Rank, Revive, Suit
from arena_bots.arithmetic import total

SUIT_PREFERENCE = (Suit.SPADES, Suit.DIAMONDS, Suit.HEARTS, Suit.CLUBS)  # From worst to best.
KING_HEALTH_VALUE = 1.5
KING_LIFE_VALUE = 20
MAX_ROUND_EVENTS = 80  # An upper bound on the number of events in one round.
DIE = range(1, 7)


@cache
def battle_outcomes(attacking: Card, defending: Card, margin: bool, powers: bool) -> list[tuple[float, int, int]]:
    """Return each outcome of a battle as (probability, damage to the attacker, damage to the defender)."""
    clubs, diamonds = powers and attacking.suit is Suit.CLUBS, powers and defending.suit is Suit.DIAMONDS
    ways: Counter[tuple[int, int]] = Counter()
    for die, defence_die, extra, block in product(DIE, DIE, (0, clubs), (0, diamonds)):
        attack = attacking.value + (attacking.rank is Rank.JACK) + die + clubs
        defence = defending.value + (defending.rank is Rank.QUEEN) + defence_die
        if attack > defence:
            ways[0, (attack - defence if margin else die + clubs) + extra - block] += 1
        else:
            ways[max(defence - attack, 1) if margin else defence_die, 0] += 1
    return [(count / ways.total(), *damages) for damages, count in ways.items()]


@cache
def loss(card: Card, health: int, damage: int) -> float:
    """Return the cost to its owner of a card with this health taking this damage."""
    lost = min(damage, health)
    if card.rank is Rank.KING:
        return KING_HEALTH_VALUE * lost + KING_LIFE_VALUE * (lost == health)
    # Only high cards win battles. A low card takes up a place in the hand, so losing it is a gain.
    life = 3 if card.value == 10 else 0.4 * (card.value - 7)
    return (card.value / 10) ** 3 * lost + life * (lost == health)


@lru_cache(maxsize=100_000)
def attackers_gain(
    attacking: Card, health: int, defending: Card, defenders_health: int, margin: bool, powers: bool
) -> float:
    return total(
        chance * (loss(defending, defenders_health, dealt) - loss(attacking, health, taken))
        for chance, taken, dealt in battle_outcomes(attacking, defending, margin, powers)
    )


@cache
def chances_of_being_best(cards: int, hand_size: int) -> list[float]:
    """Return, for cards sorted best first, the chance that each is the best card in a random hand."""
    return [comb(cards - 1 - place, hand_size - 1) / comb(cards, hand_size) for place in range(cards)]


class MoveScorer:
    def __init__(self, view: FourArmiesView) -> None:
        self.view = view
        self.rules = (view.options["damage"] == "margin", view.options["powers"] != "off")

    def gain(self, move: Move) -> float:
        view = self.view
        match move:
            case Attack(card, opponent):
                return self.attack(card, opponent)
            case Defend(card) if battle := view.battle:
                attackers = [battle.card] if battle.card else self.unplayed(battle.attacker)
                gains = [
                    attackers_gain(attacker, view.health(attacker), card, view.health(card), *self.rules)
                    for attacker in attackers
                ]
                return -total(gains) / len(gains)
            case Heal(card):
                missing = card.full_health - view.health(card)
                return sum(min(die, missing) for die in DIE) * loss(card, card.full_health + 1, 1)
            case Revive(card):
                return card.value
            case Pass():
                return 7  # Higher than any card that can be revived, since a low card weakens the hand.
            case ChooseSuit(suit):
                return SUIT_PREFERENCE.index(suit)
        return 0

    def unplayed(self, seat: int) -> list[Card]:
        army, decks = self.view.armies[seat], self.view.decks
        spent = (*army.fought, *decks[seat].used) if decks else army.fought
        return [card for card in army.living if card not in spent and card not in self.just_revived]

    @cached_property
    def just_revived(self) -> set[Card | None]:
        """The cards that were revived after a battle in this round. They cannot be in a hand."""
        if self.view.options["powers"] != "battle":
            return set()
        recent = reversed(self.view.events_since(-MAX_ROUND_EVENTS))
        return {
            event.card for event in takewhile(lambda event: event.kind != "round", recent) if event.kind == "revive"
        }

    def attack(self, card: Card, opponent: int) -> float:
        """Return the expected gain against the best defence in a random hand of the opponent's unplayed cards."""
        army, health = self.view.armies[opponent], self.view.health(card)
        gains = sorted(
            attackers_gain(card, health, defender, army.health[defender.rank - 1], *self.rules)
            for defender in self.unplayed(opponent)
        )
        chances = chances_of_being_best(len(gains), army.hand_size)
        expected = total(chance * gain for chance, gain in zip(chances, gains, strict=True))
        return expected if army.king_alive else min(expected, 0)  # Hurting an army with no King gains nothing.
