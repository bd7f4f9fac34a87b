"""Cards whose fields compiled rules can read directly, and lists of them."""

from typing import Any, TypeVar

from mypy_extensions import i64, mypyc_attr

from arena.engine.packing import Reader, Writer


@mypyc_attr(weakrefs=True)
class NumberedCard:
    """There is one object for each kind of card, so cards compare by identity."""

    __slots__ = ("__weakref__", "number")

    number: i64
    """Its place among its game's cards, from 0, which is also their order in a hand."""

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        """A compiled class has none of its own, and bots use `vars` to get at the fields."""
        return {name: getattr(self, name) for name in getattr(self, "__match_args__", ())}

    def __hash__(self) -> int:
        """Not the address, or a set of cards would have another order in every run."""
        return self.number


Card = TypeVar("Card", bound=NumberedCard)


def insert_sorted(cards: list[Card], card: Card) -> None:
    """Hands are kept sorted, so that their order tells nothing."""
    index: i64 = len(cards)
    cards.append(card)
    while index > 0 and cards[index - 1].number > card.number:
        cards[index] = cards[index - 1]
        index -= 1
    cards[index] = card


def remove(cards: list[Card], card: Card) -> None:
    """`cards.remove(card)`, without asking each card before it whether it is equal."""
    index: i64 = 0
    while cards[index] is not card:
        index += 1
    for later in range(index + 1, len(cards)):
        cards[later - 1] = cards[later]
    cards.pop()


def write_cards(writer: Writer, cards: list[Card]) -> None:
    writer.byte(len(cards))
    for card in cards:
        writer.byte(card.number)


def read_cards(reader: Reader, by_number: list[Card]) -> list[Card]:
    return [by_number[reader.byte()] for _ in range(reader.byte())]
