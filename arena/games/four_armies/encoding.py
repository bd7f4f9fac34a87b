"""The observation in training. Trained policies depend on each number's place, so none may move."""

from typing import Final

from mypy_extensions import i64

from arena.engine.observation import Observation
from arena.games.four_armies.cards import ARMY_SIZE, SUITS, Card
from arena.games.four_armies.rules import HAND_SIZE
from arena.games.four_armies.table import DEFEND, PHASES, Table, marked, marks_of
from arena.games.four_armies.view import FourArmiesView

SIZE: Final = 170
MOST_HEALTH: Final = 11


def encode(view: FourArmiesView) -> list[float]:
    table, seat, variant = view._own_table(), view._seat, view._variant()
    numbers = Observation(SIZE)
    numbers.one_hot(PHASES.index(table.phase), len(PHASES))
    numbers.one_hot(seat, 4)
    numbers.share(table.round, variant.max_rounds)
    numbers.flag(variant.damage_is_margin)
    _mark_ranks(numbers, table.armies[seat].hand)
    _mark_ranks(numbers, [] if table.attacking is None else [table.attacking])
    players: i64 = len(table.armies)
    for step in range(players):
        _encode_army(numbers, table, (seat + step) % players)
    return numbers.values


def _mark_ranks(numbers: Observation, cards: list[Card]) -> None:
    for card in cards:
        numbers.set_ahead(card.number % ARMY_SIZE, 1.0)
    numbers.skip(ARMY_SIZE)


def _encode_army(numbers: Observation, table: Table, seat: i64) -> None:
    army = table.armies[seat]
    numbers.one_hot(-1 if army.suit is None else SUITS.index(army.suit), len(SUITS))
    for card in army.cards:
        numbers.share(table.health(card), MOST_HEALTH)
    numbers.skip(ARMY_SIZE - len(army.cards))
    _mark_ranks(numbers, marked(army.cards, table.used | marks_of(table.fought)))
    numbers.share(len(army.hand) + army.hidden, HAND_SIZE)
    numbers.flag(table.round > 0 and seat == table.leader)
    numbers.flag(table.phase == DEFEND and seat == table.seat_at(table.turn))
