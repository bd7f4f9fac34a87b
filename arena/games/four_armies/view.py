"""What a seat sees of 4 Armies."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from typing import cast

from arena.engine import events
from arena.engine.interning import hash_of_fields
from arena.engine.view import View, one_hot
from arena.games.four_armies import codes
from arena.games.four_armies.cards import CARDS, SUITS, Card, Rank, Suit
from arena.games.four_armies.rules import FourArmies

# Each kind of event, in the order of its code, and how it is told.
TELLINGS = {
    "suit": "{seat} leads the army of {card.suit}.",
    "attack": "{seat} lays {card} against {opponent} with a showy snap.",
    "defend": "{seat} snaps down {card} in defence.",
    "heal": "{seat} tends {card} and rolls {roll}: it regains {amount} health.",
    "revive": "{seat} revives {card}.",
    "round": "Round {amount}: {seat} leads.",
    "roll": "{card} rolls {roll} and scores {amount}.",
    "clubs-roll": "Clubs roll {roll}, which adds {amount} damage.",
    "diamonds-roll": "Diamonds roll {roll}, which blocks {amount} damage.",
    "damage": "{card} takes {amount} damage.",
    "death": "{card} dies.",
    "spades-roll": "{seat} rolls {roll} to revive.",
}
KINDS = tuple(TELLINGS)


@dataclass(frozen=True)
class Event:
    kind: str
    seat: int
    card: Card | None
    opponent: int | None
    roll: int
    amount: int

    __hash__ = hash_of_fields

    def tell(self, names: tuple[str, ...] = ("Seat 0", "Seat 1", "Seat 2", "Seat 3")) -> str:
        seats = {"seat": names[self.seat], "opponent": names[self.opponent or 0]}
        return TELLINGS[self.kind].format_map(vars(self) | seats)

    __str__ = tell


@dataclass(frozen=True)
class Army:
    suit: Suit | None
    health: tuple[int, ...]
    """From the Ace to the King; empty until the suit is chosen."""
    living: tuple[Card, ...]
    fought: tuple[Card, ...]
    hand_size: int
    king_alive: bool

    __hash__ = hash_of_fields


@dataclass(frozen=True)
class Battle:
    attacker: int
    defender: int
    card: Card


class FourArmiesView(View):
    __slots__ = ()

    TABLE_FIELDS = ("phase", "round", "leader", "armies", "battle")

    @property
    def _state(self) -> FourArmies:
        return self._masked or self._known()  # type: ignore[return-value]

    @property
    def hand(self) -> tuple[Card, ...]:
        return tuple([CARDS[card] for card in self._state._hands[self._seat]])

    @property
    def phase(self) -> str:
        return codes.PHASE_NAMES[self._state._phase]

    @property
    def round(self) -> int:
        return self._state._rounds

    @property
    def leader(self) -> int | None:
        return self._state._leader if self.round else None

    @property
    def battle(self) -> Battle | None:
        state = self._state
        if state._phase != codes.DEFEND:
            return None
        return Battle(state._seat_at(state._turn), state._seat, CARDS[state._attacking])

    @property
    def armies(self) -> tuple[Army, ...]:
        if self._built is None:
            self._built = tuple([self._army(seat) for seat in range(self.players)])
        return cast("tuple[Army, ...]", self._built)

    def health(self, card: Card) -> int:
        return self._state._health.at(card._code)

    def _army(self, seat: int) -> Army:
        state = self._state
        suit = state._suits[seat]
        if suit == codes.NO_SUIT:
            return Army(None, (), (), (), 0, True)
        ace, end = suit * codes.ARMY_SIZE, (suit + 1) * codes.ARMY_SIZE
        health = tuple(state._health.part(ace, end).as_list())
        living = tuple(compress(CARDS[ace:end], health))
        fought = tuple([CARDS[card] for card in state._fought.as_list() if ace <= card < end])
        return Army(SUITS[suit], health, living, fought, len(state._hands[seat]), health[codes.KING] > 0)

    @staticmethod
    @lru_cache(maxsize=8192)
    def _event(packed: int) -> Event:
        kind, seat, card, opponent, roll, amount = events.unpack(packed)
        laid = None if card == events.NO_CARD else CARDS[card]
        return Event(KINDS[kind], seat, laid, None if opponent == events.NO_SEAT else opponent, roll, amount)

    def encode(self) -> list[float]:
        battle, held = self.battle, {card.rank for card in self.hand}
        numbers = one_hot(self._state._phase, len(codes.PHASE_NAMES)) + one_hot(self._seat, 4)
        numbers += [self.round / self.options["max_rounds"], float(self.options["damage"] == "margin")]
        numbers += [float(rank in held) for rank in Rank]
        numbers += one_hot(battle.card.rank - 1 if battle else None, codes.ARMY_SIZE)
        seats = [self._encode_army(seat) for seat in self._seats_from_own()]
        return numbers + [n for seat in seats for n in seat] + [0.0] * len(seats[0]) * (4 - self.players)

    def _encode_army(self, seat: int) -> list[float]:
        army, battle = self.armies[seat], self.battle
        fought = {card.rank for card in army.fought}
        return [
            *one_hot(SUITS.index(army.suit) if army.suit else None, 4),
            *(left / 11 for left in army.health or [0] * codes.ARMY_SIZE),
            *(float(rank in fought) for rank in Rank),
            army.hand_size / 3,
            float(seat == self.leader),
            float(battle is not None and seat == battle.attacker),
        ]
