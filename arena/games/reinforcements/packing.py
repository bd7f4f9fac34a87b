"""Converts a Reinforcements table, as one seat sees it, to and from the bytes that are sent to a bot."""

from mypy_extensions import i64

from arena.engine.cards import read_cards, write_cards
from arena.engine.numbers import EMPTY_INT_LIST
from arena.engine.packing import BinaryReader, BinaryWriter
from arena.games.reinforcements.cards import CARDS
from arena.games.reinforcements.seen import SeenKingdom, SeenTable, stack_from_key
from arena.games.reinforcements.table import PHASES, GameTable, MutableActions


def write_table(writer: BinaryWriter, seen: SeenTable) -> None:
    _write_public(writer, seen.public)
    write_cards(writer, seen.hand)
    for kingdom in seen.kingdoms:
        _write_kingdom(writer, kingdom)
    writer.byte(seen.pile_size)
    writer.flag(seen.pile_bounds is not None)
    if seen.pile_bounds is not None:
        writer.number_list(seen.pile_bounds)


def read_table(reader: BinaryReader, players: i64) -> SeenTable:
    public, hand = _read_public(reader), read_cards(reader, CARDS)
    kingdoms = [_read_kingdom(reader) for _ in range(players)]
    pile_size = reader.byte()
    return SeenTable(public, hand, kingdoms, pile_size, reader.number_list() if reader.flag() else None)


def _write_public(writer: BinaryWriter, table: GameTable) -> None:
    _write_actions(writer, table.actions)
    write_cards(writer, table.discard_pile)
    writer.number_list(table.totem_holders)
    writer.sized_byte_list(table.fallen)
    writer.byte(PHASES.index(table.phase))
    writer.number(table.turn)
    writer.number(table.attacks)
    writer.number(table.ties)
    writer.number(table.reveals)
    writer.number(table.summons)


def _read_public(reader: BinaryReader) -> GameTable:
    actions, discard_pile = _read_actions(reader), read_cards(reader, CARDS)
    table = GameTable([], actions, EMPTY_INT_LIST, discard_pile, reader.number_list(), reader.sized_byte_list())
    table.phase = PHASES[reader.byte()]
    table.turn, table.attacks, table.ties = reader.number(), reader.number(), reader.number()
    table.reveals, table.summons = reader.number(), reader.number()
    return table


def _write_actions(writer: BinaryWriter, actions: MutableActions) -> None:
    writer.flag(actions.main)
    writer.byte(actions.barrage)
    writer.byte(actions.fortify)
    writer.byte(actions.adapt)
    writer.flag(actions.discarding)
    writer.flag(actions.doubled)
    writer.flag(actions.ambiguous)


def _read_actions(reader: BinaryReader) -> MutableActions:
    actions = MutableActions(reader.flag(), reader.byte(), reader.byte(), reader.byte())
    actions.discarding, actions.doubled, actions.ambiguous = reader.flag(), reader.flag(), reader.flag()
    return actions


def _write_kingdom(writer: BinaryWriter, kingdom: SeenKingdom) -> None:
    writer.byte(len(kingdom.stacks))
    for stack in kingdom.stacks:
        writer.number(stack.key)
    writer.byte(kingdom.hand_size)
    write_cards(writer, kingdom.known_cards)
    writer.flag(kingdom.shielded)


def _read_kingdom(reader: BinaryReader) -> SeenKingdom:
    stacks = [stack_from_key(reader.number()) for _ in range(reader.byte())]
    return SeenKingdom(stacks, reader.byte(), read_cards(reader, CARDS), reader.flag())
