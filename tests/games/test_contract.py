"""Runs `GameContract`, the tests that plugin games inherit, on the built-in games."""

from collections import Counter

from arena.games.four_armies.cards import CARDS as ARMY_CARDS
from arena.games.reinforcements.cards import CARDS
from arena.games.reinforcements.table import TURNED_UP
from arena.testing import GameContract
from tests.games.walks import VARIANTS, pick, views


class TestFourArmies(GameContract):
    game = "four-armies"
    pick = staticmethod(pick)

    def check_cards(self, state):
        for view in views(state):
            army = view.armies[view.seat]
            assert len(set(view.hand)) == len(view.hand) <= 3
            assert set(view.hand) <= set(army.living) - set(army.fought)
            assert all(0 < view.health(card) <= view.full_health(card) for card in army.living)
            for deck in view.decks[view.seat : view.seat + 1]:
                laid = [view.battle.card] if view.battle and view.battle.attacker == view.seat else []
                seen = [*view.hand, *deck.used, *laid]
                assert len(set(seen)) == len(seen) == len(army.living) - deck.size and set(seen) <= set(army.living)
                assert set(deck.known_cards) <= {*view.hand, *laid}
            assert len(army.living) + army.health.count(0) == (13 if army.suit else 0)

    def change_a_hidden_card(self, state, seat, rng):
        other = rng.choice([s for s in range(state.players) if s != seat])
        view, table = state.view(other), state.table
        hand = table.armies[other].hand
        if hand and view.battle and view.battle.attacker == other and view.options["defence"] == "blind":
            hand[0], table.attacking, table.fought[-1] = table.attacking, hand[0], hand[0]
        elif hand and not table.known >> hand[0].number & 1 and (spare := table.unspent(other)).size:
            hand[0] = ARMY_CARDS[spare.at(0)]
        else:
            return False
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
        assert Counter(cards) == Counter({card: state.options["deck"][card.face] for card in CARDS})

    def change_a_hidden_card(self, state, seat, rng):
        """Swap one of another seat's hidden cards with the first card of the draw pile."""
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


def under_other_options(contract, options, players):
    """Return a subclass of the contract that uses these options, at only one table size to save time."""

    def parametrize(self, metafunc):
        metafunc.parametrize("players", [players])

    return type(contract.__name__, (contract,), {"options": options, "pytest_generate_tests": parametrize})


for number, (game, options, players) in enumerate(VARIANTS):
    contract = TestFourArmies if game == "four-armies" else TestReinforcements
    globals()[f"{contract.__name__}Variant{'ABCDEFGHIJKLMNOP'[number]}"] = under_other_options(
        contract, options, players
    )
del contract
