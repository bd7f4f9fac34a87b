"""What the evaluation is told of a state. The weights depend on each number's place, so a change needs new ones.

It is told which cards the draw pile holds, and never their order.
"""

from typing import Any, Final, final

from mypy_extensions import i64

from arena.engine.numbers import Numbers, numbers, zeros
from arena.engine.sheet import ONE, Sheet
from arena.games.reinforcements.cards import CARDS, FACES_IN_A_COLOUR, Card
from arena.games.reinforcements.rules import Rules
from arena.games.reinforcements.table import MOST_STACKS, SET_UP, TURNED_UP, Kingdom, Stack, Table

WIDTH: Final = 382
ASSASSIN: Final = 7
MAGE: Final = 8
PEASANTS: Final = 9
BASE_POWERS: Final = numbers([card.base_power for card in CARDS])
CLASSES: Final = 9
"""A card's class is 0 for an Assassin, and otherwise its power, up to 8."""
STACK_WIDTH: Final = 16


@final
class _Reading:
    """One state, with what all its rows share."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.table: Table = rules.table
        self.peasants: i64 = 0
        """In the discard pile."""
        for card in rules.table.discard_pile:
            self.peasants += 1 if card.number % FACES_IN_A_COLOUR == PEASANTS else 0
        self.pile: Numbers = zeros(FACES_IN_A_COLOUR)
        """How many of each face the draw pile has."""
        for index in range(rules.table.draw_pile.size):
            self.pile.raise_by(rules.table.draw_pile.at(index) % FACES_IN_A_COLOUR, 1)

    def power(self, card: Card) -> i64:
        """0 for an Assassin."""
        face = card.number % FACES_IN_A_COLOUR
        return 0 if face == ASSASSIN else BASE_POWERS.at(face) + (self.peasants if face == PEASANTS else 0)

    def class_of(self, card: Card) -> i64:
        return min(self.power(card), CLASSES - 1)

    def losses(self, stack: Stack, power: i64) -> i64:
        """In half cards, since a tie goes either way."""
        lost: i64 = 0
        for position in range(len(stack.cards) - 1, -1, -1):
            defence = self.power(stack.cards[position])
            if power == 0 or power < defence:
                break
            lost += 1 if power == defence else 2
            power = power - defence if defence else 0
        return lost

    def strongest_attack(self, seat: i64) -> i64:
        power: i64 = 0
        for card in self.table.kingdoms[seat].hand:
            power = max(power, self.power(card))
        return power * 2 if self.table.actions.doubled and seat == self.rules.seat else power


def describe(states: list[Any]) -> bytes:
    sheet = Sheet(WIDTH)
    for state in states:
        reading = _Reading(state)
        for seat in range(reading.rules.players):
            kingdom = reading.table.kingdoms[seat]
            sheet.begin_row(seat, reading.table.fallen)
            _describe_table(sheet, reading)
            _describe_turn(sheet, reading.rules, seat)
            _describe_hand(sheet, reading, kingdom)
            _count_stacks(sheet, reading, kingdom)
            threat = _describe_threats(sheet, reading, seat)
            _list_stacks(sheet, reading, kingdom, threat)
            _describe_likely_targets(sheet, reading, kingdom, threat)
    return sheet.value()


def _describe_table(sheet: Sheet, reading: _Reading) -> None:
    rules, pile_size = reading.rules, reading.table.draw_pile.size
    sheet.gauge(rules.players - 2, 2)
    sheet.amount(ONE * len(rules.table.fallen))
    sheet.flag(not rules.variant.has_totems)
    sheet.flag(rules.variant.opens_with_a_truce and rules.table.turn <= 1)
    sheet.flag(rules.table.phase == SET_UP)
    sheet.gauge(reading.peasants, 6)
    sheet.amount(pile_size // 4)
    for face in range(FACES_IN_A_COLOUR):
        sheet.amount(4 * ONE * reading.pile.at(face) // (pile_size + 4))


def _describe_turn(sheet: Sheet, rules: Rules, seat: i64) -> None:
    table, actions = rules.table, rules.table.actions
    has_the_turn = seat == rules.seat and table.phase != SET_UP
    sheet.one_hot((seat + rules.players - rules.seat) % rules.players, 4)
    sheet.flag(has_the_turn and actions.main)
    sheet.flag(has_the_turn and actions.discarding)
    sheet.flag(has_the_turn and actions.doubled)
    sheet.gauge(actions.barrage if has_the_turn else 0, 2)
    sheet.gauge(actions.fortify if has_the_turn else 0, 2)
    sheet.gauge(actions.adapt if has_the_turn else 0, 2)
    sheet.flag(table.kingdoms[seat].shielded)
    for totem in range(table.holders.size):
        sheet.flag(table.holders.at(totem) == seat)


def _describe_hand(sheet: Sheet, reading: _Reading, kingdom: Kingdom) -> None:
    for card in kingdom.hand:
        sheet.add_ahead(card.number, ONE)
    sheet.skip(3 * FACES_IN_A_COLOUR)
    best: i64 = 0
    second: i64 = 0
    for card in kingdom.hand:
        power = reading.power(card)
        sheet.add_ahead(reading.class_of(card), ONE)
        best, second = max(best, power), max(second, min(best, power))
    sheet.skip(CLASSES)
    sheet.gauge(best - 1, 7)
    sheet.gauge(second - 1, 6)
    sheet.gauge(len(kingdom.hand), 7)


def _count_stacks(sheet: Sheet, reading: _Reading, kingdom: Kingdom) -> None:
    """Whatever their order, so that what is learnt of one stack holds for all."""
    sheet.gauge(len(kingdom.stacks), MOST_STACKS)
    for stack in kingdom.stacks:
        lead, height = len(stack.cards) - 1, min(len(stack.cards), 3)
        is_seen: i64 = 1 if _is_lead_seen(stack) else 0
        sheet.add_ahead(((height - 1) * 2 + is_seen) * CLASSES + reading.class_of(stack.cards[lead]), ONE)
        for position in range(lead):
            sheet.add_ahead(6 * CLASSES + reading.class_of(stack.cards[position]), ONE)
        if stack.face_up:
            sheet.add_ahead(7 * CLASSES + reading.class_of(stack.cards[lead]), ONE)
    sheet.skip(8 * CLASSES)
    for stack in kingdom.stacks:
        _count_by_colour(sheet, reading, kingdom, stack)
    sheet.skip(3 * 5 * 4)


def _count_by_colour(sheet: Sheet, reading: _Reading, kingdom: Kingdom, stack: Stack) -> None:
    """Each colour has five kinds of stack, each with its count, and three numbers for the cards that could join."""
    colour, height = stack.colour_number(), len(stack.cards)
    place = 4 * (5 * colour + (min(height, 3) + 1 if stack.face_up else height - 1))
    held: i64 = 0
    best: i64 = 0
    for card in kingdom.hand:
        if card.number // FACES_IN_A_COLOUR == colour:
            held, best = held + 1, max(best, reading.power(card))
    sheet.add_ahead(place, ONE)
    sheet.add_ahead(place + 1, ONE if held else 0)
    sheet.add_ahead(place + 2, ONE if held > 1 else 0)
    sheet.add_ahead(place + 3, 3 * best)


def _describe_threats(sheet: Sheet, reading: _Reading, seat: i64) -> i64:
    """Gives the power of the strongest card that a rival holds."""
    rules = reading.rules
    threat: i64 = 0
    for rival in range(rules.players):
        if rival != seat:
            threat = max(threat, reading.strongest_attack(rival))
            for card in reading.table.kingdoms[rival].hand:
                face = card.number % FACES_IN_A_COLOUR
                if face in (ASSASSIN, MAGE):
                    sheet.add_ahead(face - ASSASSIN, ONE)
    sheet.skip(2)
    is_imminent = seat != rules.seat and reading.table.actions.main
    sheet.gauge(threat - 3 if is_imminent else 0, 4)
    return threat


def _list_stacks(sheet: Sheet, reading: _Reading, kingdom: Kingdom, threat: i64) -> None:
    most_lost: i64 = 0
    most_lost_in_the_open: i64 = 0
    wiped: i64 = 0
    cards: i64 = 0
    for stack in kingdom.stacks:
        lost = _describe_stack(sheet, reading, stack, threat)
        most_lost, wiped, cards = max(most_lost, lost), wiped + _wiped(stack, lost), cards + len(stack.cards)
        most_lost_in_the_open = max(most_lost_in_the_open, lost if _is_lead_seen(stack) else 0)
    sheet.skip((MOST_STACKS - len(kingdom.stacks)) * STACK_WIDTH)
    sheet.gauge(most_lost, 5)
    sheet.gauge(most_lost_in_the_open, 5)
    sheet.gauge(wiped, 6)
    sheet.gauge(cards, 10)


def _describe_likely_targets(sheet: Sheet, reading: _Reading, kingdom: Kingdom, threat: i64) -> None:
    """The first stack with a hidden lead card, which a bot takes as any other, and the weakest that is seen."""
    hidden: Stack | None = None
    weakest: Stack | None = None
    for stack in kingdom.stacks:
        if not _is_lead_seen(stack):
            hidden = stack if hidden is None else hidden
        elif weakest is None or reading.power(stack.cards[-1]) < reading.power(weakest.cards[-1]):
            weakest = stack
    for target in (hidden, weakest):
        if target is None:
            sheet.skip(STACK_WIDTH)
        else:
            _describe_stack(sheet, reading, target, threat)


def _describe_stack(sheet: Sheet, reading: _Reading, stack: Stack, threat: i64) -> i64:
    """Gives what it would lose to the threat."""
    lost, is_seen = reading.losses(stack, threat), _is_lead_seen(stack)
    sheet.gauge(len(stack.cards), 3)
    sheet.flag(stack.face_up)
    sheet.flag(is_seen)
    sheet.gauge(reading.power(stack.cards[-1]), 7)
    for halves in (lost, _wiped(stack, lost)):
        sheet.amount(ONE // 2 * halves)
        sheet.amount(0 if is_seen else ONE // 2 * halves)
    return lost


def _is_lead_seen(stack: Stack) -> bool:
    return stack.marks[-1] == TURNED_UP


def _wiped(stack: Stack, lost: i64) -> i64:
    """2 if that loss takes it whole, 1 if that hangs on a tie, and else 0."""
    return max(lost + 2 - 2 * len(stack.cards), 0)
