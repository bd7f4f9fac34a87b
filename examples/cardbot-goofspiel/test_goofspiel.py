"""Runs arena's standard game tests on Goofspiel. Install the plugin, then run `pytest`."""

from arena.testing import GameContract


class TestGoofspiel(GameContract):
    game = "goofspiel"

    def check_cards(self, state):
        assert all(len(set(cards)) == len(set(state.prizes)) == len(state.prizes) for cards in state.unspent)
        assert all(bid in state.unspent[seat] for seat, bid in enumerate(state.bids))

    def change_a_hidden_card(self, state, seat, rng):
        before = (state.bids.copy(), state.prizes.copy())
        state.bids = [bid if who == seat else rng.choice(state.unspent[who]) for who, bid in enumerate(state.bids)]
        state.prizes[1:] = rng.sample(state.prizes[1:], len(state.prizes[1:]))
        return (state.bids, state.prizes) != before
