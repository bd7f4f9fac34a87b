"""What bots do with cards, moves and fields, which must be the same in a compiled arena."""

import copy
import dataclasses
import pickle
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.games import four_armies, reinforcements

JACK = four_armies.Card(four_armies.Rank.JACK, four_armies.Suit.CLUBS)
MAGE = reinforcements.Card(reinforcements.Colour.RED, reinforcements.Face.MAGE)


def test_there_is_one_object_of_each_card_and_move_however_it_is_spelt():
    assert four_armies.Card(np.int64(11), suit="clubs") is copy.deepcopy(JACK) is JACK
    assert reinforcements.Card("red", "mage") is MAGE
    assert four_armies.Attack(JACK, np.int64(1)) is four_armies.Attack(card=JACK, opponent=1)
    assert (JACK.rank, JACK.value, MAGE.base_power) == (11, 10, 4)


@pytest.mark.parametrize("card", [JACK, MAGE])
def test_a_card_is_a_frozen_dataclass(card):
    fields = {name: vars(card)[name] for name in card.__match_args__}
    assert type(card)(**fields) is dataclasses.replace(card) is card
    assert dataclasses.asdict(card).items() >= fields.items()
    with pytest.raises(AttributeError):
        setattr(card, card.__match_args__[0], None)


def first_values(game):
    state = arena.new_game(game, seed=1)
    for _ in range(9):
        state.play(state.legal_moves[0])
    view = state.view(state.to_move)
    return [view.hand, view.legal_moves, view.history, *(getattr(view, name) for name in view.TABLE_FIELDS)]


def test_cards_moves_events_and_fields_that_the_first_release_pickled_still_load():
    pickled = Path(__file__).with_name("values-of-release-1.pickle").read_bytes()
    assert pickle.loads(pickled) == [first_values("four-armies"), first_values("reinforcements")]
