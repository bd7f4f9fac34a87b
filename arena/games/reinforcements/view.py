"""What a seat sees of Reinforcements."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat
from typing import cast

from arena.engine import events
from arena.engine.interning import hash_of_fields
from arena.engine.view import View, one_hot
from arena.games.reinforcements import codes
from arena.games.reinforcements.cards import CARDS, COLOURS, TOTEMS, Card, Colour, Totem
from arena.games.reinforcements.kingdom import SHOWN, Pile
from arena.games.reinforcements.rules import Reinforcements
from arena.games.reinforcements.sampling import unseen_counts

# Each kind of event, in the order of its code, and how it is told.
TELLINGS = {
    "found": "{seat} founds stack {stack} with {card}.",
    "attack": "{seat} attacks {opponent}'s stack {stack} with {card} (power {amount}).",
    "defend": "{seat} adds {card} to stack {stack}.",
    "discard": "{seat} discards {card}.",
    "adapt": "{seat} swaps {card} into stack {stack}, position {amount}.",
    "reorder": "{seat} swaps {card} up to position {amount} of stack {stack}.",
    "red-totem": "{seat} uses the Red Totem: the next attack has double power.",
    "blue-totem": "{seat} uses the Blue Totem and is shielded.",
    "green-totem": "{seat} uses the Green Totem to take back {card}.",
    "union-totem": "{seat} uses the Union Totem on {opponent}'s stack {stack}.",
    "end": "{seat} ends the turn.",
    "turn": "Turn {amount}: {seat}.",
    "draw": "{seat} draws {card}.",
    "reshuffle": "The discard pile is shuffled into a new draw pile.",
    "meet": "It meets {card} (power {amount}).",
    "tie": 'A tie! {seat} and {opponent} yell "REINFORCEMENTS!!!"',
    "flip": "{seat} flips {card} (power {amount}).",
    "destroy": "{seat} loses {card}.",
    "hold": "{card} stops the attack.",
    "face-up": "{seat} turns stack {stack} face up.",
    "summon": "{seat} takes the {totem} Totem.",
    "out": "{seat}'s Kingdom has fallen.",
    "take": "{seat} takes {card} into the hand.",
    "show": "Position {amount} holds {card}.",
    "mage-attack": "{seat} sends {card} (power {amount}) against each of {opponent}'s stacks.",
}
KINDS = tuple(TELLINGS)


@dataclass(frozen=True)
class Event:
    kind: str
    seat: int
    card: Card | None
    opponent: int | None
    stack: int | None
    amount: int
    totem: Totem | None

    __hash__ = hash_of_fields

    def tell(self, names: tuple[str, ...] = ("Seat 0", "Seat 1", "Seat 2", "Seat 3")) -> str:
        words = {
            "seat": names[self.seat],
            "opponent": names[self.opponent or 0],
            "card": self.card or "a card",
        }
        return TELLINGS[self.kind].format_map(vars(self) | words)

    __str__ = tell


@dataclass(frozen=True)
class Stack:
    colour: Colour | None
    cards: tuple[Card | None, ...]
    """From the Foundation to the lead card; None where hidden."""
    face_up: bool
    turned_up: tuple[bool, ...]
    """For each card, whether everyone has seen it."""

    __hash__ = hash_of_fields


@dataclass(frozen=True)
class Kingdom:
    stacks: tuple[Stack, ...]
    hand_size: int
    known_cards: tuple[Card, ...]
    """Seen to enter the hand and not seen since: still there, or laid face down."""
    totems: tuple[Totem, ...]
    shielded: bool
    is_out: bool


@dataclass(frozen=True)
class Actions:
    """What is left of this turn."""

    main: bool
    barrage: int
    fortify: int
    adapt: int
    discarding: bool
    doubled: bool


@lru_cache(maxsize=4096)
def _stack(colour: int, face_up: bool, cards: tuple[int, ...], marks: tuple[int, ...]) -> Stack:
    return Stack(
        None if colour == codes.NO_COLOUR else COLOURS[colour],
        tuple([None if card == events.NO_CARD else CARDS[card] for card in cards]),
        face_up,
        tuple([mark == SHOWN for mark in marks]),
    )


class ReinforcementsView(View):
    __slots__ = ()

    TABLE_FIELDS = ("phase", "turn", "kingdoms", "actions", "discard_pile", "draw_pile_size")

    @property
    def _state(self) -> Reinforcements:
        return self._masked or self._known()  # type: ignore[return-value]

    @property
    def hand(self) -> tuple[Card, ...]:
        return tuple([CARDS[card] for card in self._state._realms[self._seat].hand])

    @property
    def phase(self) -> str:
        return codes.PHASE_NAMES[self._state._phase]

    @property
    def turn(self) -> int:
        return self._state._turns

    @property
    def discard_pile(self) -> tuple[Card, ...]:
        return tuple([CARDS[card] for card in self._state._discard_pile])

    @property
    def draw_pile_size(self) -> int:
        return self._state._draw_pile.size

    @property
    def actions(self) -> Actions | None:
        """None outside this seat's turn."""
        state = self._state
        if state._phase != codes.PLAYING or state._seat != self._seat:
            return None
        barrage, fortify, adapt = state._actions.as_list()
        return Actions(state._main, barrage, fortify, adapt, state._discarding, state._doubled)

    @property
    def kingdoms(self) -> tuple[Kingdom, ...]:
        if self._built is None:
            self._built = tuple([self._kingdom(seat) for seat in range(self.players)])
        return cast("tuple[Kingdom, ...]", self._built)

    @property
    def unseen(self) -> tuple[Card, ...]:
        """Every card that is in the draw pile, in an opponent's hand or hidden in an opponent's stack."""
        counts = unseen_counts(self._state._realms, self._state._discard_pile).as_list()
        return tuple(chain.from_iterable(map(repeat, CARDS, counts)))

    def power(self, card: Card) -> int:
        """The card's power as the discard pile stands."""
        return codes.power_of(card._code, self._state._discard_pile)

    def _kingdom(self, seat: int) -> Kingdom:
        state = self._state
        realm = state._realms[seat]
        return Kingdom(
            tuple(
                [_stack(pile.colour, pile.face_up, tuple(pile.cards), tuple(pile.marks)) for pile in realm.stacks]
            ),
            len(realm.hand),
            tuple([CARDS[card] for card in realm.clues]),
            tuple([TOTEMS[totem] for totem, holder in enumerate(state._holders.as_list()) if holder == seat]),
            realm.shielded,
            seat in state._fallen,
        )

    @staticmethod
    @lru_cache(maxsize=8192)
    def _event(packed: int) -> Event:
        kind, seat, card, opponent, stack, amount = events.unpack(packed)
        return Event(
            KINDS[kind],
            seat,
            None if card == events.NO_CARD else CARDS[card],
            None if opponent == events.NO_SEAT else opponent,
            stack - 1 if stack else None,
            0 if kind == codes.SUMMON else amount,
            TOTEMS[amount] if kind == codes.SUMMON else None,
        )

    def encode(self) -> list[float]:
        state, actions = self._state, self.actions or Actions(False, 0, 0, 0, False, False)
        numbers = one_hot(state._phase, len(codes.PHASE_NAMES)) + one_hot(self._seat, 4)
        numbers += [self.turn / self.options["max_turns"], self.draw_pile_size / len(codes.DECK)]
        numbers += [float(actions.main), float(actions.discarding), float(actions.doubled)]
        numbers += [left / codes.MOST_STACKS for left in (actions.barrage, actions.fortify, actions.adapt)]
        numbers += _shares(state._realms[self._seat].hand) + _shares(state._discard_pile)
        seats = [self._encode_kingdom(seat) for seat in self._seats_from_own()]
        return numbers + [n for seat in seats for n in seat] + [0.0] * len(seats[0]) * (4 - self.players)

    def _encode_kingdom(self, seat: int) -> list[float]:
        realm = self._state._realms[seat]
        numbers = [min(len(realm.hand) / 10, 1.0), float(realm.shielded), *_shares(realm.clues)]
        numbers += [float(holder == seat) for holder in self._state._holders.as_list()]
        absent = Pile(codes.NO_COLOUR, [], [], False, False)
        for pile in [*realm.stacks, *[absent] * codes.MOST_STACKS][: codes.MOST_STACKS]:
            numbers += [*one_hot(pile.colour, 3), float(pile.face_up)]
            faces = [codes.FACES if card == events.NO_CARD else codes.face_of(card) for card in pile.cards]
            for face in [*reversed(faces), None, None, None, None][:4]:
                numbers += one_hot(face, codes.FACES + 1)
        return numbers


def _shares(cards: list[int]) -> list[float]:
    return [cards.count(card) / copies for card, copies in enumerate(codes.COPIES)]
