"""What the evaluation is told of a state. The weights depend on each number's place, so a change needs new ones."""

from typing import Any, Final

from mypy_extensions import i64

from arena.engine.numbers import numbers
from arena.engine.sheet import ONE, Sheet
from arena.games.four_armies.cards import ARMY_SIZE, CARDS, Card, Rank, Suit
from arena.games.four_armies.rules import HAND_SIZE, Rules
from arena.games.four_armies.table import ATTACK, DEFEND, DRAFT, HEAL, REVIVE, Table, marks_of
from arena.games.four_armies.variant import Variant

WIDTH: Final = 271
WIDTH_IN_THE_DRAFT: Final = 25
KING: Final = ARMY_SIZE - 1
FIRST_HIGH_CARD: Final = 7
"""The Eight. Lower cards seldom win a battle, so less is told of them."""
HEALTH_LEVELS: Final = 9
MOST_DAMAGE: Final = 6

ATTACKS: Final = numbers([card.value + (card.rank is Rank.JACK) + (card.suit is Suit.CLUBS) for card in CARDS])
DEFENCES: Final = numbers([card.value + (card.rank is Rank.QUEEN) for card in CARDS])
WAYS_TO_WIN: Final = numbers([0, 1, 3, 6, 10, 15, 21, 26, 30, 33, 35, 36])
"""Of 36, for an attack that is from 5 below the defence to 6 above it."""


def describe(states: list[Any]) -> bytes:
    sheet = Sheet(WIDTH)
    for state in states:
        rules: Rules = state
        for seat in range(rules.players):
            _describe_seat(sheet, rules, seat)
    return sheet.value()


def _describe_seat(sheet: Sheet, rules: Rules, seat: i64) -> None:
    table = rules.table
    cards = table.armies[seat].cards
    sheet.begin_row(seat, table.fallen)
    _describe_options(sheet, rules.variant, rules.players)
    _describe_turn(sheet, table, seat, rules.seat == seat)
    if not cards:
        sheet.skip(WIDTH - WIDTH_IN_THE_DRAFT)
        return
    sheet.one_hot(cards[0].number // ARMY_SIZE, 4)
    _describe_army(sheet, table, cards[0].number)
    _describe_hand(sheet, table, seat)
    _describe_dangers(sheet, table, seat, is_attacked=table.phase == DEFEND and rules.seat == seat)


def _describe_options(sheet: Sheet, variant: Variant, players: i64) -> None:
    sheet.gauge(players - 2, 2)
    sheet.flag(variant.damage_is_margin)
    sheet.flag(variant.has_decks)
    sheet.flag(variant.defends_blind)
    sheet.flag(not variant.has_powers)
    sheet.flag(variant.powers_end_a_battle)
    sheet.flag(variant.may_decline_to_revive)
    sheet.flag(variant.revives_all)


def _describe_turn(sheet: Sheet, table: Table, seat: i64, is_to_move: bool) -> None:
    phase = table.phase
    for moving in (is_to_move, not is_to_move):
        sheet.flag(moving and phase == DRAFT)
        sheet.flag(moving and phase == ATTACK)
        sheet.flag(moving and phase == DEFEND)
        sheet.flag(moving and phase == HEAL)
        sheet.flag(moving and phase == REVIVE)
    sheet.one_hot(-1 if phase == DRAFT else _turn_of(table, seat), 4)
    sheet.flag(_will_attack(table, seat))


def _turn_of(table: Table, seat: i64) -> i64:
    players: i64 = len(table.armies)
    return (seat + players - table.leader) % players


def _will_attack(table: Table, seat: i64) -> bool:
    """In this round, with a card that it has yet to choose."""
    turn = _turn_of(table, seat)
    return len(table.armies[seat].hand) > 0 and (turn >= table.turn if table.phase == ATTACK else turn > table.turn)


def _describe_army(sheet: Sheet, table: Table, ace: i64) -> None:
    choices, spent = marks_of(table.choices), table.used | marks_of(table.fought)
    living: i64 = 0
    for rank in range(ARMY_SIZE):
        health = table.health_by_number.at(ace + rank)
        living += 1 if health else 0
        sheet.amount(health * 2)
        sheet.gauge(health, HEALTH_LEVELS if rank >= FIRST_HIGH_CARD else 1)
        sheet.flag(spent >> ace + rank & 1 != 0)
        sheet.flag(choices >> ace + rank & 1 != 0)
    sheet.gauge(ARMY_SIZE - living, ARMY_SIZE - 1)


def _frailty(table: Table, card: Card) -> i64:
    """From 0 to 6: how many sides of a die would kill it."""
    return max(MOST_DAMAGE + 1 - table.health(card), 0)


def _describe_hand(sheet: Sheet, table: Table, seat: i64) -> None:
    army = table.armies[seat]
    best: i64 = 0
    second: i64 = 0
    for card in army.hand:
        rank = card.number % ARMY_SIZE
        sheet.add_ahead(rank, ONE)
        sheet.add_ahead(ARMY_SIZE + rank, 3 * _frailty(table, card))
        if rank != KING:
            best, second = DEFENCES.at(card.number), best
    sheet.skip(2 * ARMY_SIZE)
    sheet.gauge(len(army.hand), HAND_SIZE)
    sheet.gauge(best - 2, 9)
    sheet.gauge(second - 2, 8)
    attacking = table.attacking
    is_own = attacking is not None and attacking.suit is army.suit
    sheet.one_hot(attacking.number % ARMY_SIZE if attacking is not None and is_own else -1, ARMY_SIZE)


def _describe_dangers(sheet: Sheet, table: Table, seat: i64, is_attacked: bool) -> None:
    """Each card's chance of being hurt, and of dying: as an attacker, and as a defender."""
    army, attacking = table.armies[seat], table.attacking
    attack: i64 = 0
    defence: i64 = 0
    for rival in range(len(table.armies)):
        if rival != seat:
            will_attack = _will_attack(table, rival)
            for card in table.armies[rival].hand:
                if card.number % ARMY_SIZE != KING or table.health(card) > MOST_DAMAGE:
                    defence = max(defence, DEFENCES.at(card.number))
                    attack = max(attack, ATTACKS.at(card.number) if will_attack else 0)
    if attacking is not None and attacking.suit is army.suit:
        _add_danger(sheet, table, attacking, 36 - _ways_to_win(ATTACKS.at(attacking.number) - defence))
    elif _will_attack(table, seat):
        for card in army.hand:
            _add_danger(sheet, table, card, 36 - _ways_to_win(ATTACKS.at(card.number) - defence))
    sheet.skip(2 * ARMY_SIZE)
    if attacking is not None and is_attacked:
        attack = ATTACKS.at(attacking.number)
    if attack:
        for card in army.hand:
            _add_danger(sheet, table, card, _ways_to_win(attack - DEFENCES.at(card.number)))
    sheet.skip(2 * ARMY_SIZE)
    sheet.gauge(attack - 2, 10)
    sheet.gauge(defence - 2, 9)


def _ways_to_win(lead: i64) -> i64:
    return WAYS_TO_WIN.at(min(max(lead, -5), 6) + 5)


def _add_danger(sheet: Sheet, table: Table, card: Card, ways_to_lose: i64) -> None:
    rank = card.number % ARMY_SIZE
    sheet.add_ahead(rank, ways_to_lose // 2)
    sheet.add_ahead(ARMY_SIZE + rank, ways_to_lose * _frailty(table, card) // 8)
