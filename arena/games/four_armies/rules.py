"""The rules of 4 Armies, in the order of rules.md."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from mypy_extensions import i64

from arena.engine.events import NO_CARD, NO_SEAT, pack
from arena.engine.luck import new_luck
from arena.engine.numbers import Numbers, no_numbers, numbers
from arena.engine.packing import Reader, Writer
from arena.engine.state import State, insert_sorted
from arena.games.four_armies.codes import (
    ARMY_SIZE,
    ATTACK,
    CLUBS,
    CLUBS_ROLL,
    DAMAGE,
    DEATH,
    DEFEND,
    DIAMONDS,
    DIAMONDS_ROLL,
    DRAFT,
    HEAL,
    HEARTS,
    JACK,
    KING,
    NO_SUIT,
    OVER,
    QUEEN,
    REVIVE,
    ROLL,
    ROUND,
    SPADES,
    SPADES_ROLL,
    SUIT_NAMES,
    full_health,
    move_code,
    rank_of,
    suit_of,
    value_of,
)

if TYPE_CHECKING:
    from arena.engine.game import Setup

HAND_SIZE: Final = 3
FULL_HEALTH: Final = numbers([full_health(card) for card in range(4 * ARMY_SIZE)])

# The streams of luck. The first three have one for each seat.
DRAWS: Final = 0
ATTACK_DICE: Final = 4
DEFENCE_DICE: Final = 8
SUIT_DICE: Final = 12  # One for each suit.
SET_UP: Final = 16
STREAMS: Final = 17


class FourArmies(State):
    def __init__(self, setup: Setup, players: i64, moves: list[Any], margin: bool, max_rounds: i64) -> None:
        super().__init__(setup, players, moves)
        self._margin = margin
        self._max_rounds = max_rounds
        self._phase: i64 = DRAFT
        self._suits: list[int] = []
        self._health = no_numbers()  # By card.
        self._hands: list[list[int]] = []
        self._fought = no_numbers()
        self._pool = no_numbers()  # Room for `_draw` to work in.
        self._choices: list[int] = []  # The cards that may be healed or revived.
        self._leader: i64 = 0
        self._turn: i64 = 0  # How many seats after the leader the attacker, or the user of a power, sits.
        self._attacking: i64 = NO_CARD
        self._rounds: i64 = 0
        self._battles: i64 = 0

    @property
    def figures(self) -> dict[str, Any]:
        suits = [None if suit == NO_SUIT else SUIT_NAMES[suit] for suit in self._suits]
        return {"rounds": self._rounds, "battles": self._battles, "suits": suits}

    def _record(
        self, kind: i64, seat: i64, card: i64 = NO_CARD, other: i64 = NO_SEAT, roll: i64 = 0, amount: i64 = 0
    ) -> None:
        self._events.add(pack(kind, seat, card, other, roll, amount))

    def _list_moves(self, legal: Numbers) -> None:
        phase, hand = self._phase, self._hands[self._seat]
        if phase == ATTACK:
            for opponent in range(self._players):
                if opponent != self._seat and self._hands[opponent]:
                    for card in hand:
                        legal.add(move_code(ATTACK, card, opponent))
        elif phase == DRAFT:
            for suit in range(4):
                if suit not in self._suits:
                    legal.add(move_code(DRAFT, suit))
        elif phase != OVER:
            for card in hand if phase == DEFEND else self._choices:
                legal.add(move_code(phase, card))

    def _apply(self, code: i64) -> None:
        phase, card = self._phase, code & 63
        if phase == ATTACK:
            self._attack(card, code >> 6 & 3)
        elif phase == DEFEND:
            self._defend(card)
        elif phase == HEAL:
            self._heal(card)
        elif phase == REVIVE:
            self._revive(card)
        else:
            self._take_suit(card)

    # Set-up

    def _start(self, key: bytes) -> None:
        self._luck = new_luck(key, STREAMS)
        self._suits = [NO_SUIT] * self._players
        self._health = FULL_HEALTH.copy()
        self._hands = [[] for _ in range(self._players)]
        if self._setup.options["suits"] == "dealt":
            suits = numbers([HEARTS, SPADES, DIAMONDS, CLUBS])
            while self._phase == DRAFT:
                self._take_suit(self._luck.take(SET_UP, suits))
        self._settle()

    def _take_suit(self, suit: i64) -> None:
        self._suits[self._seat] = suit
        self._record(DRAFT, self._seat, suit * ARMY_SIZE + KING)
        if self._seat + 1 < self._players:
            self._seat += 1
        else:
            self._begin_round(self._luck.below(SET_UP, self._players))

    # A round

    def _begin_round(self, leader: i64) -> None:
        self._fought.size = 0
        self._choices.clear()
        if self._rounds == self._max_rounds:
            self._phase = OVER
            return
        self._rounds += 1
        self._leader = leader
        self._record(ROUND, leader, amount=self._rounds)
        for seat in range(self._players):
            self._draw(seat, HAND_SIZE)
        self._next_attack(0)

    def _draw(self, seat: i64, count: i64) -> None:
        first, living, hand = self._suits[seat] * ARMY_SIZE, self._pool, self._hands[seat]
        living.size = 0
        for card in range(first, first + ARMY_SIZE):
            if self._health.at(card) > 0 and not self._fought.has(card):
                living.add(card)
        hand.clear()
        while living.size and len(hand) < count:
            insert_sorted(hand, self._luck.take(DRAWS + seat, living))

    def _seat_at(self, turn: i64) -> i64:
        return (self._leader + turn) % self._players

    def _next_attack(self, first_turn: i64) -> None:
        armed = 0
        for hand in self._hands:
            armed += 1 if hand else 0
        for turn in range(first_turn, self._players):
            if armed > 1 and self._hands[self._seat_at(turn)]:
                self._phase, self._turn, self._seat = ATTACK, turn, self._seat_at(turn)
                return
        for hand in self._hands:
            hand.clear()
        self._next_power(0)

    # A battle

    def _lay(self, card: i64) -> None:
        self._hands[self._seat].remove(card)
        self._fought.add(card)

    def _attack(self, card: i64, opponent: i64) -> None:
        self._lay(card)
        self._record(ATTACK, self._seat, card, opponent)
        self._phase, self._seat, self._attacking = DEFEND, opponent, card

    def _defend(self, card: i64) -> None:
        attacker, defender, attacking = self._seat_at(self._turn), self._seat, self._attacking
        self._lay(card)
        self._record(DEFEND, defender, card, attacker)
        self._attacking = NO_CARD
        self._battles += 1

        clubs = suit_of(attacking) == CLUBS
        attack_roll = self._luck.die(ATTACK_DICE + attacker) + (1 if clubs else 0)
        defence_roll = self._luck.die(DEFENCE_DICE + defender)
        attack = (11 if rank_of(attacking) == JACK else value_of(attacking)) + attack_roll
        defence = (11 if rank_of(card) == QUEEN else value_of(card)) + defence_roll
        self._record(ROLL, attacker, attacking, defender, attack_roll, attack)
        self._record(ROLL, defender, card, attacker, defence_roll, defence)

        if attack > defence:
            damage = attack - defence if self._margin else attack_roll
            if clubs:
                damage += self._suit_roll(CLUBS_ROLL, attacker, attacking)
            if suit_of(card) == DIAMONDS:
                damage -= self._suit_roll(DIAMONDS_ROLL, defender, card)
            self._wound(defender, card, damage)
        else:
            self._wound(attacker, attacking, max(1, defence - attack) if self._margin else defence_roll)

        if len(self._fallen) == self._players - 1:
            self._phase = OVER
        else:
            self._next_attack(self._turn + 1)

    def _suit_roll(self, kind: i64, seat: i64, card: i64) -> i64:
        """1 for an even roll."""
        roll = self._luck.die(SUIT_DICE + suit_of(card))
        self._record(kind, seat, card, roll=roll, amount=1 - roll % 2)
        return 1 - roll % 2

    def _wound(self, seat: i64, card: i64, damage: i64) -> None:
        self._health.set(card, max(0, self._health.at(card) - damage))
        self._record(DAMAGE, seat, card, amount=damage)
        if self._health.at(card) == 0:
            self._record(DEATH, seat, card)
            if rank_of(card) == KING:
                self._fallen.append(seat)

    # Suit powers at the end of a round

    def _next_power(self, first_turn: i64) -> None:
        for turn in range(first_turn, self._players):
            seat = self._seat_at(turn)
            if self._suits[seat] == HEARTS:
                self._phase, self._choices = HEAL, self._wounded_hearts()
            elif self._suits[seat] == SPADES:
                self._phase, self._choices = REVIVE, self._revivable_spades(seat)
            else:
                continue
            if self._choices:
                self._turn, self._seat = turn, seat
                return
        self._begin_round(self._seat_at(1))

    def _wounded_hearts(self) -> list[int]:
        wounded: list[int] = []
        for card in self._fought.as_list():
            if suit_of(card) == HEARTS and 0 < self._health.at(card) < full_health(card):
                insert_sorted(wounded, card)
        return wounded

    def _heal(self, card: i64) -> None:
        self._choices.remove(card)
        roll = self._luck.die(SUIT_DICE + HEARTS)
        regained = 0
        if roll % 2 == 0:
            regained = min(self._luck.die(SUIT_DICE + HEARTS), full_health(card) - self._health.at(card))
            self._health.raise_by(card, regained)
        self._record(HEAL, self._seat, card, roll=roll, amount=regained)
        if regained or not self._choices:
            self._next_power(self._turn + 1)

    def _revivable_spades(self, seat: i64) -> list[int]:
        roll = self._luck.die(SUIT_DICE + SPADES)
        self._record(SPADES_ROLL, seat, roll=roll)
        ace = SPADES * ARMY_SIZE
        return [card for card in range(ace, ace + roll) if self._health.at(card) == 0]

    def _revive(self, card: i64) -> None:
        self._health.set(card, full_health(card))
        self._record(REVIVE, self._seat, card)
        self._next_power(self._turn + 1)

    # Copies, views and samples

    def _copy_table(self) -> State:
        twin = FourArmies(self._setup, self._players, self._moves, self._margin, self._max_rounds)
        twin._phase, twin._leader, twin._turn = self._phase, self._leader, self._turn
        twin._attacking, twin._rounds, twin._battles = self._attacking, self._rounds, self._battles
        twin._suits = self._suits.copy()
        twin._health = self._health.copy()
        twin._hands = [hand.copy() for hand in self._hands]
        twin._fought = self._fought.copy()
        twin._choices = self._choices.copy()
        return twin

    def _write_table(self, seat: i64, table: Writer) -> None:
        table.several([self._phase, self._leader, self._turn, self._attacking])
        table.number(self._rounds)
        table.number(self._battles)
        table.several(self._suits)
        for card in range(4 * ARMY_SIZE):
            table.byte(self._health.at(card))
        table.counted(self._fought.as_list())
        table.counted(self._choices)
        for holder, hand in enumerate(self._hands):
            table.counted(hand if holder == seat else [NO_CARD] * len(hand))

    def _read_table(self, reader: Reader) -> None:
        self._phase, self._leader, self._turn, self._attacking = reader.several(4)
        self._rounds = reader.number()
        self._battles = reader.number()
        self._suits = reader.several(self._players)
        self._health = numbers(reader.several(4 * ARMY_SIZE))
        self._fought = numbers(reader.counted())
        self._choices = reader.counted()
        self._hands = [reader.counted() for _ in range(self._players)]

    def _deal_unknown(self, seat: i64, key: bytes) -> None:
        self._luck = new_luck(key, STREAMS)
        for holder, hand in enumerate(self._hands):
            if holder != seat and hand:
                self._draw(holder, len(hand))
