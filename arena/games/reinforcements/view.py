"""What a seat sees of Reinforcements."""

from __future__ import annotations

from typing import final

from arena.engine.packed import PackedView, blank
from arena.engine.packing import Reader, Writer
from arena.games.reinforcements import packing
from arena.games.reinforcements.cards import CARDS, Card
from arena.games.reinforcements.fields import Actions, Event, Kingdom, Stack, actions_of, event_of
from arena.games.reinforcements.seen import SeenTable
from arena.games.reinforcements.table import TURN
from arena.games.reinforcements.variant import Variant

__all__ = ["ReinforcementsView", "Stack"]  # Pickles of the first release look for Stack here.


@final
class ReinforcementsView(PackedView):
    __slots__ = ()

    @property
    def TABLE_FIELDS(self) -> tuple[str, ...]:
        return "phase", "turn", "kingdoms", "actions", "discard_pile", "draw_pile_size", "unseen"

    @property
    def hand(self) -> tuple[Card, ...]:
        return tuple(self._own_table().hand)

    @property
    def phase(self) -> str:
        return self._own_table().public.phase

    @property
    def turn(self) -> int:
        return self._own_table().public.turn

    @property
    def discard_pile(self) -> tuple[Card, ...]:
        return tuple(self._own_table().public.discard_pile)

    @property
    def draw_pile_size(self) -> int:
        return self._own_table().pile_size

    @property
    def actions(self) -> Actions | None:
        """None outside this seat's turn."""
        if not self._has_the_turn():
            return None
        left = self._own_table().public.actions
        return actions_of(left.main, left.barrage, left.fortify, left.adapt, left.discarding, left.doubled)

    @property
    def kingdoms(self) -> tuple[Kingdom, ...]:
        if not self._built:
            table = self._own_table()
            self._built = tuple([_kingdom(table, seat) for seat in range(len(table.kingdoms))])
        return self._built

    @property
    def unseen(self) -> tuple[Card, ...]:
        """Every card that is in the draw pile, in an opponent's hand or hidden in an opponent's stack."""
        counts = self._own_table().unseen(self._variant().copies)
        return tuple([card for card in CARDS for _ in range(counts.at(card.number))])

    def power(self, card: Card) -> int:
        """The card's power as the discard pile stands."""
        return self._own_table().public.power(card)

    def _has_the_turn(self) -> bool:
        return self._to_move == self._seat and self._own_table().public.phase == TURN

    def _variant(self) -> Variant:
        variant: Variant = self._setup.variant
        return variant

    def _own_table(self) -> SeenTable:
        table: SeenTable = self._table()
        return table

    def _event(self, packed: int) -> Event:
        return event_of(packed)

    def _write_table(self, writer: Writer) -> None:
        packing.write_table(writer, self._own_table())

    def _read_table(self, reader: Reader) -> SeenTable:
        return packing.read_table(reader, self._setup.players)


def _kingdom(table: SeenTable, seat: int) -> Kingdom:
    kingdom = table.kingdoms[seat]
    seen, fields = blank(Kingdom)
    fields["stacks"] = tuple(stack.in_a_view for stack in kingdom.stacks)
    fields["hand_size"] = kingdom.hand_size
    fields["known_cards"] = tuple(kingdom.known_cards)
    fields["totems"] = tuple(table.public.totems_of(seat)) if table.public.holders.has(seat) else ()
    fields["shielded"] = kingdom.shielded
    fields["is_out"] = not kingdom.stacks and seat in table.public.fallen
    return seen
