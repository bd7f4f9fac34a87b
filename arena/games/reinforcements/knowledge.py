"""What each seat has learnt. This follows the rules as they are played, and changes nothing that they do."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from arena.engine.luck import new_luck, spread_evenly
from arena.engine.numbers import NO_NUMBERS, zeros
from arena.engine.state import State
from arena.games.reinforcements.cards import CARDS, Card, Colour
from arena.games.reinforcements.moves import Defend
from arena.games.reinforcements.rules import Rules
from arena.games.reinforcements.sampling import deal
from arena.games.reinforcements.seen import SeenKingdom, SeenTable, see
from arena.games.reinforcements.table import OVER, TURNED_UP, Kingdom, Stack, no_actions

MANY_FUTURES: Final = 40


@final
class Reinforcements(Rules):
    # What can be in the draw pile

    def reshuffle(self, seat: i64) -> None:
        counts = zeros(len(CARDS))
        for card in self.table.discard_pile:
            counts.raise_by(card.number, 1)
        self.table.pile_bounds = [counts.copy() for _ in range(self.players)]
        super().reshuffle(seat)

    def draw(self, seat: i64) -> Card | None:
        card = super().draw(seat)
        if card is not None and self.table.pile_bounds:
            self.table.pile_bounds[seat].raise_by(card.number, -1)
        return card

    def flip(self, seat: i64) -> Card | None:
        card = super().flip(seat)
        if card is not None:
            for bounds in self.table.pile_bounds:
                bounds.raise_by(card.number, -1)
        return card

    # Where the cards can be that all saw enter a hand

    def take_openly(self, card: Card) -> None:
        super().take_openly(card)
        self.kingdom.known_cards.append(card)

    def play_openly(self, card: Card) -> None:
        super().play_openly(card)
        kingdom = self.kingdom
        _account_for(kingdom, card, len(kingdom.known_cards))

    def add_to_stack(self, card: Card, stack: Stack) -> None:
        super().add_to_stack(card, stack)
        lead = len(stack.cards) - 1
        stack.marks[lead] = len(self.kingdom.known_cards)
        if stack.face_up:
            self.turn_up(self.kingdom, stack, lead)

    def turn_up(self, kingdom: Kingdom, stack: Stack, position: i64) -> None:
        candidates = stack.marks[position]
        stack.marks[position], stack.shows_colour = TURNED_UP, True
        _account_for(kingdom, stack.cards[position], candidates)

    def fall(self, seat: i64) -> None:
        super().fall(seat)
        self.table.kingdoms[seat].known_cards.clear()

    # Which action a hidden Defend took

    def spend_main_action(self) -> None:
        super().spend_main_action()
        self.table.actions.unclear = False

    def defend(self, move: Defend) -> None:
        actions, stack = self.table.actions, self.kingdom.stacks[move.stack]
        could_be_either = actions.unclear or (actions.main and actions.fortify > 0)
        super().defend(move)
        stays_unclear = actions.unclear and stack.colour is Colour.BLUE
        actions.unclear = could_be_either and (stays_unclear or not stack.shows_colour)

    # Views, samples and copies

    def seen_by(self, seat: int) -> SeenTable:
        table = self.table
        public = table.with_cards([], NO_NUMBERS)
        actions = public.actions
        if table.phase == OVER:
            public.actions = no_actions()
        elif actions.unclear and actions.main and seat != self.seat:
            actions.main, actions.fortify = False, actions.fortify + 1
        kingdoms = [_see_kingdom(kingdom, owner == seat) for owner, kingdom in enumerate(table.kingdoms)]
        bounds = table.pile_bounds[seat].copy() if table.pile_bounds else None
        return SeenTable(public, table.kingdoms[seat].hand.copy(), kingdoms, table.draw_pile.size, bounds)

    def fill_in(self, seat: int, table: Any) -> None:
        seen: SeenTable = table
        self.table = deal(seen, seat, self.variant.copies, self.luck)
        if seen.pile_bounds is not None:
            self.table.pile_bounds = [seen.pile_bounds.copy() for _ in range(self.players)]
        actions = self.table.actions
        if actions.unclear and seat != self.seat and actions.fortify and self.luck.below(2):
            actions.main, actions.fortify = True, actions.fortify - 1

    def take_table_of(self, original: Any) -> None:
        rules: Rules = original
        self.table = rules.table.copy()

    # The luck to come, which is the order of the draw pile

    def shuffle_unseen(self) -> None:
        self.luck.shuffle(self.table.draw_pile)

    def _futures(self, key: bytes) -> list[State]:
        """Every cut of one shuffle, so that each card of the pile comes to each place equally often."""
        pile = self.table.draw_pile.copy()
        new_luck(key + b"pile", 1).shuffle(pile)
        cuts = max(pile.size, 1)
        twins = [self._bare_twin(luck) for luck in spread_evenly(key, 1, cuts * max(MANY_FUTURES // cuts, 1))]
        for twin in twins:
            assert isinstance(twin, Reinforcements)
            twin.table.draw_pile = pile.copy()
            if pile.size:
                pile.add(pile.pull(0))
        return twins

    def _chance_so_far(self) -> int | None:
        return self.luck.bytes_used() * 256 + self.table.draw_pile.size


def _see_kingdom(kingdom: Kingdom, is_own: bool) -> SeenKingdom:
    stacks = [see(stack, is_own) for stack in kingdom.stacks]
    return SeenKingdom(stacks, len(kingdom.hand), kingdom.known_cards.copy(), kingdom.shielded)


def _account_for(kingdom: Kingdom, card: Card, candidates: i64) -> None:
    """A card has been seen that could be any of the first `candidates` known cards."""
    # The newest that fits goes: an older one allows more places, so it stays true.
    for index in range(candidates - 1, -1, -1):
        if kingdom.known_cards[index] is card:
            kingdom.known_cards.pop(index)
            for stack in kingdom.stacks:
                stack.marks = [mark - 1 if mark > index else mark for mark in stack.marks]
            return
