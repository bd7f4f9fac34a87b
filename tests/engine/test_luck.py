"""Tests the games' random number generator, and the seeds and options of new games."""

from collections import Counter

import pytest

import arena
from arena.engine.luck import new_luck


@pytest.mark.parametrize("limit", [6, 200, 300])
def test_every_number_is_equally_likely(limit):
    luck = new_luck(b"key", 1)
    counts = Counter(luck.below(limit) for _ in range(200 * limit))
    assert sorted(counts) == list(range(limit))
    assert sum((count - 200) ** 2 / 200 for count in counts.values()) < limit + 4 * (2 * limit) ** 0.5


def test_one_stream_does_not_disturb_another():
    quiet, busy = new_luck(b"key", 2), new_luck(b"key", 2)
    assert [quiet.die(0) for _ in range(200)] == [(busy.die(1), busy.die(0))[1] for _ in range(200)]


def test_dice_stay_alike_after_the_moves_differ():
    def rolls(pick):
        state = arena.new_game("four-armies", seed=3, suits="dealt", max_rounds=5)
        while not state.is_over:
            state.play(state.legal_moves[pick])
        return [event.roll for event in state.view(0).history if event.kind == "roll"]

    assert rolls(0) == rolls(-1)


def test_without_a_seed_games_differ():
    assert len({arena.new_game("reinforcements").view(0) for _ in range(5)}) > 1


@pytest.mark.parametrize(
    "arguments",
    [{"players": 1}, {"players": 5}, {"damage": "lots"}, {"max_rounds": 0}, {"max_rounds": True}, {"max_turns": 9}],
)
def test_a_bad_option_is_rejected(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        arena.new_game("four-armies", **arguments)
