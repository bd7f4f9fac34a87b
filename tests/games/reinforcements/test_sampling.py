"""Tests that sampled Reinforcements states keep what a seat knows, and are uniform over the rest."""

import random
from collections import Counter
from math import perm

import pytest

from tests.games.reinforcements.tables import names, play, stacks, table
from tests.games.walks import walk


def samples(state, seat, count=300):
    rng, view = random.Random(0), state.view(seat)
    return [view.sample_state(rng) for _ in range(count)]


def test_cards_turned_up_and_a_stacks_colour_are_kept():
    state = play(table("r1", "r2", "b2 b6"), "attack red-1 1:0")
    seen = {stacks(sample, 1) for sample in samples(state, 0)}
    assert all(stack[0] == "b" and stack.endswith(" b6") for stack in seen)
    assert len(seen) == 10


def test_a_colour_is_kept_after_the_card_that_showed_it_is_destroyed():
    state = play(table("r2", "r2", "b5 b1"), "attack red-2 1:0")
    assert {stacks(sample, 1)[0] for sample in samples(state, 0)} == {"b"}


def test_a_card_seen_to_enter_a_hand_stays_there():
    state = play(table("r1", "r2", "b2", discards="gA", totems={"green": 0}), "totem green green-assassin", "end")
    assert all("gA" in names(sample.view(0).hand) for sample in samples(state, 1))


def test_after_a_hidden_defence_such_a_card_is_in_the_hand_or_is_that_defence():
    state = table("r1", "g2 / g3", "b2", discards="gA", totems={"green": 0})
    play(state, "totem green green-assassin", "defend green-assassin 0")
    places = Counter(
        ("gA" in names(sample.view(0).hand), stacks(sample, 0).split(" / ")[0].endswith(" gA"))
        for sample in samples(state, 1)
    )
    assert set(places) == {(True, False), (False, True)}


def test_a_known_card_that_is_played_is_known_no_longer():
    state = table("r1", "r2", "b7", discards="g1", totems={"green": 0})
    play(state, "totem green green-1", "attack green-1 1:0")
    assert state.view(1).kingdoms[0].known_cards == ()


def test_after_a_reshuffle_the_draw_pile_holds_only_what_was_discarded():
    reshuffled = (state for state in walk("reinforcements", 4, 0) if state.table.pile_bounds)
    state = next(reshuffled)
    most = state.table.pile_bounds[0].as_list()
    assert sum(most) < len(state.view(0).unseen)
    for sample in samples(state, 0, 50):
        assert all(count <= most[card] for card, count in Counter(sample.table.draw_pile.as_list()).items())


def test_hidden_cards_are_spread_evenly():
    state = table("r1 r1 r1", "r2", "b1", hands=["g1 g2 g3 g4"])
    unseen, count = Counter(state.view(0).unseen), 3000
    seen = Counter(card for sample in samples(state, 0, count) for card in sample.view(1).hand)
    expected = {card: 4 * count * copies / unseen.total() for card, copies in unseen.items()}
    assert seen.keys() == expected.keys()
    assert sum((seen[card] - mean) ** 2 / mean for card, mean in expected.items()) < 55  # 29 degrees of freedom


def test_every_deal_of_hidden_pairs_is_equally_likely():
    gone = "r1 r1 r1 r1 r2 r2 r2 r2 r3 r3 r3 r3 r4 r4 r4 r5 r5 r5"
    gone += " g1 g1 g1 g1 g2 g2 g2 g2 g3 g3 g3 g3 g4 g4 g4 g5 g5 g5"
    state = table("b1", "b1", "b2 b2 / r6 r6", discards=f"{gone} b1 b1 b3 b3 b3 b3 b4 b4 b4 b5 b5 b5")
    left = Counter(card.colour[0] for card in state.view(0).unseen)
    ways = {a + b: perm(left[a], 4) if a == b else perm(left[a], 2) * perm(left[b], 2) for a in left for b in left}
    count = 6000
    seen = Counter("".join(stack[0] for stack in stacks(s, 1).split(" / ")) for s in samples(state, 0, count))
    for colours, number in ways.items():
        mean = count * number / sum(ways.values())
        assert seen[colours] == pytest.approx(mean, abs=4 * mean**0.5)
