"""Turns a view of Reinforcements into the rows of cards that the terminal and the site draw."""

from collections.abc import Iterable
from functools import cache

from arena.engine.board import Board, Row, Tile
from arena.games.reinforcements.cards import Card
from arena.games.reinforcements.fields import Actions, Stack
from arena.games.reinforcements.moves_in_words import card_name
from arena.games.reinforcements.view import ReinforcementsView
from arena.wording import count

ORDINALS = ("1st", "2nd", "3rd", "4th", "5th")


def board(view: ReinforcementsView) -> Board:
    piles = f"draw pile {view.draw_pile_size}, discard pile {len(view.discard_pile)}"
    truce = "; a truce: no card may attack" if view._variant().is_truce(view.turn) else ""
    seats, out = range(view.players), [seat for seat, kingdom in enumerate(view.kingdoms) if kingdom.is_out]
    return Board([_rows(view, seat) for seat in seats], piles + truce, out)


def _rows(view: ReinforcementsView, seat: int) -> list[Row]:
    """The stacks come first, so that a stack's number is also the index of its row."""
    kingdom = view.kingdoms[seat]
    if kingdom.is_out:
        return [Row("", text="fallen")]
    rows = [_stack_row(number, stack) for number, stack in enumerate(kingdom.stacks)]
    rows.append(Row("hand", _tiles(view.hand if seat == view.seat else [None] * kingdom.hand_size)))
    held = [f"{totem.title()} Totem" for totem in kingdom.totems]
    if kingdom.shielded:
        held.append("a shield")
    if held:
        rows.append(Row("holds", text=", ".join(held)))
    if seat == view.seat and view.actions and (left := _actions_text(view.actions)):
        rows.append(Row("moves left", text=left))
    return rows


def _stack_row(number: int, stack: Stack) -> Row:
    label = f"stack {number}  {'up  ' if stack.face_up else 'down'}"
    pile = "face up" if stack.face_up else "face down"
    return Row(label, _tiles(stack.cards), plain_label=f"{ORDINALS[number]} stack", pile=pile)


def _actions_text(actions: Actions) -> str:
    extras = {"red attack": actions.barrage, "blue defence": actions.fortify, "green swap": actions.adapt}
    parts = [count(number, kind) for kind, number in extras.items() if number]
    return ", ".join(["1 of any kind", *parts] if actions.main else parts)


def _tiles(cards: Iterable[Card | None]) -> list[Tile]:
    return list(map(tile, cards))


@cache
def tile(card: Card | None) -> Tile:
    """Return the card's tile. The colour's initial serves as the suit, for readers who cannot see colours."""
    if not card:
        return Tile(hidden=True)
    colour = card.colour.value
    return Tile(str(card), colour, rank=card.face.title(), suit=colour[0].upper(), name=card_name(card))
