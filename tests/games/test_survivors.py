"""The house rule that ranks the survivors of a capped game."""

import pytest

import arena
from arena.plugins.games import get_game


def last_turn(stacks, survivors):
    """Seats with no stacks are out."""
    kingdoms = [{"stacks": own} for own in stacks]
    position = {"game": "reinforcements", "players": len(stacks), "kingdoms": kingdoms, "turn": 5}
    position["kingdoms"][0]["hand"] = "red-1"
    state = arena.load_position(position | {"options": {"max_turns": 5, "survivors": survivors}})
    state.play("end")
    return state


@pytest.mark.parametrize(
    ("stacks", "tied", "ranked"),
    [
        ([["red-7"], ["blue-1 blue-2"], []], (1, 1, 3), (2, 1, 3)),
        ([["red-2", "red-3"], ["blue-7 blue-6"], ["green-1", "green-2"]], (1, 1, 1), (1, 3, 1)),
    ],
)
def test_kingdoms_are_ranked_by_their_cards_and_then_by_their_stacks(stacks, tied, ranked):
    assert (last_turn(stacks, "tied").ranks, (state := last_turn(stacks, "ranked")).ranks) == (tied, ranked)
    assert "ranked by the number of cards" in get_game("reinforcements").describe_ending(state)


def test_armies_are_ranked_by_their_health_and_a_dead_king_stays_below():
    seen_a_dead_king = False
    for seed in range(25):
        state = arena.new_game("four-armies", 3, seed, max_rounds=6, survivors="ranked")
        while not state.is_over:
            state.play(max(state.legal_moves, key=lambda move: "K" in str(move)))
        armies = state.view(0).armies
        keys = [(army.king_alive, sum(army.health), army.health[-1]) for army in armies]
        for seat in (seat for seat in range(3) if armies[seat].king_alive):
            assert state.ranks[seat] == 1 + sum(key > keys[seat] for key in keys)
        seen_a_dead_king |= sum(army.king_alive for army in armies) == 2
    assert seen_a_dead_king


def test_a_ranked_game_still_counts_as_capped(organiser):
    options = {"reinforcements": {"max_turns": 2, "survivors": "ranked"}}
    games = organiser.play(games="reinforcements", deals=4, options=options)
    assert {game["ending"] for game in games} == {"capped"} and any(2 in game["ranks"] for game in games)
    assert "games capped 100.0%" in " ".join(organiser.arena("balance").stdout.split())
