"""Extends the rules of Reinforcements to track what each seat knows, and to build views from that.

Nothing here changes how the game is played.
"""

from typing import Any, final

from mypy_extensions import i64

from arena.engine.numbers import EMPTY_INT_LIST, zeros
from arena.games.reinforcements.cards import CARDS, FACES_PER_COLOUR, Card, Colour
from arena.games.reinforcements.moves import Defend
from arena.games.reinforcements.rules import Rules
from arena.games.reinforcements.sampling import sample_table
from arena.games.reinforcements.seen import SeenKingdom, SeenTable, observe_stack
from arena.games.reinforcements.table import OVER, TURNED_UP, MutableKingdom, MutableStack, no_actions


@final
class Reinforcements(Rules):
    # Tracking which cards can be in the draw pile

    def reshuffle(self, seat: i64) -> None:
        counts = zeros(len(CARDS))
        for card in self.table.discard_pile:
            counts.increment(card.number, 1)
        self.table.pile_bounds = [counts.copy() for _ in range(self.players)]
        super().reshuffle(seat)

    def draw(self, seat: i64) -> Card | None:
        card = super().draw(seat) if self.luck.strata is None else self.draw_at_random(seat)
        if card is not None and self.table.pile_bounds:
            self.table.pile_bounds[seat].increment(card.number, -1)
        return card

    def flip(self, seat: i64) -> Card | None:
        card = super().flip(seat) if self.luck.strata is None else self.draw_at_random(seat)
        if card is not None:
            for bounds in self.table.pile_bounds:
                bounds.increment(card.number, -1)
        return card

    # Tracking the cards that everyone saw enter a hand

    def take_openly(self, card: Card) -> None:
        super().take_openly(card)
        self.kingdom.known_cards.append(card)

    def play_openly(self, card: Card) -> None:
        super().play_openly(card)
        kingdom = self.kingdom
        _remove_known_card(kingdom, card, len(kingdom.known_cards))

    def add_to_stack(self, card: Card, stack: MutableStack) -> None:
        super().add_to_stack(card, stack)
        lead = len(stack.cards) - 1
        stack.marks[lead] = len(self.kingdom.known_cards)
        if stack.face_up:
            self.turn_up(self.kingdom, stack, lead)

    def turn_up(self, kingdom: MutableKingdom, stack: MutableStack, position: i64) -> None:
        candidates = stack.marks[position]
        stack.marks[position], stack.shows_colour = TURNED_UP, True
        _remove_known_card(kingdom, stack.cards[position], candidates)

    def fall(self, seat: i64) -> None:
        super().fall(seat)
        self.table.kingdoms[seat].known_cards.clear()

    # Hiding which action a face-down Defend used, since that would reveal the card's colour

    def spend_main_action(self) -> None:
        super().spend_main_action()
        self.table.actions.ambiguous = False

    def defend(self, move: Defend) -> None:
        actions, stack = self.table.actions, self.kingdom.stacks[move.stack]
        could_be_either = actions.ambiguous or (actions.main and actions.fortify > 0)
        super().defend(move)
        stays_ambiguous = actions.ambiguous and stack.colour is Colour.BLUE
        actions.ambiguous = could_be_either and (stays_ambiguous or not stack.shows_colour)

    # Views, samples and copies

    def seen_by(self, seat: int) -> SeenTable:
        table = self.table
        public = table.copy_with([], EMPTY_INT_LIST)
        actions = public.actions
        if table.phase == OVER:
            public.actions = no_actions()
        elif actions.ambiguous and actions.main and seat != self.seat:
            actions.main, actions.fortify = False, actions.fortify + 1
        kingdoms = [_observe_kingdom(kingdom, owner == seat) for owner, kingdom in enumerate(table.kingdoms)]
        bounds = table.pile_bounds[seat].copy() if table.pile_bounds else None
        return SeenTable(public, table.kingdoms[seat].hand.copy(), kingdoms, table.draw_pile.size, bounds)

    def fill_in(self, seat: int, table: Any) -> None:
        seen: SeenTable = table
        self.table = sample_table(seen, seat, self.variant.copies, self.luck)
        if seen.pile_bounds is not None:
            self.table.pile_bounds = [seen.pile_bounds.copy() for _ in range(self.players)]
        actions = self.table.actions
        if actions.ambiguous and seat != self.seat and actions.fortify and self.luck.below(2):
            actions.main, actions.fortify = True, actions.fortify - 1

    def copy_table_from(self, original: Any) -> None:
        rules: Rules = original
        self.table = rules.table.copy()

    # Future luck, which is the order of the draw pile

    def shuffle_unseen(self) -> None:
        if self.luck.strata is None:  # Otherwise each card is drawn at random.
            self.luck.shuffle(self.table.draw_pile)

    def _sort_unseen(self) -> None:
        pile, counts = self.table.draw_pile, zeros(len(CARDS))
        for index in range(pile.size):
            counts.increment(pile.at(index), 1)
        pile.size = 0
        for face in range(FACES_PER_COLOUR):
            for number in range(face, len(CARDS), FACES_PER_COLOUR):
                for _ in range(counts.at(number)):
                    pile.add(number)

    def draw_at_random(self, seat: i64) -> Card | None:
        """Take a random card from the sorted pile, so that a few samples have both weak and strong cards."""
        if not self.refill_draw_pile(seat):
            return None
        pile = self.table.draw_pile
        return CARDS[pile.pop(self.luck.below(pile.size))]

    def _chance_counter(self) -> int | None:
        return self.luck.bytes_used() * 256 + self.table.draw_pile.size


def _observe_kingdom(kingdom: MutableKingdom, is_own: bool) -> SeenKingdom:
    stacks = [observe_stack(stack, is_own) for stack in kingdom.stacks]
    return SeenKingdom(stacks, len(kingdom.hand), kingdom.known_cards.copy(), kingdom.shielded)


def _remove_known_card(kingdom: MutableKingdom, card: Card, candidates: i64) -> None:
    """Update `known_cards` after a card is revealed that could be any of its first `candidates` entries."""
    # Remove the newest match. An older entry has more possible places, so it remains true.
    for index in range(candidates - 1, -1, -1):
        if kingdom.known_cards[index] is card:
            kingdom.known_cards.pop(index)
            for stack in kingdom.stacks:
                stack.marks = [mark - 1 if mark > index else mark for mark in stack.marks]
            return
