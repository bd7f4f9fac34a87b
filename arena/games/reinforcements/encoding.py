"""Encodes a view of Reinforcements as a training observation. docs/authors/training.md describes the layout.

Trained policies depend on the position of each number, so the layout must never change.
"""

from typing import Final

from mypy_extensions import i64

from arena.engine.encoding import ObservationBuilder
from arena.engine.numbers import IntList, zeros
from arena.games.reinforcements.cards import COLOURS, FACES_PER_COLOUR, Card
from arena.games.reinforcements.seen import SeenStack, SeenTable
from arena.games.reinforcements.table import FULL_BLUE_STACK, MAX_STACKS, PHASES, no_actions
from arena.games.reinforcements.view import ReinforcementsView

SEAT_SIZE: Final = 276
LARGE_HAND: Final = 10
HIDDEN_FACE: Final = FACES_PER_COLOUR
CARD_SIZE: Final = HIDDEN_FACE + 1
STACK_SIZE: Final = 4 + FULL_BLUE_STACK * CARD_SIZE


def write_observation(view: ReinforcementsView, observation: ObservationBuilder) -> None:
    table, seat, variant = view._typed_table(), view._seat, view._variant()
    actions = table.public.actions if view._is_own_turn() else no_actions()
    observation.one_hot(PHASES.index(table.public.phase), len(PHASES))
    observation.one_hot(seat, 4)
    observation.fraction(table.public.turn, variant.max_turns)
    observation.fraction(table.pile_size, variant.deck.size)
    observation.flag(actions.main)
    observation.flag(actions.discarding)
    observation.flag(actions.doubled)
    observation.fraction(actions.barrage, MAX_STACKS)
    observation.fraction(actions.fortify, MAX_STACKS)
    observation.fraction(actions.adapt, MAX_STACKS)
    _encode_cards(observation, table.hand, variant.copies)
    _encode_cards(observation, table.public.discard_pile, variant.copies)
    players: i64 = len(table.kingdoms)
    for step in range(players):
        _encode_kingdom(observation, table, (seat + step) % players, variant.copies)
    observation.skip((4 - players) * SEAT_SIZE)


def _encode_cards(observation: ObservationBuilder, cards: list[Card], copies: IntList) -> None:
    """Write, for each kind of card, the fraction of its copies that are in `cards`."""
    if not cards:
        observation.skip(copies.size)
        return
    counts = zeros(copies.size)
    for card in cards:
        counts.increment(card.number, 1)
    for number in range(counts.size):
        observation.fraction(counts.at(number), copies.at(number))


def _encode_kingdom(observation: ObservationBuilder, table: SeenTable, seat: i64, copies: IntList) -> None:
    kingdom, totem_holders = table.kingdoms[seat], table.public.totem_holders
    observation.fraction(min(kingdom.hand_size, LARGE_HAND), LARGE_HAND)
    observation.flag(kingdom.shielded)
    _encode_cards(observation, kingdom.known_cards, copies)
    for totem in range(totem_holders.size):
        observation.flag(totem_holders.at(totem) == seat)
    for stack in kingdom.stacks:
        _encode_stack(observation, stack)
    observation.skip((MAX_STACKS - len(kingdom.stacks)) * STACK_SIZE)


def _encode_stack(observation: ObservationBuilder, stack: SeenStack) -> None:
    observation.one_hot(-1 if stack.colour is None else COLOURS.index(stack.colour), len(COLOURS))
    observation.flag(stack.face_up)
    for card in reversed(stack.cards):
        observation.one_hot(HIDDEN_FACE if card is None else card.number % FACES_PER_COLOUR, CARD_SIZE)
    observation.skip((FULL_BLUE_STACK - len(stack.cards)) * CARD_SIZE)
