"""Turns a view of 4 Armies into the rows of cards that the terminal and the site draw."""

from collections.abc import Iterable
from functools import cache

from arena.engine.board import Board, Row, Tile
from arena.games.four_armies.cards import ARMIES, Card, Suit
from arena.games.four_armies.moves_in_words import card_name
from arena.games.four_armies.view import FourArmiesView
from arena.wording import count

ARMY_ROW = 0
SUIT_SYMBOLS = {Suit.HEARTS: "♥", Suit.SPADES: "♠", Suit.DIAMONDS: "♦", Suit.CLUBS: "♣"}


def board(view: FourArmiesView) -> Board:
    return Board([_rows(view, seat) for seat in range(view.players)])


def _rows(view: FourArmiesView, seat: int) -> list[Row]:
    army = view.armies[seat]
    if army.suit is None:
        return [Row("", text="no suit yet")]
    cards = [_with_health(card, view) for card in ARMIES[army.suit]]
    hand = _tiles(view.hand) if seat == view.seat else [Tile(hidden=True)] * army.hand_size
    rows = [Row("army", cards, badge_label="health"), Row("hand", hand)]
    if (battle := view.battle) and battle.attacker == seat:
        is_blind = view.options["defence"] == "blind"
        rows.append(Row("laid", _tiles([battle.card]), "face down" if is_blind else "", plain_label="played"))
    if decks := view.decks:
        deck = decks[seat]
        rows += [Row("used", _tiles(deck.used)), Row("deck", text=count(deck.size, "card"))]
    if not army.king_alive:
        rows.append(Row("", text="The King has fallen."))
    return rows


def _tiles(cards: Iterable[Card | None]) -> list[Tile]:
    return list(map(tile, cards))


@cache
def tile(card: Card | None, badge: str = "", badge_colour: str = "", faded: bool = False) -> Tile:
    if not card:
        return Tile(hidden=True)
    face, colour = str(card), "red" if card.suit in (Suit.HEARTS, Suit.DIAMONDS) else ""
    rank, suit = face[:-1], SUIT_SYMBOLS[card.suit]
    return Tile(face, colour, badge, badge_colour, rank=rank, suit=suit, faded=faded, name=card_name(card))


def _with_health(card: Card, view: FourArmiesView) -> Tile:
    if not (health := view.health(card)):
        return tile(card, "-", "grey", faded=True)
    return tile(card, str(health), "yellow" if health < view.full_health(card) else "green")
