"""Converts a 4 Armies table, as one seat sees it, to and from the bytes that are sent to a bot."""

from mypy_extensions import i64

from arena.engine.cards import read_cards, write_cards
from arena.engine.packing import BinaryReader, BinaryWriter
from arena.games.four_armies.cards import CARDS
from arena.games.four_armies.table import PHASES, GameTable, MutableArmy, new_army


def write_table(writer: BinaryWriter, table: GameTable) -> None:
    for army in table.armies:
        write_cards(writer, army.cards[:1])  # The Ace stands for the suit.
        write_cards(writer, army.hand)
        writer.byte(army.hidden)
    writer.number_list(table.health_by_number)
    write_cards(writer, table.fought)
    write_cards(writer, table.choices)
    writer.sized_byte_list(table.fallen)
    writer.byte(PHASES.index(table.phase))
    writer.number(table.round)
    writer.byte(table.leader)
    writer.byte(table.turn)
    writer.flag(table.attacking is not None)
    if table.attacking is not None:
        writer.byte(table.attacking.number)
    writer.number(table.battles)
    writer.number(table.used)
    writer.number(table.known)


def read_table(reader: BinaryReader, players: i64) -> GameTable:
    armies = [_read_army(reader) for _ in range(players)]
    health = reader.number_list()
    fought, choices = read_cards(reader, CARDS), read_cards(reader, CARDS)
    table = GameTable(armies, health, fought, choices, fallen=reader.sized_byte_list())
    table.phase = PHASES[reader.byte()]
    table.round = reader.number()
    table.leader = reader.byte()
    table.turn = reader.byte()
    table.attacking = CARDS[reader.byte()] if reader.flag() else None
    table.battles = reader.number()
    table.used = reader.number()
    table.known = reader.number()
    return table


def _read_army(reader: BinaryReader) -> MutableArmy:
    ace = read_cards(reader, CARDS)
    army = new_army(ace[0].suit if ace else None)
    army.hand = read_cards(reader, CARDS)
    army.hidden = reader.byte()
    return army
