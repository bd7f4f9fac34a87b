"""Extracts the evaluation network's input features from states of 4 Armies.

The networks' weights depend on the position of each feature, so any change here needs retraining.
"""

from typing import Any, Final

from mypy_extensions import i64

from arena.engine.encoding import ONE, FeatureMatrix
from arena.engine.history import NO_SEAT
from arena.engine.numbers import int_list
from arena.games.four_armies.cards import ARMY_SIZE, CARDS, Card, Rank, Suit
from arena.games.four_armies.rules import HAND_SIZE, Rules
from arena.games.four_armies.table import ATTACK, DEFEND, DRAFT, HEAL, REVIVE, GameTable, Variant, to_bitmask

WIDTH: Final = 271
DRAFT_WIDTH: Final = 25
KING: Final = ARMY_SIZE - 1
FIRST_HIGH_CARD: Final = 7
"""The index of the Eight. Lower cards rarely win a battle, so they get fewer features."""
HEALTH_LEVELS: Final = 9
MAX_DAMAGE: Final = 6

ATTACK_VALUES: Final = int_list(
    [card.value + (card.rank is Rank.JACK) + (card.suit is Suit.CLUBS) for card in CARDS]
)
DEFENCE_VALUES: Final = int_list([card.value + (card.rank is Rank.QUEEN) for card in CARDS])
WAYS_TO_WIN: Final = int_list([0, 1, 3, 6, 10, 15, 21, 26, 30, 33, 35, 36])
"""How many of the 36 rolls win, for an attack value from 5 below the defence value to 6 above it."""


def extract_features(states: list[Any]) -> bytes:
    """Return a row of WIDTH bytes for each seat of each state."""
    matrix = FeatureMatrix(WIDTH)
    for state in states:
        rules: Rules = state
        for seat in range(rules.players):
            _describe_seat(matrix, rules, seat)
    return matrix.to_bytes()


def _describe_seat(matrix: FeatureMatrix, rules: Rules, seat: i64) -> None:
    table = rules.table
    cards = table.armies[seat].cards
    matrix.begin_row(seat, table.fallen)
    _describe_options(matrix, rules.variant, rules.players)
    _describe_turn(matrix, table, seat, rules.seat == seat)
    if not cards:
        matrix.skip(WIDTH - DRAFT_WIDTH)
        return
    matrix.one_hot(cards[0].number // ARMY_SIZE, 4)
    _describe_army(matrix, table, cards[0].number)
    _describe_hand(matrix, table, seat)
    _describe_dangers(matrix, table, seat, defender=rules.seat if table.phase == DEFEND else NO_SEAT)


def _describe_options(matrix: FeatureMatrix, variant: Variant, players: i64) -> None:
    matrix.thermometer(players - 2, 2)
    matrix.flag(variant.damage_is_margin)
    matrix.flag(variant.has_decks)
    matrix.flag(variant.defends_blind)
    matrix.flag(not variant.has_powers)
    matrix.flag(variant.powers_after_battle)
    matrix.flag(variant.may_decline_to_revive)
    matrix.flag(variant.revives_all)


def _describe_turn(matrix: FeatureMatrix, table: GameTable, seat: i64, is_to_move: bool) -> None:
    phase = table.phase
    for moving in (is_to_move, not is_to_move):
        matrix.flag(moving and phase == DRAFT)
        matrix.flag(moving and phase == ATTACK)
        matrix.flag(moving and phase == DEFEND)
        matrix.flag(moving and phase == HEAL)
        matrix.flag(moving and phase == REVIVE)
    matrix.one_hot(-1 if phase == DRAFT else _turn_of(table, seat), 4)
    matrix.flag(_will_attack(table, seat))


def _turn_of(table: GameTable, seat: i64) -> i64:
    players: i64 = len(table.armies)
    return (seat + players - table.leader) % players


def _will_attack(table: GameTable, seat: i64) -> bool:
    """Return whether the seat has yet to choose its attacking card in this round."""
    turn = _turn_of(table, seat)
    return len(table.armies[seat].hand) > 0 and (turn >= table.turn if table.phase == ATTACK else turn > table.turn)


def _describe_army(matrix: FeatureMatrix, table: GameTable, ace: i64) -> None:
    choices, spent = to_bitmask(table.choices), table.used | to_bitmask(table.fought)
    living: i64 = 0
    for rank in range(ARMY_SIZE):
        health = table.health_by_number.at(ace + rank)
        living += 1 if health else 0
        matrix.amount(health * 2)
        matrix.thermometer(health, HEALTH_LEVELS if rank >= FIRST_HIGH_CARD else 1)
        matrix.flag(spent >> ace + rank & 1 != 0)
        matrix.flag(choices >> ace + rank & 1 != 0)
    matrix.thermometer(ARMY_SIZE - living, ARMY_SIZE - 1)


def _lethal_rolls(table: GameTable, card: Card) -> i64:
    """Return how many sides of a die (0 to 6) would deal enough damage to kill the card."""
    return max(MAX_DAMAGE + 1 - table.health(card), 0)


def _describe_hand(matrix: FeatureMatrix, table: GameTable, seat: i64) -> None:
    army = table.armies[seat]
    best: i64 = 0
    second: i64 = 0
    for card in army.hand:
        rank = card.number % ARMY_SIZE
        matrix.add_at(rank, ONE)
        matrix.add_at(ARMY_SIZE + rank, 3 * _lethal_rolls(table, card))
        if rank != KING:
            best, second = DEFENCE_VALUES.at(card.number), best
    matrix.skip(2 * ARMY_SIZE)
    matrix.thermometer(len(army.hand), HAND_SIZE)
    matrix.thermometer(best - 2, 9)
    matrix.thermometer(second - 2, 8)
    attacking = table.attacking
    is_own = attacking is not None and attacking.suit is army.suit
    matrix.one_hot(attacking.number % ARMY_SIZE if attacking is not None and is_own else -1, ARMY_SIZE)


def _describe_dangers(matrix: FeatureMatrix, table: GameTable, seat: i64, defender: i64) -> None:
    """Write each card's chance of being hurt and of dying, first as an attacker and then as a defender."""
    army, attacking = table.armies[seat], table.attacking
    is_attacking = attacking is not None and attacking.suit is army.suit
    attack: i64 = 0
    defence: i64 = 0
    for rival in range(len(table.armies)):
        if rival != seat:
            will_attack, may_defend = _will_attack(table, rival), rival == defender or not is_attacking
            for card in table.armies[rival].hand:
                if card.number % ARMY_SIZE != KING or table.health(card) > MAX_DAMAGE:
                    defence = max(defence, DEFENCE_VALUES.at(card.number) if may_defend else 0)
                    attack = max(attack, ATTACK_VALUES.at(card.number) if will_attack else 0)
    if attacking is not None and is_attacking:
        _add_danger(matrix, table, attacking, 36 - _ways_to_win(ATTACK_VALUES.at(attacking.number) - defence))
    elif _will_attack(table, seat):
        for card in army.hand:
            _add_danger(matrix, table, card, 36 - _ways_to_win(ATTACK_VALUES.at(card.number) - defence))
    matrix.skip(2 * ARMY_SIZE)
    if attacking is not None and seat == defender:
        attack = ATTACK_VALUES.at(attacking.number)
    if attack:
        for card in army.hand:
            _add_danger(matrix, table, card, _ways_to_win(attack - DEFENCE_VALUES.at(card.number)))
    matrix.skip(2 * ARMY_SIZE)
    matrix.thermometer(attack - 2, 10)
    matrix.thermometer(defence - 2, 9)


def _ways_to_win(advantage: i64) -> i64:
    return WAYS_TO_WIN.at(min(max(advantage, -5), 6) + 5)


def _add_danger(matrix: FeatureMatrix, table: GameTable, card: Card, ways_to_lose: i64) -> None:
    rank = card.number % ARMY_SIZE
    matrix.add_at(rank, ways_to_lose // 2)
    matrix.add_at(ARMY_SIZE + rank, ways_to_lose * _lethal_rolls(table, card) // 8)
