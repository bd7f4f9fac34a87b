"""Lists the legal moves in Reinforcements. Bots see the moves in this order, so the order must never change."""

from mypy_extensions import i64

from arena.engine.numbers import IntList
from arena.games.reinforcements import codes
from arena.games.reinforcements import table as tables
from arena.games.reinforcements.cards import CARDS, Card, Colour, Face, Totem
from arena.games.reinforcements.table import FULL_BLUE_STACK, FULL_STACK, SET_UP, TURN, GameTable


def list_legal_moves(table: GameTable, seat: i64, is_truce: bool, legal: IntList) -> None:
    kingdom, actions, is_turn = table.kingdoms[seat], table.actions, table.phase == TURN
    has_action = actions.main or actions.discarding or actions.barrage + actions.fortify + actions.adapt > 0
    previous: Card | None = None
    for card in kingdom.hand:
        if card is previous:  # Two copies of a card have the same moves.
            continue
        previous = card
        if is_turn and has_action:
            if not is_truce and (actions.main or (actions.barrage and card.colour is Colour.RED)):
                _list_attacks(table, seat, card, legal)
            _list_other_uses(actions, kingdom, card, legal)
        elif table.phase == SET_UP:
            legal.add(codes.found(card))
    if is_turn:
        if actions.adapt:
            _list_reorders(kingdom, legal)
        if table.totem_holders.has(seat):
            _list_totems(table, seat, legal)
        legal.add(codes.end_turn())


def _list_other_uses(
    actions: tables.MutableActions, kingdom: tables.MutableKingdom, card: Card, legal: IntList
) -> None:
    if actions.main or (actions.fortify and card.colour is Colour.BLUE):
        for number, stack in enumerate(kingdom.stacks):
            if stack.colour is card.colour and _has_room(kingdom, stack):
                legal.add(codes.defend(card, number))
    if actions.main or actions.discarding:
        legal.add(codes.discard(card))
    if actions.adapt and card.colour is Colour.GREEN:
        for number, stack in enumerate(kingdom.stacks):
            if _can_adapt(stack):
                for position, stacked_card in enumerate(stack.cards):
                    if stacked_card is not card:
                        legal.add(codes.adapt(card, number, position))


def _has_room(kingdom: tables.MutableKingdom, stack: tables.MutableStack) -> bool:
    holds_more = stack.colour is Colour.BLUE and kingdom.count_face_up(Colour.BLUE) > 0
    return len(stack.cards) < (FULL_BLUE_STACK if holds_more else FULL_STACK)


def _can_adapt(stack: tables.MutableStack) -> bool:
    return stack.face_up and stack.colour is Colour.GREEN


def _list_attacks(table: GameTable, seat: i64, card: Card, legal: IntList) -> None:
    opponent: i64
    for opponent, kingdom in enumerate(table.kingdoms):
        if opponent == seat or kingdom.shielded or not kingdom.stacks:
            continue
        if card.face is Face.MAGE:
            legal.add(codes.attack(card, opponent))
        elif card.face is Face.ASSASSIN:
            for number, stack in enumerate(kingdom.stacks):
                for position in range(len(stack.cards)):
                    legal.add(codes.attack(card, opponent, number, position))
        else:
            for number in range(len(kingdom.stacks)):
                legal.add(codes.attack(card, opponent, number))


def _list_reorders(kingdom: tables.MutableKingdom, legal: IntList) -> None:
    for number, stack in enumerate(kingdom.stacks):
        if _can_adapt(stack):
            for second in range(len(stack.cards)):
                for first in range(second):
                    if stack.cards[first] is not stack.cards[second]:
                        legal.add(codes.reorder(number, first, second))


def _list_totems(table: GameTable, seat: i64, legal: IntList) -> None:
    for totem in table.totems_of(seat):
        if totem is Totem.RED:
            legal.add(codes.red_totem())
        elif totem is Totem.BLUE:
            legal.add(codes.blue_totem())
        elif totem is Totem.GREEN:
            for number in sorted({card.number for card in table.discard_pile}):
                legal.add(codes.green_totem(CARDS[number]))
        else:
            for opponent, kingdom in enumerate(table.kingdoms):
                if opponent != seat and not kingdom.shielded:
                    for number in range(len(kingdom.stacks)):
                        legal.add(codes.union_totem(opponent, number))
