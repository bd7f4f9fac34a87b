"""Extracts the evaluation network's input features from states of Reinforcements.

The networks' weights depend on the position of each feature, so any change here needs retraining. The
features include which cards are in the draw pile, but never their order.
"""

from typing import Any, Final, final

from mypy_extensions import i64

from arena.engine.encoding import ONE, FeatureMatrix
from arena.engine.numbers import IntList, int_list, zeros
from arena.games.reinforcements.cards import CARDS, FACES_PER_COLOUR, Card
from arena.games.reinforcements.rules import Rules
from arena.games.reinforcements.table import MAX_STACKS, SET_UP, TURNED_UP, GameTable, MutableKingdom, MutableStack

WIDTH: Final = 382
ASSASSIN: Final = 7
MAGE: Final = 8
PEASANTS: Final = 9
BASE_POWERS: Final = int_list([card.base_power for card in CARDS])
POWER_CLASSES: Final = 9
"""The number of power classes. A card's class is 0 for an Assassin, and otherwise its power, capped at 8."""
STACK_WIDTH: Final = 16


@final
class _TableSummary:
    """One state, with the counts that the rows of all its seats need."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.table: GameTable = rules.table
        self.peasants: i64 = 0
        """The number of Peasants in the discard pile."""
        for card in rules.table.discard_pile:
            self.peasants += 1 if card.number % FACES_PER_COLOUR == PEASANTS else 0
        self.pile: IntList = zeros(FACES_PER_COLOUR)
        """The number of cards of each face in the draw pile."""
        for index in range(rules.table.draw_pile.size):
            self.pile.increment(rules.table.draw_pile.at(index) % FACES_PER_COLOUR, 1)

    def power(self, card: Card) -> i64:
        """Return the card's current power, or 0 for an Assassin."""
        face = card.number % FACES_PER_COLOUR
        return 0 if face == ASSASSIN else BASE_POWERS.at(face) + (self.peasants if face == PEASANTS else 0)

    def power_class(self, card: Card) -> i64:
        return min(self.power(card), POWER_CLASSES - 1)

    def losses(self, stack: MutableStack, power: i64) -> i64:
        """Return how many cards the stack would lose to an attack, in half cards. A tie counts as half a card."""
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


def extract_features(states: list[Any]) -> bytes:
    """Return a row of WIDTH bytes for each seat of each state."""
    matrix = FeatureMatrix(WIDTH)
    for state in states:
        summary = _TableSummary(state)
        for seat in range(summary.rules.players):
            kingdom = summary.table.kingdoms[seat]
            matrix.begin_row(seat, summary.table.fallen)
            _describe_table(matrix, summary)
            _describe_turn(matrix, summary.rules, seat)
            _describe_hand(matrix, summary, kingdom)
            _count_stacks(matrix, summary, kingdom)
            threat = _describe_threats(matrix, summary, seat)
            _describe_stacks(matrix, summary, kingdom, threat)
            _describe_likely_targets(matrix, summary, kingdom, threat)
    return matrix.to_bytes()


def _describe_table(matrix: FeatureMatrix, summary: _TableSummary) -> None:
    rules, pile_size = summary.rules, summary.table.draw_pile.size
    matrix.thermometer(rules.players - 2, 2)
    matrix.amount(ONE * len(rules.table.fallen))
    matrix.flag(not rules.variant.has_totems)
    matrix.flag(rules.variant.opens_with_truce and rules.table.turn <= 1)
    matrix.flag(rules.table.phase == SET_UP)
    matrix.thermometer(summary.peasants, 6)
    matrix.amount(pile_size // 4)
    for face in range(FACES_PER_COLOUR):
        matrix.amount(4 * ONE * summary.pile.at(face) // (pile_size + 4))


def _describe_turn(matrix: FeatureMatrix, rules: Rules, seat: i64) -> None:
    table, actions = rules.table, rules.table.actions
    is_own_turn = seat == rules.seat and table.phase != SET_UP
    matrix.one_hot((seat + rules.players - rules.seat) % rules.players, 4)
    matrix.flag(is_own_turn and actions.main)
    matrix.flag(is_own_turn and actions.discarding)
    matrix.flag(is_own_turn and actions.doubled)
    matrix.thermometer(actions.barrage if is_own_turn else 0, 2)
    matrix.thermometer(actions.fortify if is_own_turn else 0, 2)
    matrix.thermometer(actions.adapt if is_own_turn else 0, 2)
    matrix.flag(table.kingdoms[seat].shielded)
    for totem in range(table.totem_holders.size):
        matrix.flag(table.totem_holders.at(totem) == seat)


def _describe_hand(matrix: FeatureMatrix, summary: _TableSummary, kingdom: MutableKingdom) -> None:
    for card in kingdom.hand:
        matrix.add_at(card.number, ONE)
    matrix.skip(3 * FACES_PER_COLOUR)
    best: i64 = 0
    second: i64 = 0
    for card in kingdom.hand:
        power = summary.power(card)
        matrix.add_at(summary.power_class(card), ONE)
        best, second = max(best, power), max(second, min(best, power))
    matrix.skip(POWER_CLASSES)
    matrix.thermometer(best - 1, 7)
    matrix.thermometer(second - 1, 6)
    matrix.thermometer(len(kingdom.hand), 7)


def _count_stacks(matrix: FeatureMatrix, summary: _TableSummary, kingdom: MutableKingdom) -> None:
    """Count the stacks by type, ignoring their order, so that what the network learns applies to every stack."""
    matrix.thermometer(len(kingdom.stacks), MAX_STACKS)
    for stack in kingdom.stacks:
        lead, height = len(stack.cards) - 1, min(len(stack.cards), 3)
        is_seen: i64 = 1 if _is_lead_seen(stack) else 0
        matrix.add_at(((height - 1) * 2 + is_seen) * POWER_CLASSES + summary.power_class(stack.cards[lead]), ONE)
        for position in range(lead):
            matrix.add_at(6 * POWER_CLASSES + summary.power_class(stack.cards[position]), ONE)
        if stack.face_up:
            matrix.add_at(7 * POWER_CLASSES + summary.power_class(stack.cards[lead]), ONE)
    matrix.skip(8 * POWER_CLASSES)
    for stack in kingdom.stacks:
        _count_by_colour(matrix, summary, kingdom, stack)
    matrix.skip(3 * 5 * 4)


def _count_by_colour(
    matrix: FeatureMatrix, summary: _TableSummary, kingdom: MutableKingdom, stack: MutableStack
) -> None:
    """Count a stack under its colour and one of five types, by height and by whether it is face up.

    Each type has four features: the count, and three that describe the cards in the hand that could be added.
    """
    colour, height = stack.colour_number(), len(stack.cards)
    place = 4 * (5 * colour + (min(height, 3) + 1 if stack.face_up else height - 1))
    held: i64 = 0
    best: i64 = 0
    for card in kingdom.hand:
        if card.number // FACES_PER_COLOUR == colour:
            held, best = held + 1, max(best, summary.power(card))
    matrix.add_at(place, ONE)
    matrix.add_at(place + 1, ONE if held else 0)
    matrix.add_at(place + 2, ONE if held > 1 else 0)
    matrix.add_at(place + 3, 3 * best)


def _describe_threats(matrix: FeatureMatrix, summary: _TableSummary, seat: i64) -> i64:
    """Write the threats to this seat, and return the power of the strongest card that a rival holds."""
    rules = summary.rules
    threat: i64 = 0
    for rival in range(rules.players):
        if rival != seat:
            threat = max(threat, summary.strongest_attack(rival))
            for card in summary.table.kingdoms[rival].hand:
                face = card.number % FACES_PER_COLOUR
                if face in (ASSASSIN, MAGE):
                    matrix.add_at(face - ASSASSIN, ONE)
    matrix.skip(2)
    is_imminent = seat != rules.seat and summary.table.actions.main
    matrix.thermometer(threat - 3 if is_imminent else 0, 4)
    return threat


def _describe_stacks(matrix: FeatureMatrix, summary: _TableSummary, kingdom: MutableKingdom, threat: i64) -> None:
    max_lost: i64 = 0
    max_visible_lost: i64 = 0
    wiped: i64 = 0
    cards: i64 = 0
    for stack in kingdom.stacks:
        lost = _describe_stack(matrix, summary, stack, threat)
        max_lost, wiped, cards = max(max_lost, lost), wiped + _wiped(stack, lost), cards + len(stack.cards)
        max_visible_lost = max(max_visible_lost, lost if _is_lead_seen(stack) else 0)
    matrix.skip((MAX_STACKS - len(kingdom.stacks)) * STACK_WIDTH)
    matrix.thermometer(max_lost, 5)
    matrix.thermometer(max_visible_lost, 5)
    matrix.thermometer(wiped, 6)
    matrix.thermometer(cards, 10)


def _describe_likely_targets(
    matrix: FeatureMatrix, summary: _TableSummary, kingdom: MutableKingdom, threat: i64
) -> None:
    """Describe the first stack with a hidden lead card, and the stack with the weakest visible lead card.

    A bot cannot tell hidden lead cards apart, so the first such stack stands for all of them.
    """
    hidden: MutableStack | None = None
    weakest: MutableStack | None = None
    for stack in kingdom.stacks:
        if not _is_lead_seen(stack):
            hidden = stack if hidden is None else hidden
        elif weakest is None or summary.power(stack.cards[-1]) < summary.power(weakest.cards[-1]):
            weakest = stack
    for target in (hidden, weakest):
        if target is None:
            matrix.skip(STACK_WIDTH)
        else:
            _describe_stack(matrix, summary, target, threat)


def _describe_stack(matrix: FeatureMatrix, summary: _TableSummary, stack: MutableStack, threat: i64) -> i64:
    """Write one stack's features, and return how many half cards it would lose to the threat."""
    lost, is_seen = summary.losses(stack, threat), _is_lead_seen(stack)
    matrix.thermometer(len(stack.cards), 3)
    matrix.flag(stack.face_up)
    matrix.flag(is_seen)
    matrix.thermometer(summary.power(stack.cards[-1]), 7)
    for halves in (lost, _wiped(stack, lost)):
        matrix.amount(ONE // 2 * halves)
        matrix.amount(0 if is_seen else ONE // 2 * halves)
    return lost


def _is_lead_seen(stack: MutableStack) -> bool:
    return stack.marks[-1] == TURNED_UP


def _wiped(stack: MutableStack, lost: i64) -> i64:
    """Return 2 if losing `lost` half cards destroys the stack, 1 if that depends on a tie, and otherwise 0."""
    return max(lost + 2 - 2 * len(stack.cards), 0)
