"""The observation in training. Trained policies depend on each number's place, so none may move."""

from typing import Final

from mypy_extensions import i64

from arena.engine.numbers import Numbers, zeros
from arena.engine.observation import Observation
from arena.games.reinforcements.cards import COLOURS, FACES_IN_A_COLOUR, Card
from arena.games.reinforcements.seen import SeenStack, SeenTable
from arena.games.reinforcements.table import FULL_BLUE_STACK, MOST_STACKS, PHASES, no_actions
from arena.games.reinforcements.view import ReinforcementsView

SIZE: Final = 1179
LARGE_HAND: Final = 10
HIDDEN_FACE: Final = FACES_IN_A_COLOUR
CARD_SIZE: Final = HIDDEN_FACE + 1
STACK_SIZE: Final = 4 + FULL_BLUE_STACK * CARD_SIZE


def encode(view: ReinforcementsView) -> list[float]:
    table, seat, variant = view._own_table(), view._seat, view._variant()
    actions = table.public.actions if view._has_the_turn() else no_actions()
    numbers = Observation(SIZE)
    numbers.one_hot(PHASES.index(table.public.phase), len(PHASES))
    numbers.one_hot(seat, 4)
    numbers.share(table.public.turn, variant.max_turns)
    numbers.share(table.pile_size, variant.deck.size)
    numbers.flag(actions.main)
    numbers.flag(actions.discarding)
    numbers.flag(actions.doubled)
    numbers.share(actions.barrage, MOST_STACKS)
    numbers.share(actions.fortify, MOST_STACKS)
    numbers.share(actions.adapt, MOST_STACKS)
    _encode_cards(numbers, table.hand, variant.copies)
    _encode_cards(numbers, table.public.discard_pile, variant.copies)
    players: i64 = len(table.kingdoms)
    for step in range(players):
        _encode_kingdom(numbers, table, (seat + step) % players, variant.copies)
    return numbers.values


def _encode_cards(numbers: Observation, cards: list[Card], copies: Numbers) -> None:
    """For each card, the share of its copies that are among them."""
    counts = zeros(copies.size)
    for card in cards:
        counts.raise_by(card.number, 1)
    for number in range(counts.size):
        numbers.share(counts.at(number), copies.at(number))


def _encode_kingdom(numbers: Observation, table: SeenTable, seat: i64, copies: Numbers) -> None:
    kingdom, holders = table.kingdoms[seat], table.public.holders
    numbers.share(min(kingdom.hand_size, LARGE_HAND), LARGE_HAND)
    numbers.flag(kingdom.shielded)
    _encode_cards(numbers, kingdom.known_cards, copies)
    for totem in range(holders.size):
        numbers.flag(holders.at(totem) == seat)
    for stack in kingdom.stacks:
        _encode_stack(numbers, stack)
    numbers.skip((MOST_STACKS - len(kingdom.stacks)) * STACK_SIZE)


def _encode_stack(numbers: Observation, stack: SeenStack) -> None:
    numbers.one_hot(-1 if stack.colour is None else COLOURS.index(stack.colour), len(COLOURS))
    numbers.flag(stack.face_up)
    for card in reversed(stack.cards):
        numbers.one_hot(HIDDEN_FACE if card is None else card.number % FACES_IN_A_COLOUR, CARD_SIZE)
    numbers.skip((FULL_BLUE_STACK - len(stack.cards)) * CARD_SIZE)
