"""What every game must do."""

import copy
import json
import pickle
import random
from collections import Counter
from itertools import islice

import pytest

import arena
from arena.engine.view import as_plain_data
from arena.games import GAMES, get_game
from arena.games.reinforcements import codes
from tests.games.walks import views, walk

pytestmark = [pytest.mark.parametrize("game", GAMES), pytest.mark.parametrize("players", [2, 3, 4])]


def positions(game, players, seeds=4, every=3):
    """The steps grow, since a view costs as much as its history, and some games last a thousand decisions."""
    for seed in range(seeds):
        due = 0
        for number, state in enumerate(walk(game, players, seed)):
            if number == due or state.is_over:
                yield state
                due += every * (1 + number // 100) ** 2


def armies_are_whole(state):
    for view in views(state):
        army = view.armies[view.seat]
        assert len(set(view.hand)) == len(view.hand) <= 3
        assert set(view.hand) <= set(army.living) - set(army.fought)
        assert all(0 < view.health(card) <= card.full_health for card in army.living)
        assert len(army.living) + army.health.count(0) == (13 if army.suit else 0)


def deck_is_whole(state):
    cards = state._draw_pile.as_list() + state._discard_pile
    for realm in state._realms:
        cards += realm.hand + [card for stack in realm.stacks for card in stack.cards]
        assert all(codes.colour_of(card) == stack.colour for stack in realm.stacks for card in stack.cards)
    assert Counter(cards) == Counter(codes.DECK)


CONSERVED = {"four-armies": armies_are_whole, "reinforcements": deck_is_whole}


def change_a_hidden_card(game, state, seat, rng):
    """Swaps a card of another seat's hand for one that nobody has seen. False if there is none."""
    other = rng.choice([s for s in range(state.view(0).players) if s != seat])
    if game == "four-armies":
        view, hand = state.view(other), state._hands[other]
        spare = set(view.armies[other].living) - set(view.armies[other].fought) - set(view.hand)
        if hand and spare:
            hand[0] = min(card._code for card in spare)
        return bool(hand and spare)
    realm, pile = state._realms[other], state._draw_pile
    places = [(realm.hand, i, None) for i in range(len(realm.hand))]
    places += [(s.cards, i, s) for s in realm.stacks for i, mark in enumerate(s.marks) if mark >= 0]
    if not places or not pile.size:
        return False
    cards, index, stack = rng.choice(places)
    old, cards[index] = cards[index], pile.at(0)
    pile.set(0, old)
    if stack and not stack.colour_known:
        stack.colour = codes.colour_of(cards[index])
    return old != cards[index]


def test_cards_are_conserved(game, players):
    for state in positions(game, players):
        CONSERVED[game](state)


def test_every_game_ends_with_ranks(game, players):
    for seed in range(20):
        state = arena.new_game(game, players, seed)
        assert state.ranks is None
        ranks = state.playout(random.Random(seed))
        assert (state.is_over, state.to_move, state.legal_moves, state.ranks) == (True, None, (), ranks)
        assert all(rank == 1 + sum(other < rank for other in ranks) for rank in ranks)


def test_a_state_rests_only_at_a_real_decision(game, players):
    for state in positions(game, players, every=1):
        assert state.is_over or len(state.legal_moves) > 1
        assert [bool(view.legal_moves) for view in views(state)] == [s == state.to_move for s in range(players)]


def test_move_text_is_unique_and_parses_back(game, players):
    for state in positions(game, players, seeds=1, every=7):
        assert len(set(map(str, state.legal_moves))) == len(state.legal_moves)
        for move in state.legal_moves:
            by_value, by_text = state.copy(), state.copy()
            by_value.play(pickle.loads(pickle.dumps(move)))
            by_text.play(str(move))
            assert views(by_value) == views(by_text)


def test_an_illegal_move_is_refused_and_changes_nothing(game, players):
    rng, every = random.Random(0), [move for move in get_game(game).catalogue.moves if move]
    for state in positions(game, players, seeds=2):
        before = views(state)
        illegal = rng.choice([move for move in rng.sample(every, 200) if move not in state.legal_moves])
        for move in (illegal, str(illegal), None, 0, "", [], object()):
            with pytest.raises(arena.IllegalMove):
                state.play(move)
        assert views(state) == before


def test_a_copy_is_independent_and_has_the_same_luck(game, players):
    for state in positions(game, players, seeds=1, every=40):
        before, one, other = views(state), state.copy(), copy.deepcopy(state)
        one.playout(random.Random(1))
        assert views(state) == before
        other.playout(random.Random(1))
        assert views(one) == views(other)


def test_a_hidden_card_changes_neither_a_view_nor_the_bytes_sent(game, players):
    def sent(state, seat):
        table, legal, events = state._seen(seat, 0)
        return state.view(seat), table, legal, events.as_list(), json.dumps(as_plain_data(state.view(seat), 0))

    rng, changes = random.Random(0), 0
    for state in positions(game, players, seeds=3, every=11):
        seat, changed = rng.randrange(players), state.copy()
        if change_a_hidden_card(game, changed, seat, rng):
            changes += 1
            assert views(changed) != views(state)
            assert sent(changed, seat) == sent(state, seat)
    assert changes > 3


def test_a_view_is_immutable_and_compares_by_value(game, players):
    state = next(islice(walk(game, players, 0), 12, None))
    view = state.view(0)
    history = view.history
    assert view == state.copy().view(0) == pickle.loads(pickle.dumps(view)) != state.view(1)
    assert hash(view) == hash(state.view(0))
    for name in ("seat", "hand", "legal_moves", "history", "anything", *view.TABLE_FIELDS):
        with pytest.raises(AttributeError):
            setattr(view, name, None)
    with pytest.raises(TypeError):
        view.options["max_turns"] = 1
    state.playout(random.Random(0))
    assert view.history == history != state.view(0).history


def test_a_sample_gives_back_the_view_and_plays_on(game, players):
    rng = random.Random(0)
    for number, state in enumerate(positions(game, players)):
        for view in views(state):
            sample = view.sample_state(rng)
            assert sample.view(view.seat) == view
            assert sample.view(view.seat).legal_moves == view.legal_moves
            assert sample.is_over or len(sample.legal_moves) > 1
            CONSERVED[game](sample)
        if number % 10 == 0:
            sample.playout(rng)
            CONSERVED[game](sample)
            sample.view(0).sample_state(rng)


def test_every_event_can_be_told(game, players):
    *_, state = walk(game, players, 1)
    assert all(str(event).endswith((".", '"')) and "None" not in str(event) for event in state.view(0).history)
