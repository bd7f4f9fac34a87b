"""Reinforcements by counting cards. Gains are in cards on the table."""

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

STACK = 0.8  # What a stack is worth beyond its cards.
FACE_UP = 1.0
TOTEM = 1.0
KINGDOM = 20.0
FREE = 30.0  # A move that costs no action comes before one that does.
WEAK = 3


class Appraisal:
    def __init__(self, view: ReinforcementsView) -> None:
        self.view, self.hand, self.actions = view, view.hand, view.actions
        self.kingdoms = view.kingdoms
        self.own = self.kingdoms[view.seat]
        self.face_up = Counter(stack.colour for stack in self.own.stacks if stack.face_up)
        self._breaches: dict[tuple[int, bool, tuple[Card | None, ...], float], float] = {}

    @cached_property
    def hidden_powers(self) -> list[tuple[int, float]]:
        """The power of an unseen card, and its chance. 0 stands for an Assassin."""
        unseen, powers = self.view.unseen, Counter[int]()
        for card, copies in Counter(unseen).items():
            powers[self.defence(card)] += copies
        return [(power, copies / len(unseen)) for power, copies in powers.items()]

    def defence(self, card: Card) -> int:
        return 0 if card.face is Face.ASSASSIN else self.view.power(card)

    def wall(self, card: Card) -> float:
        """How well a lead card holds, from 0 to 1."""
        return min(self.defence(card) or 5, 7) / 7

    def gain(self, move: Move) -> float:
        actions = self.actions
        match move:
            case Attack(card, opponent, stack, position) if actions:
                free = card.colour is Colour.RED and actions.barrage > 0
                gain = self.attack(card, opponent, stack, position, actions.doubled)
                return gain - 0.04 * self.view.power(card) + FREE * (free and gain > 0.1)
            case Defend(card, stack) if actions:
                free = card.colour is Colour.BLUE and actions.fortify > 0
                return self.defend(card, self.own.stacks[stack]) + FREE * free
            case Discard(card) if actions:
                if self.wall(card) * 7 > WEAK or self.completes_a_stack(card):
                    return 0.01 if actions.main else -1
                return 0.08 * sum(self.wall(held) * 7 <= WEAK for held in self.hand) - 0.01 * card.base_power
            case Found(card):
                return self.wall(card) + 0.15 * sum(held.colour is card.colour for held in self.hand)
            case Adapt(card, stack, position):
                cards = self.own.stacks[stack].cards
                better = self.wall(card) - self.wall(cards[position] or card)
                # Strength belongs in the lead, and otherwise in the hand.
                gain = better if position == len(cards) - 1 else -better / 2
                return FREE + gain if gain > 0 else -1
            case Reorder(stack, first, second):
                walls = [self.wall(card) for card in self.own.stacks[stack].cards if card]
                gain = walls[first] - walls[second]
                return FREE + gain if gain > 0 and second == len(walls) - 1 else -1
            case UseTotem():
                return self.totem(move)
        return 0

    def attack(self, card: Card, opponent: int, number: int | None, position: int | None, doubled: bool) -> float:
        stacks = self.kingdoms[opponent].stacks
        power = self.view.power(card) * (2 if doubled else 1)
        wins_ties = card.colour is Colour.RED and self.face_up[Colour.RED] > 0
        if number is None:
            return total(
                self.breach(power, wins_ties, s.cards[-1:], self.prize(s, opponent) * (len(s.cards) == 1))
                for s in stacks
            )
        stack = stacks[number]
        if position is None:
            return self.breach(power, wins_ties, stack.cards, self.prize(stack, opponent))
        victim = stack.cards[position]
        alone = len(stack.cards) == 1
        return 0.6 + (self.wall(victim) if victim else 0.55) + self.prize(stack, opponent) * alone

    def prize(self, stack: Stack, opponent: int) -> float:
        """For emptying the stack."""
        return STACK + FACE_UP * stack.face_up + KINGDOM * (len(self.kingdoms[opponent].stacks) == 1)

    def breach(self, power: int, wins_ties: bool, cards: tuple[Card | None, ...], prize: float) -> float:
        """What that power should destroy, from the lead card down."""
        if not cards:
            return prize
        if power == 0:
            return 0
        key = (power, wins_ties, cards, prize)
        if key not in self._breaches:
            gain = 0.0
            for defence, chance in [(self.defence(cards[-1]), 1.0)] if cards[-1] else self.hidden_powers:
                if defence <= power:
                    rest = self.breach(power - defence if defence else 0, wins_ties, cards[:-1], prize)
                    gain += chance * (0.5 if defence == power and not wins_ties else 1) * (0.6 + defence / 7 + rest)
            self._breaches[key] = gain
        return self._breaches[key]

    def completes_a_stack(self, card: Card) -> bool:
        return any(s.colour is card.colour and len(s.cards) == 2 and not s.face_up for s in self.own.stacks)

    def defend(self, card: Card, stack: Stack) -> float:
        gain = (0.3 + self.wall(card)) * (2 if len(self.own.stacks) == 1 else 1)
        if stack.face_up:
            return gain
        if len(stack.cards) < 2:
            return gain + 0.4 * (sum(held.colour is card.colour for held in self.hand) > 1)
        summons = self.face_up[stack.colour] > 0 or len(self.face_up) == 2
        return gain + FACE_UP + (STACK + 1) * (len(self.own.stacks) < 5) + TOTEM * summons

    def totem(self, move: UseTotem) -> float:
        if move.card:
            return FREE + 5 + self.wall(move.card) + self.completes_a_stack(move.card)
        if move.opponent is not None and move.stack is not None:
            stack = self.kingdoms[move.opponent].stacks[move.stack]
            return FREE + 5 + len(stack.cards) + self.prize(stack, move.opponent)
        if move.totem is Totem.BLUE:
            return FREE if len(self.own.stacks) <= 3 else -1
        strong = any(self.view.power(card) > WEAK for card in self.hand)
        return FREE + 5 if strong and self.actions and self.actions.main else -1
