"""Arena's own games keep the contract that a plugin's game inherits."""

from collections import Counter

from arena.games.reinforcements.cards import CARDS, DECK
from arena.games.reinforcements.table import TURNED_UP
from arena.testing import GameContract
from tests.games.walks import pick, views


class TestFourArmies(GameContract):
    game = "four-armies"
    pick = staticmethod(pick)

    def check_cards(self, state):
        for view in views(state):
            army = view.armies[view.seat]
            assert len(set(view.hand)) == len(view.hand) <= 3
            assert set(view.hand) <= set(army.living) - set(army.fought)
            assert all(0 < view.health(card) <= card.full_health for card in army.living)
            assert len(army.living) + army.health.count(0) == (13 if army.suit else 0)

    def change_a_hidden_card(self, state, seat, rng):
        other = rng.choice([s for s in range(state.players) if s != seat])
        view, hand = state.view(other), state.table.armies[other].hand
        spare = set(view.armies[other].living) - set(view.armies[other].fought) - set(view.hand)
        if not (hand and spare):
            return False
        hand[0] = min(spare, key=str)
        assert state.view(other) != view
        return True


class TestReinforcements(GameContract):
    game = "reinforcements"
    pick = staticmethod(pick)

    def check_cards(self, state):
        table = state.table
        cards = [*table.draw_pile.look_up(CARDS), *table.discard_pile]
        for kingdom in table.kingdoms:
            cards += kingdom.hand + [card for stack in kingdom.stacks for card in stack.cards]
            assert all(card.colour is stack.colour for stack in kingdom.stacks for card in stack.cards)
        assert Counter(cards) == Counter(DECK.look_up(CARDS))

    def change_a_hidden_card(self, state, seat, rng):
        """Swaps a card of another seat's for the first of the draw pile."""
        other = rng.choice([s for s in range(state.players) if s != seat])
        before, kingdom, pile = state.view(other), state.table.kingdoms[other], state.table.draw_pile
        places = [(kingdom.hand, i, None) for i in range(len(kingdom.hand))]
        places += [(s.cards, i, s) for s in kingdom.stacks for i, mark in enumerate(s.marks) if mark != TURNED_UP]
        if not places or not pile.size:
            return False
        cards, index, stack = rng.choice(places)
        old, new = cards[index], CARDS[pile.at(0)]
        if old is new or (stack and stack.shows_colour and new.colour is not stack.colour):
            return False
        cards[index] = new
        pile.set(0, old.number)
        if stack:
            stack.colour = new.colour
        assert state.view(other) != before
        return True
