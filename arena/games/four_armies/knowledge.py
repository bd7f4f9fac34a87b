"""What a seat knows, which is all but the others' hands, and sampling a state from that."""

from typing import Any, final

from arena.games.four_armies.rules import Rules
from arena.games.four_armies.table import Army, Table


@final
class FourArmies(Rules):
    def seen_by(self, seat: int) -> Table:
        armies = [
            Army(army.suit, army.cards, army.hand.copy())
            if owner == seat
            else Army(army.suit, army.cards, [], hidden=len(army.hand))
            for owner, army in enumerate(self.table.armies)
        ]
        return self.table.with_armies(armies)

    def fill_in(self, seat: int, table: Any) -> None:
        seen: Table = table
        self.table = seen.copy()
        for owner, army in enumerate(self.table.armies):
            if army.hidden:
                self.draw(owner, army.hidden)
                army.hidden = 0

    def take_table_of(self, original: Any) -> None:
        rules: Rules = original
        self.table = rules.table.copy()
