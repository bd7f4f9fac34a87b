"""Scores Reinforcements moves by counting cards. The unit of gain is one card on the table."""

from collections import Counter
from functools import cached_property

from arena import Move
from arena.games.reinforcements import (
    Adapt,
    Attack,
    Card,
    Colour,
    Defend,
    Discard,
    Face,
    Found,
    ReinforcementsView,
    Reorder,
    Stack,
    Totem,
    UseTotem,
)
from arena_bots.arithmetic import total

STACK_VALUE = 0.8  # What a stack is worth beyond its cards.
FACE_UP_VALUE = 1.0
TOTEM_VALUE = 1.0
KINGDOM_VALUE = 20.0
FREE_MOVE_BONUS = 30.0  # This makes a move that needs no Main action rank above one that does.
WEAK_POWER = 3


class MoveScorer:
    def __init__(self, view: ReinforcementsView) -> None:
        self.view, self.hand, self.actions = view, view.hand, view.actions
        self.kingdoms = view.kingdoms
        self.kingdom = self.kingdoms[view.seat]
        self.face_up = Counter(stack.colour for stack in self.kingdom.stacks if stack.face_up)
        self._attack_gains: dict[tuple[int, bool, tuple[Card | None, ...], float], float] = {}

    @cached_property
    def hidden_powers(self) -> list[tuple[int, float]]:
        """The distribution of an unseen card's power, as (power, probability). Power 0 stands for an Assassin."""
        unseen, powers = self.view.unseen, Counter[int]()
        for card, copies in Counter(unseen).items():
            powers[self.defence(card)] += copies
        return [(power, copies / len(unseen)) for power, copies in powers.items()]

    def defence(self, card: Card) -> int:
        return 0 if card.face is Face.ASSASSIN else self.view.power(card)

    def lead_strength(self, card: Card) -> float:
        """Return how well the card would defend as a lead card, from 0 to 1."""
        return min(self.defence(card) or 5, 7) / 7

    def gain(self, move: Move) -> float:
        actions = self.actions
        match move:
            case Attack(card, opponent, stack, position) if actions:
                free = card.colour is Colour.RED and actions.barrage > 0
                gain = self.attack(card, opponent, stack, position, actions.doubled)
                return gain - 0.04 * self.view.power(card) + FREE_MOVE_BONUS * (free and gain > 0.1)
            case Defend(card, stack) if actions:
                free = card.colour is Colour.BLUE and actions.fortify > 0
                return self.defend(card, self.kingdom.stacks[stack]) + FREE_MOVE_BONUS * free
            case Discard(card) if actions:
                if self.lead_strength(card) * 7 > WEAK_POWER or self.completes_stack(card):
                    return 0.01 if actions.main else -1
                weak_cards = sum(self.lead_strength(held) * 7 <= WEAK_POWER for held in self.hand)
                return 0.08 * weak_cards - 0.01 * card.base_power
            case Found(card):
                return self.lead_strength(card) + 0.15 * sum(held.colour is card.colour for held in self.hand)
            case Adapt(card, stack, position):
                cards = self.kingdom.stacks[stack].cards
                better = self.lead_strength(card) - self.lead_strength(cards[position] or card)
                # Strong cards are best as the lead card, and otherwise in the hand.
                gain = better if position == len(cards) - 1 else -better / 2
                return FREE_MOVE_BONUS + gain if gain > 0 else -1
            case Reorder(stack, first, second):
                strengths = [self.lead_strength(card) for card in self.kingdom.stacks[stack].cards if card]
                gain = strengths[first] - strengths[second]
                return FREE_MOVE_BONUS + gain if gain > 0 and second == len(strengths) - 1 else -1
            case UseTotem():
                return self.totem(move)
        return 0

    def attack(self, card: Card, opponent: int, index: int | None, position: int | None, doubled: bool) -> float:
        stacks = self.kingdoms[opponent].stacks
        power = self.view.power(card) * (2 if doubled else 1)
        wins_ties = card.colour is Colour.RED and self.face_up[Colour.RED] > 0
        if index is None:
            gains = []  # A Mage fights the lead card of every stack.
            for stack in stacks:
                bonus = self.stack_bonus(stack, opponent) if len(stack.cards) == 1 else 0.0
                gains.append(self.attack_gain(power, wins_ties, stack.cards[-1:], bonus))
            return total(gains)
        stack = stacks[index]
        if position is None:
            return self.attack_gain(power, wins_ties, stack.cards, self.stack_bonus(stack, opponent))
        victim = stack.cards[position]
        alone = len(stack.cards) == 1
        return 0.6 + (self.lead_strength(victim) if victim else 0.55) + self.stack_bonus(stack, opponent) * alone

    def stack_bonus(self, stack: Stack, opponent: int) -> float:
        """Return the extra gain for destroying the whole stack."""
        is_last_stack = len(self.kingdoms[opponent].stacks) == 1
        return STACK_VALUE + FACE_UP_VALUE * stack.face_up + KINGDOM_VALUE * is_last_stack

    def attack_gain(self, power: int, wins_ties: bool, cards: tuple[Card | None, ...], bonus: float) -> float:
        """Return the expected gain of an attack with this power on these cards, from the lead card down."""
        if not cards:
            return bonus
        if power == 0:
            return 0
        key = (power, wins_ties, cards, bonus)
        if key not in self._attack_gains:
            gain = 0.0
            for defence, chance in [(self.defence(cards[-1]), 1.0)] if cards[-1] else self.hidden_powers:
                if defence <= power:
                    rest = self.attack_gain(power - defence if defence else 0, wins_ties, cards[:-1], bonus)
                    gain += chance * (0.5 if defence == power and not wins_ties else 1) * (0.6 + defence / 7 + rest)
            self._attack_gains[key] = gain
        return self._attack_gains[key]

    def completes_stack(self, card: Card) -> bool:
        return any(s.colour is card.colour and len(s.cards) == 2 and not s.face_up for s in self.kingdom.stacks)

    def defend(self, card: Card, stack: Stack) -> float:
        gain = (0.3 + self.lead_strength(card)) * (2 if len(self.kingdom.stacks) == 1 else 1)
        if stack.face_up:
            return gain
        if len(stack.cards) < 2:
            return gain + 0.4 * (sum(held.colour is card.colour for held in self.hand) > 1)
        summons = self.face_up[stack.colour] > 0 or len(self.face_up) == 2
        return gain + FACE_UP_VALUE + (STACK_VALUE + 1) * (len(self.kingdom.stacks) < 5) + TOTEM_VALUE * summons

    def totem(self, move: UseTotem) -> float:
        if move.card:
            return FREE_MOVE_BONUS + 5 + self.lead_strength(move.card) + self.completes_stack(move.card)
        if move.opponent is not None and move.stack is not None:
            stack = self.kingdoms[move.opponent].stacks[move.stack]
            return FREE_MOVE_BONUS + 5 + len(stack.cards) + self.stack_bonus(stack, move.opponent)
        if move.totem is Totem.BLUE:
            return FREE_MOVE_BONUS if len(self.kingdom.stacks) <= 3 else -1
        strong = any(self.view.power(card) > WEAK_POWER for card in self.hand)
        return FREE_MOVE_BONUS + 5 if strong and self.actions and self.actions.main else -1
