"""Tests that cards, moves and fields behave as plain Python values, compiled or not, and that old pickles load."""

import copy
import dataclasses
import gzip
import pickle
import weakref
from pathlib import Path
from random import Random

import numpy as np
import pytest

import arena
from arena.games import four_armies, reinforcements

NOT_IN_THE_PICKLE = ("unseen", "decks")
JACK = four_armies.Card(four_armies.Rank.JACK, four_armies.Suit.CLUBS)
MAGE = reinforcements.Card(reinforcements.Colour.RED, reinforcements.Face.MAGE)


def test_there_is_one_object_of_each_card_and_move_however_it_is_constructed():
    assert four_armies.Card(np.int64(11), suit="clubs") is copy.deepcopy(JACK) is JACK
    assert reinforcements.Card("red", "mage") is MAGE
    assert four_armies.Attack(JACK, np.int64(1)) is four_armies.Attack(card=JACK, opponent=1)
    assert (JACK.rank, JACK.value, MAGE.base_power) == (11, 10, 4)


@pytest.mark.parametrize("card", [JACK, MAGE])
def test_a_card_is_a_frozen_dataclass(card):
    fields = {name: vars(card)[name] for name in card.__match_args__}
    assert type(card)(**fields) is dataclasses.replace(card) is card
    assert dataclasses.asdict(card) == fields
    assert weakref.ref(card)() is card
    with pytest.raises(AttributeError):
        setattr(card, card.__match_args__[0], None)


def first_values(game):
    state = arena.new_game(game, seed=1)
    for _ in range(9):
        state.play(state.legal_moves[0])
    view = state.view(state.to_move)
    fields = [getattr(view, name) for name in view.TABLE_FIELDS if name not in NOT_IN_THE_PICKLE]
    return [view.hand, view.legal_moves, view.history, *fields]


def test_cards_moves_events_and_fields_that_the_first_release_pickled_still_load():
    pickled = Path(__file__).with_name("values-of-release-1.pickle").read_bytes()
    assert pickle.loads(pickled) == [first_values("four-armies"), first_values("reinforcements")]


def views_of_a_game(game):
    state, rng = arena.new_game(game, players=3, seed=1), Random(1)
    while not state.is_over:
        if rng.random() < 0.05:
            yield from map(state.view, range(3))
        state.play(state.legal_moves[int(rng.random() * len(state.legal_moves))])
    yield state.view(0)


def test_views_that_the_first_release_pickled_still_load():
    pickled = gzip.decompress(Path(__file__).with_name("views-of-release-1.pickle.gz").read_bytes())
    views = [view for game in ("four-armies", "reinforcements") for view in views_of_a_game(game)]
    assert len(views) > 50
    for old, new in zip(pickle.loads(pickled), views, strict=True):
        assert (old, old.legal_moves, old.ranks) == (new, new.legal_moves, new.ranks)


def test_a_move_that_is_first_made_with_a_numpy_number_holds_a_plain_one():
    assert type(four_armies.Attack(JACK, np.int64(77)).opponent) is int
