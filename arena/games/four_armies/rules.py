"""The rules of 4 Armies, in the order of rules.md.

`record` adds an event to the history, and changes nothing in the game. `i64` is a whole number.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from mypy_extensions import i64

from arena.engine.cards import insert_sorted, remove
from arena.engine.history import NO_SEAT, History, pack
from arena.engine.luck import Luck
from arena.engine.numbers import Numbers, no_numbers
from arena.engine.packed import PackedState, survival_scores
from arena.engine.setup import Setup
from arena.games.four_armies import codes, events
from arena.games.four_armies.cards import CARDS, SUITS, Card, Rank, Suit
from arena.games.four_armies.moves import Attack, Defend, Heal, Revive
from arena.games.four_armies.table import ATTACK, DEFEND, DRAFT, HEAL, NO_TABLE, OVER, REVIVE, army_of, new_table

HAND_SIZE: Final = 3

# Each use of chance has a stream of luck to itself, so that a deal stays alike when the moves differ.
# The first three have one for each seat: DRAWS + seat, and so on.
DRAWS: Final = 0
ATTACK_DICE: Final = 4
DEFENCE_DICE: Final = 8
HEARTS_DICE: Final = 12
SPADES_DICE: Final = 13
DIAMONDS_DICE: Final = 14
CLUBS_DICE: Final = 15
SET_UP: Final = 16
STREAMS: Final = 17


class Rules(PackedState):
    """`self.seat` is the player who must decide."""

    def __init__(self, setup: Setup, luck: Luck) -> None:
        super().__init__(setup, luck)
        self.table = NO_TABLE
        self.damage_is_margin: bool = setup.options["damage"] == "margin"
        self.max_rounds: i64 = setup.options["max_rounds"]

    # Set-up

    def start(self) -> None:
        self.table, self.history = new_table(self.players), History(no_numbers())
        if self.options["suits"] == "dealt":
            suits = SUITS.copy()
            while self.table.phase == DRAFT:
                self.choose_suit(self.luck.take_from(suits, SET_UP))

    def choose_suit(self, suit: Suit) -> None:
        self.table.armies[self.seat] = army = army_of(suit)
        king = army.cards[-1]
        self.record(events.SUIT, self.seat, king)
        if self.seat + 1 < self.players:
            self.seat += 1
        else:
            self.begin_round(leader=self.luck.below(self.players, SET_UP))

    # A round

    def begin_round(self, leader: i64) -> None:
        table = self.table
        table.fought.clear()
        table.choices.clear()
        if table.round == self.max_rounds:
            table.phase = OVER
            return
        table.round += 1
        table.leader = leader
        self.record(events.ROUND, leader, amount=table.round)
        for seat in range(self.players):
            self.draw(seat, HAND_SIZE)
        self.next_attack(first_turn=0)

    def draw(self, seat: i64, count: i64) -> None:
        hand, unspent = self.table.armies[seat].hand, self.table.unspent(seat)
        while unspent.size and len(hand) < count:
            card_number = self.luck.take(unspent, DRAWS + seat)
            insert_sorted(hand, CARDS[card_number])
            if self.unseen is not None:
                self.record_unseen(pack(events.DRAW, seat, CARDS[card_number], NO_SEAT, 0, 0))

    def next_attack(self, first_turn: i64) -> None:
        table = self.table
        players_with_cards: i64 = 0
        for army in table.armies:
            players_with_cards += 1 if army.hand else 0
        an_opponent_holds_a_card = players_with_cards > 1
        for turn in range(first_turn, self.players):
            seat = table.seat_at(turn)
            if table.armies[seat].hand and an_opponent_holds_a_card:
                table.phase, table.turn, self.seat = ATTACK, turn, seat
                return
        for army in table.armies:
            army.hand.clear()
        self.next_power(first_turn=0)

    def next_power(self, first_turn: i64) -> None:
        table = self.table
        for turn in range(first_turn, self.players):
            seat = table.seat_at(turn)
            if table.armies[seat].suit is Suit.HEARTS:
                self.offer_healing()
            elif table.armies[seat].suit is Suit.SPADES:
                self.offer_revival(seat)
            else:
                continue
            if table.choices:
                table.turn, self.seat = turn, seat
                return
        self.begin_round(leader=table.seat_at(1))

    # A battle

    def attack(self, move: Attack) -> None:
        card, opponent = move.card, move.opponent
        self.lay(card)
        self.record(events.ATTACK, self.seat, card, opponent=opponent)
        self.table.phase, self.table.attacking, self.seat = DEFEND, card, opponent

    def defend(self, move: Defend) -> None:
        table, card = self.table, move.card
        attacker, attacking = table.seat_at(table.turn), table.attacking
        assert attacking is not None
        self.lay(card)
        self.record(events.DEFEND, self.seat, card, opponent=attacker)
        self.fight(attacker, attacking, self.seat, card)
        table.attacking = None
        table.battles += 1
        if len(table.fallen) == self.players - 1:
            table.phase = OVER
        else:
            self.next_attack(table.turn + 1)

    def lay(self, card: Card) -> None:
        remove(self.table.armies[self.seat].hand, card)
        self.table.fought.append(card)

    def fight(self, attacker: i64, attacking: Card, defender: i64, defending: Card) -> None:
        attack_roll = self.luck.die(ATTACK_DICE + attacker) + (1 if attacking.suit is Suit.CLUBS else 0)
        defence_roll = self.luck.die(DEFENCE_DICE + defender)
        attack = attack_roll + (11 if attacking.rank is Rank.JACK else attacking.value)
        defence = defence_roll + (11 if defending.rank is Rank.QUEEN else defending.value)
        self.record(events.ROLL, attacker, attacking, opponent=defender, roll=attack_roll, amount=attack)
        self.record(events.ROLL, defender, defending, opponent=attacker, roll=defence_roll, amount=defence)

        if defence >= attack:
            self.hurt(attacker, attacking, max(1, defence - attack) if self.damage_is_margin else defence_roll)
            return
        damage = attack - defence if self.damage_is_margin else attack_roll
        if attacking.suit is Suit.CLUBS and self.rolls_even(events.CLUBS_ROLL, CLUBS_DICE, attacker, attacking):
            damage += 1
        if defending.suit is Suit.DIAMONDS and self.rolls_even(
            events.DIAMONDS_ROLL, DIAMONDS_DICE, defender, defending
        ):
            damage -= 1
        self.hurt(defender, defending, damage)

    def rolls_even(self, event: i64, dice: i64, seat: i64, card: Card) -> bool:
        roll = self.luck.die(dice)
        is_even = roll % 2 == 0
        self.record(event, seat, card, roll=roll, amount=1 if is_even else 0)
        return is_even

    def hurt(self, seat: i64, card: Card, damage: i64) -> None:
        table = self.table
        health = table.health(card)
        table.set_health(card, health - min(damage, health))
        self.record(events.DAMAGE, seat, card, amount=damage)
        if table.health(card) == 0:
            self.record(events.DEATH, seat, card)
            if card.rank is Rank.KING:
                table.fallen.append(seat)

    # Powers

    def offer_healing(self) -> None:
        table = self.table
        table.phase = HEAL
        table.choices.clear()
        for card in table.fought:
            if card.suit is Suit.HEARTS and 0 < table.health(card) < card.full_health:
                insert_sorted(table.choices, card)

    def heal(self, move: Heal) -> None:
        table, card = self.table, move.card
        remove(table.choices, card)
        roll = self.luck.die(HEARTS_DICE)
        second_roll = self.luck.die(HEARTS_DICE) if roll % 2 == 0 else 0
        regained = min(second_roll, card.full_health - table.health(card))
        table.set_health(card, table.health(card) + regained)
        self.record(events.HEAL, self.seat, card, roll=roll, amount=regained)
        if second_roll:
            self.record_unseen(pack(events.HEALING_ROLL, self.seat, card, NO_SEAT, second_roll, 0))
        if regained or not table.choices:
            self.next_power(table.turn + 1)

    def offer_revival(self, seat: i64) -> None:
        table, roll = self.table, self.luck.die(SPADES_DICE)
        self.record(events.SPADES_ROLL, seat, roll=roll)
        table.phase = REVIVE
        table.choices.clear()
        for card in table.armies[seat].cards:
            if card.value > roll:  # The cards go up from the Ace, so a die reaches no further than the 6.
                break
            if table.health(card) == 0:
                table.choices.append(card)

    def revive(self, move: Revive) -> None:
        card = move.card
        self.table.set_health(card, card.full_health)
        self.record(events.REVIVE, self.seat, card)
        self.next_power(self.table.turn + 1)

    # The end

    def scores(self) -> Sequence[float]:
        return survival_scores(self.table.fallen, self.players)

    @property
    def figures(self) -> dict[str, Any]:
        suits = [None if army.suit is None else army.suit.value for army in self.table.armies]
        return {"rounds": self.table.round, "battles": self.table.battles, "suits": suits}

    # The moves of each phase

    def list_codes(self, legal: Numbers) -> None:
        """The legal moves, each as its code."""
        table = self.table
        phase, hand = table.phase, table.armies[self.seat].hand
        if phase == ATTACK:
            for opponent in range(self.players):
                if opponent != self.seat and table.armies[opponent].hand:
                    for card in hand:
                        legal.add(codes.attack(card, opponent))
        elif phase == DEFEND:
            for card in hand:
                legal.add(codes.defend(card))
        elif phase == HEAL:
            for card in table.choices:
                legal.add(codes.heal(card))
        elif phase == REVIVE:
            for card in table.choices:
                legal.add(codes.revive(card))
        elif phase == DRAFT:
            taken = [army.suit for army in table.armies]
            for suit in SUITS:
                if suit not in taken:
                    legal.add(codes.choose_suit(suit))

    def apply(self, move: Any) -> None:
        phase = self.table.phase
        if phase == ATTACK:
            self.attack(move)
        elif phase == DEFEND:
            self.defend(move)
        elif phase == HEAL:
            self.heal(move)
        elif phase == REVIVE:
            self.revive(move)
        else:
            self.choose_suit(move.suit)

    def record(
        self,
        kind: i64,
        seat: i64,
        card: Card | None = None,
        opponent: i64 = NO_SEAT,
        roll: i64 = 0,
        amount: i64 = 0,
    ) -> None:
        self.history.add(pack(kind, seat, card, opponent, roll, amount))
