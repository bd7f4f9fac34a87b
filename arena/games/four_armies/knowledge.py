"""Extends the rules of 4 Armies to track what each seat knows, and to sample hidden cards from a view.

Nothing here changes how the game is played.
"""

from math import comb
from typing import Any, Final, final

from mypy_extensions import i64

from arena.engine.cards import insert_sorted
from arena.engine.luck import Luck, new_luck
from arena.engine.numbers import IntList, int_list
from arena.engine.setup import Setup
from arena.engine.state import State
from arena.games.four_armies.cards import ARMY_SIZE, CARDS, Card, Rank
from arena.games.four_armies.rules import ATTACK_DICE, DRAWS, HAND_SIZE, Rules
from arena.games.four_armies.table import DEFEND, GameTable, MutableArmy, select_cards, to_bitmask

BATTLE_DICE: Final = [
    attack + 10 * defence + 100 * third + 1000 * fourth
    for attack in range(1, 7)
    for defence in range(1, 7)
    for third in (1, 2)
    for fourth in (1, 2)
]
"""Every roll of a battle, as `Luck.preset_dice`. A power's die matters only by being odd or even."""
AMPLE_HEALTH: Final = 100
_DAMAGES: Final[dict[int, IntList]] = {}
_COMBINATIONS: Final = int_list(
    [comb(cards, size) for cards in range(ARMY_SIZE + 1) for size in range(HAND_SIZE + 1)]
)


def _combinations(cards: i64, size: i64) -> i64:
    return _COMBINATIONS.at(cards * (HAND_SIZE + 1) + size)


@final
class FourArmies(Rules):
    def __init__(self, setup: Setup, luck: Luck) -> None:
        super().__init__(setup, luck)
        self.has_risked_a_king = False
        """Set only while sampling."""

    # Tracking the cards that every player knows to be in a hand

    def reshuffle(self, seat: i64) -> None:
        """Mark the hand as known. The deck is empty, so every living card outside the used pile is in the hand."""
        self.table.known |= to_bitmask(self.table.armies[seat].hand)
        super().reshuffle(seat)

    def fight(self, attacker: i64, attacking: Card, defender: i64, defending: Card) -> None:
        if self.table.known:
            self.table.known &= ~to_bitmask([attacking, defending])
        if self.luck.strata is None:
            super().fight(attacker, attacking, defender, defending)
            return
        self.has_risked_a_king |= attacking.rank is Rank.KING or defending.rank is Rank.KING
        damages = self.possible_damages(attacker, attacking, defender, defending)
        damage = damages.at(self.luck.below(damages.size, ATTACK_DICE))
        if damage < 0:
            self.hurt(attacker, attacking, -damage)
        else:
            self.hurt(defender, defending, damage)

    # Views, samples and copies

    def seen_by(self, seat: int) -> GameTable:
        armies = [
            MutableArmy(army.suit, army.cards, army.hand.copy())
            if owner == seat
            else MutableArmy(army.suit, army.cards, [], hidden=len(army.hand))
            for owner, army in enumerate(self.table.armies)
        ]
        seen = self.table.copy_with(armies)
        if seen.attacking is not None:
            if not self.variant.defends_blind:
                seen.known &= ~(1 << seen.attacking.number)
            elif seat != seen.seat_at(seen.turn):
                seen.attacking = None
                seen.fought.pop()
        return seen

    def fill_in(self, seat: int, table: Any) -> None:
        seen: GameTable = table
        self.table = seen.copy()
        has_hidden_attacker = seen.phase == DEFEND and seen.attacking is None
        for owner, army in enumerate(self.table.armies):
            is_attacking = has_hidden_attacker and owner == seen.seat_at(seen.turn)
            if army.hidden or is_attacking:
                self.sample_hand(owner, army.hidden + (1 if is_attacking else 0))
            if is_attacking:
                self.table.attacking = card = army.hand.pop(self.luck.below(len(army.hand)))
                self.table.fought.append(card)

    def sample_hand(self, seat: i64, size: i64) -> None:
        army = self.table.armies[seat]
        if self.table.known:
            army.hand = select_cards(army.cards, self.table.known)
        self.draw(seat, size)
        army.hidden = 0

    def copy_table_from(self, original: Any) -> None:
        rules: Rules = original
        self.table = rules.table.copy()

    # Sampling the outcomes of a move

    def draw(self, seat: i64, count: i64) -> None:
        """While sampling, choose the whole hand with one number. The samples then have a fair share of Kings."""
        if self.luck.strata is None:
            super().draw(seat, count)
            return
        hand, unspent = self.table.armies[seat].hand, self.table.unspent(seat)
        wanted = min(count - len(hand), unspent.size)
        number = self.luck.below(_combinations(unspent.size, wanted), DRAWS + seat)
        for index in range(unspent.size - 1, -1, -1):  # The hands are numbered in order of their highest cards.
            without_this_card = _combinations(index, wanted)
            if number >= without_this_card:
                insert_sorted(hand, CARDS[unspent.at(index)])
                number, wanted = number - without_this_card, wanted - 1

    def possible_damages(self, attacker: i64, attacking: Card, defender: i64, defending: Card) -> IntList:
        """Return the damage of each equally likely roll, in order. Damage to the attacking card is negative.

        A few evenly spread samples of this list represent a battle much better than a few rolls of the dice do.
        """
        key = (attacking.number * len(CARDS) + defending.number) * 4
        key += (2 if self.variant.has_powers else 0) + (1 if self.variant.damage_is_margin else 0)
        damages = _DAMAGES.get(key)
        if damages is None:
            trial, found = Rules(self._setup, new_luck(b"", 1)), []
            trial.clear_table()
            for dice in BATTLE_DICE:
                trial.luck.preset_dice = dice
                trial.table.set_health(attacking, AMPLE_HEALTH)
                trial.table.set_health(defending, AMPLE_HEALTH)
                trial.fight(attacker, attacking, defender, defending)
                found.append(int(trial.table.health(attacking) - trial.table.health(defending)))
            damages = _DAMAGES[key] = int_list(sorted(found))
        return damages

    def _was_critical(self) -> bool:
        return self.has_risked_a_king

    def _is_same_outcome(self, other: State) -> bool:
        assert isinstance(other, Rules)
        return self.table.has_same_position(other.table) and self.seat == other.seat
