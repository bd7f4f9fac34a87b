"""The rules of 4 Armies, in the same order as rules.md.

`record` adds an event to the history, and does not affect play. `i64` is an int that compiles to a machine integer.
"""

from collections.abc import Sequence
from typing import Any, Final

from mypy_extensions import i64

from arena.engine.cards import insert_sorted, remove
from arena.engine.history import NO_SEAT, History, pack
from arena.engine.luck import Luck
from arena.engine.numbers import IntList, empty_int_list
from arena.engine.packed import CAPPED_FIGURE, PackedState, survival_scores, survivors_at_cap
from arena.engine.setup import Setup
from arena.games.four_armies import codes, events
from arena.games.four_armies import table as tables
from arena.games.four_armies.cards import CARDS, SUITS, Card, Rank, Suit
from arena.games.four_armies.moves import Attack, Defend, Heal, Pass, Revive
from arena.games.four_armies.table import ATTACK, DEFEND, DRAFT, HEAL, OVER, REVIVE, Variant

HAND_SIZE: Final = 3

# Each use of chance has its own random stream, so that a deal stays similar when the moves differ.
# The first three have one stream for each seat: DRAWS + seat, and so on.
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
    """The rules, as methods that change `self.table`. `self.seat` is the player who must decide."""

    def __init__(self, setup: Setup, luck: Luck) -> None:
        super().__init__(setup, luck)
        self.table = tables.EMPTY_TABLE
        self.variant: Variant = setup.variant

    # Set-up

    def start(self) -> None:
        self.clear_table()
        if self.variant.deals_suits:
            suits = SUITS.copy()
            while self.table.phase == DRAFT:
                self.choose_suit(self.luck.pop_random_item(suits, SET_UP))

    def clear_table(self) -> None:
        self.table = tables.new_table(self.players, self.variant.full_healths)
        self.history = History(empty_int_list(), has_secrets=self.variant.defends_blind)

    def choose_suit(self, suit: Suit) -> None:
        self.table.armies[self.seat] = army = tables.new_army(suit)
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
        if not self.variant.has_decks:
            table.used = 0
        if table.round == self.variant.max_rounds:
            table.phase = OVER
            return
        table.round += 1
        table.leader = leader
        self.record(events.ROUND, leader, amount=table.round)
        for seat in range(self.players):
            self.draw(seat, HAND_SIZE)
            if self.variant.has_decks and len(table.armies[seat].hand) < HAND_SIZE and table.used_by(seat):
                self.reshuffle(seat)
                self.draw(seat, HAND_SIZE)
        self.next_attack(first_turn=0)

    def draw(self, seat: i64, count: i64) -> None:
        """Fill the hand up to `count` cards. Taking a random card is equivalent to drawing from a shuffled deck."""
        hand, unspent = self.table.armies[seat].hand, self.table.unspent(seat)
        while unspent.size and len(hand) < count:
            card_number = self.luck.pop_random(unspent, DRAWS + seat)
            insert_sorted(hand, CARDS[card_number])
            if self.extra_events is not None:
                self.record_extra_event(pack(events.DRAW, seat, CARDS[card_number], NO_SEAT, 0, 0))

    def reshuffle(self, seat: i64) -> None:
        self.table.clear_used(seat)
        self.record(events.RESHUFFLE, seat)

    def next_attack(self, first_turn: i64) -> None:
        table = self.table
        players_with_cards: i64 = 0
        for army in table.armies:
            players_with_cards += 1 if army.hand else 0
        has_opponent = players_with_cards > 1
        for turn in range(first_turn, self.players):
            seat = table.seat_at(turn)
            if table.armies[seat].hand and has_opponent:
                table.phase, table.turn, self.seat = ATTACK, turn, seat
                return
        if not self.variant.has_decks:
            for army in table.armies:
                army.hand.clear()
        if self.variant.powers_after_round:
            self.next_power(first_turn=0)
        else:
            self.begin_round(leader=table.seat_at(1))

    def next_power(self, first_turn: i64) -> None:
        table = self.table
        for turn in range(first_turn, self.players):
            if self.offer_power(table.seat_at(turn), table.fought):
                table.turn = turn
                return
        self.begin_round(leader=table.seat_at(1))

    # A battle

    def attack(self, move: Attack) -> None:
        card, opponent = move.card, move.opponent
        self.lay(card)
        if self.variant.defends_blind:
            self.history.add_secret(pack(events.ATTACK, self.seat, card, opponent, 0, 0))
        else:
            self.record(events.ATTACK, self.seat, card, opponent=opponent)
        self.table.phase, self.table.attacking, self.seat = DEFEND, card, opponent

    def defend(self, move: Defend) -> None:
        table, card = self.table, move.card
        attacker, attacking = table.seat_at(table.turn), table.attacking
        assert attacking is not None
        self.lay(card)
        self.record(events.DEFEND, self.seat, card, opponent=attacker)
        if self.variant.defends_blind:
            self.record(events.SHOW, attacker, attacking, opponent=self.seat)
        self.fight(attacker, attacking, self.seat, card)
        table.attacking = None
        table.battles += 1
        if self.variant.has_decks:
            self.move_to_used(attacking)
            self.move_to_used(card)
        if len(table.fallen) == self.players - 1:
            table.phase = OVER
        elif not self.variant.powers_after_battle:
            self.next_attack(table.turn + 1)
        elif not self.offer_power(attacker, [attacking]):
            self.offer_defender_power()

    def move_to_used(self, card: Card) -> None:
        if self.table.health(card) > 0:
            self.table.add_to_used(card)

    def offer_defender_power(self) -> None:
        table = self.table
        defending = table.fought[-1]
        if not self.offer_power(table.owner(defending), [defending]):
            self.next_attack(table.turn + 1)

    def lay(self, card: Card) -> None:
        remove(self.table.armies[self.seat].hand, card)
        self.table.fought.append(card)

    def fight(self, attacker: i64, attacking: Card, defender: i64, defending: Card) -> None:
        has_powers, by_margin = self.variant.has_powers, self.variant.damage_is_margin
        clubs_attack = has_powers and attacking.suit is Suit.CLUBS
        diamonds_defend = has_powers and defending.suit is Suit.DIAMONDS
        attack_roll = self.luck.die(ATTACK_DICE + attacker) + (1 if clubs_attack else 0)
        defence_roll = self.luck.die(DEFENCE_DICE + defender)
        attack = attack_roll + (11 if attacking.rank is Rank.JACK else attacking.value)
        defence = defence_roll + (11 if defending.rank is Rank.QUEEN else defending.value)
        self.record(events.ROLL, attacker, attacking, opponent=defender, roll=attack_roll, amount=attack)
        self.record(events.ROLL, defender, defending, opponent=attacker, roll=defence_roll, amount=defence)

        if defence >= attack:
            self.hurt(attacker, attacking, max(1, defence - attack) if by_margin else defence_roll)
            return
        damage = attack - defence if by_margin else attack_roll
        if clubs_attack and self.rolls_even(events.CLUBS_ROLL, CLUBS_DICE, attacker, attacking):
            damage += 1
        if diamonds_defend and self.rolls_even(events.DIAMONDS_ROLL, DIAMONDS_DICE, defender, defending):
            damage -= 1
        self.hurt(defender, defending, damage)

    def rolls_even(self, event: i64, stream: i64, seat: i64, card: Card) -> bool:
        roll = self.luck.die(stream)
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

    def offer_power(self, seat: i64, fighters: list[Card]) -> bool:
        """Start the seat's power, if its suit has one. Return whether the player must now choose a card."""
        table = self.table
        suit = table.armies[seat].suit
        if suit is Suit.HEARTS:
            self.offer_healing(fighters)
        elif suit is Suit.SPADES:
            self.offer_revival(seat)
        if table.choices:
            self.seat = seat
        return len(table.choices) > 0

    def end_power(self) -> None:
        table = self.table
        table.choices.clear()
        if self.variant.powers_after_round:
            self.next_power(table.turn + 1)
        elif self.seat == table.seat_at(table.turn):
            self.offer_defender_power()
        else:
            self.next_attack(table.turn + 1)

    def offer_healing(self, fighters: list[Card]) -> None:
        table = self.table
        table.phase = HEAL
        for card in fighters:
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
            self.record_extra_event(pack(events.HEALING_ROLL, self.seat, card, NO_SEAT, second_roll, 0))
        if regained or not table.choices:
            self.end_power()

    def offer_revival(self, seat: i64) -> None:
        table, roll = self.table, self.luck.die(SPADES_DICE)
        self.record(events.SPADES_ROLL, seat, roll=roll)
        table.phase = REVIVE
        for card in table.armies[seat].cards:
            if card.value > roll:  # The cards go up from the Ace, so a die reaches no further than the 6.
                break
            if table.health(card) == 0 and self.variant.revives_all:
                self.revive_card(seat, card)
            elif table.health(card) == 0:
                table.choices.append(card)

    def revive(self, move: Revive | Pass) -> None:
        if isinstance(move, Revive):
            self.revive_card(self.seat, move.card)
        else:
            self.record(events.PASS, self.seat)
        self.end_power()

    def revive_card(self, seat: i64, card: Card) -> None:
        self.table.set_health(card, card.full_health)
        self.record(events.REVIVE, seat, card)
        if self.variant.has_decks or self.variant.powers_after_battle:  # A revived card does not join the hand.
            self.table.add_to_used(card)

    # The end

    def scores(self) -> Sequence[float]:
        strengths = [self.strength(seat) if self.variant.ranks_survivors else 0 for seat in range(self.players)]
        return survival_scores(self.table.fallen, strengths)

    def strength(self, seat: int) -> int:
        """Return the army's total health. The King's health breaks a tie."""
        healths = [int(self.table.health(card)) for card in self.table.armies[seat].cards]
        return 100 * sum(healths) + healths[-1]

    def capped_seats(self) -> list[int]:
        return survivors_at_cap(self.table.fallen, self.players) if self.is_over else []

    @property
    def figures(self) -> dict[str, Any]:
        suits = [None if army.suit is None else army.suit.value for army in self.table.armies]
        counts = {"rounds": self.table.round, "battles": self.table.battles}
        if self.variant.ranks_survivors:  # Otherwise a shared first place shows that the game was capped.
            counts[CAPPED_FIGURE] = 1 if self.capped_seats() else 0
        return {**counts, "suits": suits}

    # The moves of each phase

    def list_codes(self, legal: IntList) -> None:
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
            if self.variant.may_decline_to_revive:
                legal.add(codes.decline())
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
