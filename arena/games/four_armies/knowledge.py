"""Extends the rules of 4 Armies to track what each seat knows, and to sample hidden cards from a view.

Nothing here changes how the game is played.
"""

from typing import Any, final

from mypy_extensions import i64

from arena.games.four_armies.cards import Card
from arena.games.four_armies.rules import Rules
from arena.games.four_armies.table import DEFEND, GameTable, MutableArmy, select_cards, to_bitmask


@final
class FourArmies(Rules):
    # Tracking the cards that every player knows to be in a hand

    def reshuffle(self, seat: i64) -> None:
        """Mark the hand as known. The deck is empty, so every living card outside the used pile is in the hand."""
        self.table.known |= to_bitmask(self.table.armies[seat].hand)
        super().reshuffle(seat)

    def fight(self, attacker: i64, attacking: Card, defender: i64, defending: Card) -> None:
        if self.table.known:
            self.table.known &= ~to_bitmask([attacking, defending])
        super().fight(attacker, attacking, defender, defending)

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
