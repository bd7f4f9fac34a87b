"""Turns a view of Reinforcements into the rows of cards that the terminal and the site draw."""

from collections.abc import Iterable

from arena.engine.board import Board, Row, Tile
from arena.games.reinforcements.cards import Card, Face
from arena.games.reinforcements.view import ReinforcementsView

SHORT_FACES = {Face.ASSASSIN: "As", Face.MAGE: "Ma", Face.PEASANTS: "Pe"}


def board(view: ReinforcementsView) -> Board:
    piles = f"draw pile {view.draw_pile_size}, discard pile {len(view.discard_pile)}"
    remark = "a truce: no card may attack" if view._variant().is_truce(view.turn) else "lead cards on the right"
    return Board([_rows(view, seat) for seat in range(view.players)], f"{piles}; {remark}")


def _rows(view: ReinforcementsView, seat: int) -> list[Row]:
    kingdom = view.kingdoms[seat]
    if kingdom.is_out:
        return [Row("", text="fallen")]
    rows = [
        Row(f"stack {number}  {'up  ' if stack.face_up else 'down'}", _tiles(stack.cards))
        for number, stack in enumerate(kingdom.stacks)
    ]
    rows.append(Row("hand", _tiles(view.hand if seat == view.seat else [None] * kingdom.hand_size)))
    held = [f"{totem.title()} Totem" for totem in kingdom.totems]
    if kingdom.shielded:
        held.append("shielded")
    if seat == view.seat and (actions := view.actions):
        if actions.main:
            held.append("Main action")
        held += ["Barrage"] * actions.barrage + ["Fortify"] * actions.fortify + ["Adapt"] * actions.adapt
    return [*rows, Row("has", text=", ".join(held))] if held else rows


def _tiles(cards: Iterable[Card | None]) -> list[Tile]:
    return [_tile(card) if card else Tile(hidden=True) for card in cards]


def _tile(card: Card) -> Tile:
    """Return the card's tile. The colour's initial serves as the suit, for readers who cannot see colours."""
    colour = card.colour.value
    return Tile(str(card), colour, rank=SHORT_FACES.get(card.face, card.face.value), suit=colour[0].upper())
