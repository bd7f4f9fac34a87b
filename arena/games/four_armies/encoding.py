"""Encodes a view of 4 Armies as a training observation. docs/authors/training.md describes the layout.

Trained policies depend on the position of each number, so the layout must never change.
"""

from typing import Final

from mypy_extensions import i64

from arena.engine.encoding import ObservationBuilder
from arena.games.four_armies.cards import ARMY_SIZE, SUITS, Card
from arena.games.four_armies.rules import HAND_SIZE
from arena.games.four_armies.table import DEFEND, PHASES, GameTable, select_cards, to_bitmask
from arena.games.four_armies.view import FourArmiesView

SEAT_SIZE: Final = 33
MAX_HEALTH: Final = 11


def write_observation(view: FourArmiesView, observation: ObservationBuilder) -> None:
    table, seat, variant = view._typed_table(), view._seat, view._variant()
    observation.one_hot(PHASES.index(table.phase), len(PHASES))
    observation.one_hot(seat, 4)
    observation.fraction(table.round, variant.max_rounds)
    observation.flag(variant.damage_is_margin)
    _encode_card_ranks(observation, table.armies[seat].hand)
    _encode_card_ranks(observation, [] if table.attacking is None else [table.attacking])
    players: i64 = len(table.armies)
    for step in range(players):
        _encode_army(observation, table, (seat + step) % players)
    observation.skip((4 - players) * SEAT_SIZE)


def _encode_card_ranks(observation: ObservationBuilder, cards: list[Card]) -> None:
    for card in cards:
        observation.set_at(card.number % ARMY_SIZE, 1.0)
    observation.skip(ARMY_SIZE)


def _encode_army(observation: ObservationBuilder, table: GameTable, seat: i64) -> None:
    army = table.armies[seat]
    observation.one_hot(-1 if army.suit is None else SUITS.index(army.suit), len(SUITS))
    for card in army.cards:
        observation.fraction(table.health(card), MAX_HEALTH)
    observation.skip(ARMY_SIZE - len(army.cards))
    _encode_card_ranks(observation, select_cards(army.cards, table.used | to_bitmask(table.fought)))
    observation.fraction(len(army.hand) + army.hidden, HAND_SIZE)
    observation.flag(table.round > 0 and seat == table.leader)
    observation.flag(table.phase == DEFEND and seat == table.seat_at(table.turn))
