"""A view as rows of cards to draw."""

from arena.engine.board import Board, Row, Tile
from arena.games.four_armies.cards import ARMIES, Card, Suit
from arena.games.four_armies.view import FourArmiesView


def board(view: FourArmiesView) -> Board:
    return Board([_rows(view, seat) for seat in range(view.players)])


def _rows(view: FourArmiesView, seat: int) -> list[Row]:
    army = view.armies[seat]
    if army.suit is None:
        return [Row("", text="no suit yet")]
    cards = [_with_health(card, view.health(card)) for card in ARMIES[army.suit]]
    if seat == view.seat:
        hand = [Tile(str(card), _colour(card)) for card in view.hand]
    else:
        hand = [Tile(hidden=True)] * army.hand_size
    remarks = ([] if hand else ["-"]) + ([] if army.king_alive else ["(the King has fallen)"])
    return [Row("card", cards, badge_label="health"), Row("hand", hand, "   ".join(remarks))]


def _colour(card: Card) -> str:
    return "red" if card.suit in (Suit.HEARTS, Suit.DIAMONDS) else ""


def _with_health(card: Card, health: int) -> Tile:
    if not health:
        return Tile(str(card), _colour(card), "-", "grey")
    return Tile(str(card), _colour(card), str(health), "yellow" if health < card.full_health else "green")
