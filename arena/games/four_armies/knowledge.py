"""What a seat knows, and sampling a state from that. This changes nothing that the rules do."""

from typing import Any, final

from mypy_extensions import i64

from arena.games.four_armies.cards import Card
from arena.games.four_armies.rules import Rules
from arena.games.four_armies.table import DEFEND, Army, Table, marked, marks_of


@final
class FourArmies(Rules):
    # The cards that all know to be in a hand

    def reshuffle(self, seat: i64) -> None:
        """The deck is empty, so each living card that is not used is in the hand."""
        self.table.known |= marks_of(self.table.armies[seat].hand)
        super().reshuffle(seat)

    def fight(self, attacker: i64, attacking: Card, defender: i64, defending: Card) -> None:
        if self.table.known:
            self.table.known &= ~marks_of([attacking, defending])
        super().fight(attacker, attacking, defender, defending)

    # Views, samples and copies

    def seen_by(self, seat: int) -> Table:
        armies = [
            Army(army.suit, army.cards, army.hand.copy())
            if owner == seat
            else Army(army.suit, army.cards, [], hidden=len(army.hand))
            for owner, army in enumerate(self.table.armies)
        ]
        seen = self.table.with_armies(armies)
        if seen.attacking is not None:
            if not self.variant.defends_blind:
                seen.known &= ~(1 << seen.attacking.number)
            elif seat != seen.seat_at(seen.turn):
                seen.attacking = None
                seen.fought.pop()
        return seen

    def fill_in(self, seat: int, table: Any) -> None:
        seen: Table = table
        self.table = seen.copy()
        has_a_hidden_attacker = seen.phase == DEFEND and seen.attacking is None
        for owner, army in enumerate(self.table.armies):
            attacks = has_a_hidden_attacker and owner == seen.seat_at(seen.turn)
            if army.hidden or attacks:
                self.deal_a_hand(owner, army.hidden + (1 if attacks else 0))
            if attacks:
                self.table.attacking = card = army.hand.pop(self.luck.below(len(army.hand)))
                self.table.fought.append(card)

    def deal_a_hand(self, seat: i64, size: i64) -> None:
        army = self.table.armies[seat]
        if self.table.known:
            army.hand = marked(army.cards, self.table.known)
        self.draw(seat, size)
        army.hidden = 0

    def take_table_of(self, original: Any) -> None:
        rules: Rules = original
        self.table = rules.table.copy()
