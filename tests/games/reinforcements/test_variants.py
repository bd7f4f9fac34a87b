"""Tests the rules of Reinforcements that apply only under non-default options."""

import json
import pickle
from collections import Counter

import pytest

import arena
from arena.games.reinforcements import Face
from arena.plugins.games import get_game
from tests.games.reinforcements.tables import play, table, texts


def test_a_deck_changes_the_copies_of_the_faces_that_it_names_in_every_colour():
    view = arena.new_game("reinforcements", deck={7: 8, Face.MAGE: 0, "Peasants": 1}).view(0)
    cards = Counter(map(str, (*view.hand, *view.unseen)))
    assert [cards[name] for name in ("red-7", "green-7", "blue-mage", "red-peasants", "blue-1")] == [8, 8, 0, 1, 4]
    assert view.draw_pile_size == 3 * 30 - 10


@pytest.mark.parametrize(
    ("deck", "cause"),
    [
        ({"1": 0, "2": 0, "3": 0, "4": 0}, "at least 12 cards per colour, but got 11"),
        ({"8": 1}, 'no face is named "8"'),
        ({"mages": 1}, 'Did you mean "mage"'),
        ({"7": 9}, "7: .*a whole number from 0 to 8"),
        ({"mage": 1, "Mage": 2}, "given twice"),
        ([4, 4], "Give each face's copies"),
    ],
)
def test_a_deck_that_cannot_be_played_is_rejected_with_its_cause(deck, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        arena.new_game("reinforcements", deck=deck)


def test_the_options_can_still_be_hashed_written_as_json_and_given_back():
    options = arena.new_game("reinforcements", deck={"7": 3}).view(0).options
    assert json.loads(json.dumps(dict(options))) == options == arena.new_game("reinforcements", **options).options
    assert hash(tuple(options.items())) == hash(tuple(pickle.loads(pickle.dumps(dict(options))).items()))
    with pytest.raises(TypeError):
        options["deck"]["7"] = 8


@pytest.mark.parametrize("stacks", ["r2 r3 / ^r4", "r2 r3 / ^b1 / ^g1"])
def test_with_totems_off_none_is_summoned(stacks):
    states = [table("r1 b2", stacks, "b3", options={"totems": choice}) for choice in ("on", "off")]
    assert [play(state, "defend red-1 0").figures["totems"] for state in states] == [1, 0]


def test_in_a_truce_no_card_attacks_in_the_first_turn_alone():
    state = table("r7 bA gM r1", "r2 / ^r3", "b2", hands=["r5"], options={"opening": "truce"})
    assert not texts(state, "attack") and texts(state, "defend") and texts(state, "discard")
    assert "truce" in get_game("reinforcements").board(state.view(1)).caption
    assert texts(play(state, "end"), "attack") and texts(play(state, "end"), "attack")


def test_the_deck_of_a_position_can_be_edited():
    position = arena.dump_position(arena.new_game("reinforcements"))
    position["options"]["deck"]["7"] = 3
    assert arena.load_position(position).options["deck"]["7"] == 3
