"""A view as rows of cards to draw."""

from collections.abc import Iterable

from arena.engine.board import Board, Row, Tile
from arena.games.reinforcements.cards import Card
from arena.games.reinforcements.view import ReinforcementsView


def board(view: ReinforcementsView) -> Board:
    piles = f"draw pile {view.draw_pile_size}, discard pile {len(view.discard_pile)}"
    remark = (
        "a truce: no card may attack" if view._variant().is_a_truce(view.turn) else "the lead card is on the right"
    )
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
    held = [f"{totem.title()} Totem" for totem in kingdom.totems] + ["shielded"] * kingdom.shielded
    if seat == view.seat and (actions := view.actions):
        held += ["Main action"] * actions.main + ["Barrage"] * actions.barrage
        held += ["Fortify"] * actions.fortify + ["Adapt"] * actions.adapt
    return [*rows, Row("has", text=", ".join(held))] if held else rows


def _tiles(cards: Iterable[Card | None]) -> list[Tile]:
    return [Tile(str(card), card.colour.value) if card else Tile(hidden=True) for card in cards]
