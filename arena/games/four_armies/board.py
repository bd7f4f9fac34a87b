"""Turns a view of 4 Armies into the rows of cards that the terminal and the site draw."""

from collections.abc import Iterable

from arena.engine.board import Board, Row, Tile
from arena.games.four_armies.cards import ARMIES, Card, Suit
from arena.games.four_armies.view import FourArmiesView

SUIT_SYMBOLS = {Suit.HEARTS: "♥", Suit.SPADES: "♠", Suit.DIAMONDS: "♦", Suit.CLUBS: "♣"}


def board(view: FourArmiesView) -> Board:
    return Board([_rows(view, seat) for seat in range(view.players)])


def _rows(view: FourArmiesView, seat: int) -> list[Row]:
    army = view.armies[seat]
    if army.suit is None:
        return [Row("", text="no suit yet")]
    cards = [_with_health(card, view) for card in ARMIES[army.suit]]
    hand = _tiles(view.hand) if seat == view.seat else [Tile(hidden=True)] * army.hand_size
    remarks = [] if hand else ["-"]
    if not army.king_alive:
        remarks.append("(the King has fallen)")
    rows = [Row("army", cards, badge_label="health"), Row("hand", hand, "   ".join(remarks))]
    if (battle := view.battle) and battle.attacker == seat:
        is_blind = view.options["defence"] == "blind"
        rows.append(Row("laid", _tiles([battle.card]), "face down" if is_blind else ""))
    if decks := view.decks:
        deck = decks[seat]
        placeholder = "" if deck.used else "-   "
        rows.append(Row("used", _tiles(deck.used), f"{placeholder}(and {deck.size} in the deck)"))
    return rows


def _tiles(cards: Iterable[Card | None]) -> list[Tile]:
    return [_tile(card) if card else Tile(hidden=True) for card in cards]


def _tile(card: Card, badge: str = "", badge_colour: str = "", faded: bool = False) -> Tile:
    face, colour = str(card), "red" if card.suit in (Suit.HEARTS, Suit.DIAMONDS) else ""
    return Tile(face, colour, badge, badge_colour, rank=face[:-1], suit=SUIT_SYMBOLS[card.suit], faded=faded)


def _with_health(card: Card, view: FourArmiesView) -> Tile:
    if not (health := view.health(card)):
        return _tile(card, "-", "grey", faded=True)
    return _tile(card, str(health), "yellow" if health < view.full_health(card) else "green")
