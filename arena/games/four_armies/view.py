"""What a seat sees of 4 Armies."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from arena.engine.packed import PackedView, blank
from arena.engine.packing import Reader, Writer
from arena.games.four_armies import packing
from arena.games.four_armies.cards import Card
from arena.games.four_armies.fields import Army, Battle, Deck, Event, event_of
from arena.games.four_armies.table import DEFEND, Table, marked
from arena.games.four_armies.variant import Variant

MOST_REMEMBERED: Final = 1024


@final
class FourArmiesView(PackedView):
    __slots__ = ()

    @property
    def TABLE_FIELDS(self) -> tuple[str, ...]:
        return "phase", "round", "leader", "armies", "battle", "decks"

    @property
    def hand(self) -> tuple[Card, ...]:
        return tuple(self._own_table().armies[self._seat].hand)

    @property
    def phase(self) -> str:
        return self._own_table().phase

    @property
    def round(self) -> int:
        return self._own_table().round

    @property
    def leader(self) -> int | None:
        table = self._own_table()
        return table.leader if table.round else None

    @property
    def battle(self) -> Battle | None:
        table = self._own_table()
        if table.phase != DEFEND:
            return None
        battle, fields = blank(Battle)
        fields["attacker"] = table.seat_at(table.turn)
        fields["defender"] = self._to_move
        fields["card"] = table.attacking
        return battle

    @property
    def armies(self) -> tuple[Army, ...]:
        if not self._built:
            table = self._own_table()
            self._built = tuple([_army(table, seat) for seat in range(len(table.armies))])
        return self._built

    @property
    def decks(self) -> tuple[Deck, ...]:
        """Empty unless `hands` is "deck"."""
        seats = range(self._setup.players if self._variant().has_decks else 0)
        return tuple([_deck(self._own_table(), seat) for seat in seats])

    def full_health(self, card: Card) -> int:
        """`card.full_health`, but that Diamonds have no more than others where `powers` is "off"."""
        return self._variant().full_health(card)

    def health(self, card: Card) -> int:
        return self._own_table().health(card)

    def _variant(self) -> Variant:
        variant: Variant = self._setup.variant
        return variant

    def _own_table(self) -> Table:
        table: Table = self._table()
        return table

    def _event(self, packed: int) -> Event:
        return event_of(packed)

    def _write_table(self, writer: Writer) -> None:
        packing.write_table(writer, self._own_table())

    def _read_table(self, reader: Reader) -> Table:
        return packing.read_table(reader, self._setup.players)


def _army(table: Table, seat: int) -> Army:
    army = table.armies[seat]
    seen, fields = blank(Army)
    fields["suit"] = army.suit
    fields["health"], fields["living"] = _health_and_living(table, army.cards)
    fields["fought"] = tuple([card for card in table.fought if card.suit is army.suit])
    fields["hand_size"] = len(army.hand) + army.hidden
    fields["king_alive"] = not army.cards or table.health(army.cards[-1]) > 0
    return seen


def _deck(table: Table, seat: int) -> Deck:
    army = table.armies[seat]
    if not army.cards:
        return Deck(0, (), ())
    attacks_unseen = table.phase == DEFEND and table.attacking is None and seat == table.seat_at(table.turn)
    size = table.unspent(seat).size - army.hidden - (1 if attacks_unseen else 0)
    return Deck(size, tuple(table.used_by(seat)), tuple(marked(army.cards, table.known)))


_REMEMBERED: Final[dict[int, tuple[tuple[int, ...], tuple[Card, ...]]]] = {}


def _health_and_living(table: Table, cards: list[Card]) -> tuple[tuple[int, ...], tuple[Card, ...]]:
    """These stay the same for several decisions at a time, so they are remembered."""
    key: i64 = cards[-1].number if cards else 0
    for card in cards:
        key = key * 16 + table.health(card)
    known = _REMEMBERED.get(key)
    if known is None:
        if len(_REMEMBERED) == MOST_REMEMBERED:
            _REMEMBERED.clear()
        health = tuple(table.health(card) for card in cards)
        known = _REMEMBERED[key] = health, tuple([card for card in cards if table.health(card)])
    return known
