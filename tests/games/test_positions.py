"""Tests loading and dumping positions, and the events of `export --events`."""

import json
from collections import Counter
from itertools import product
from random import Random

import pytest

import arena
from arena.engine.json_view import view_to_json
from arena.games import DEFAULT_GAMES
from tests.games.walks import VARIANTS

ARMIES = {
    "game": "four-armies",
    "armies": [{"suit": "clubs", "hand": "JC 2C"}, {"suit": "hearts", "hand": ["KH", "AH"], "health": {"KH": 1}}],
}
KINGDOMS = {
    "game": "reinforcements",
    "kingdoms": [{"hand": "red-7", "stacks": ["blue-1"]}, {"stacks": ["green-1 green-2 green-3"]}],
}


def states(game, players, seed, **options):
    state, rng = arena.new_game(game, players, seed, **options), Random(seed)
    for _ in range(400):
        if not state.is_over:
            yield state
            state.play(rng.choice(state.legal_moves))


def table_of(view):
    data = view_to_json(view, 10**6)
    for army in data.get("armies", []):
        army["fought"].sort()
    return data


@pytest.mark.parametrize(("game", "options", "players"), [*product(DEFAULT_GAMES, [{}], [2, 3, 4]), *VARIANTS])
def test_every_real_position_loads_as_it_was_and_plays_on(game, options, players):
    for number, state in enumerate(states(game, players, players, **options)):
        position = json.loads(json.dumps(arena.dump_position(state)))
        loaded = arena.load_position(position, seed=1)
        assert arena.dump_position(loaded) == position
        assert table_of(loaded.view(state.to_move)) == table_of(state.view(state.to_move))
        if number % 40 == 0:
            loaded.view(0).sample_state(Random(0)).playout(Random(0))
            assert loaded.playout(Random(0))


def test_a_short_position_is_enough_and_its_seed_repeats():
    assert list(map(str, arena.load_position(ARMIES).legal_moves)) == ["attack 2C 1", "attack JC 1"]
    assert len({arena.load_position(ARMIES, seed=1).playout(Random(0)) for _ in range(9)}) == 1
    state = arena.load_position(KINGDOMS)
    state.play("attack red-7 1:0")
    assert state.ranks == (1, 2)


def edited(position, path, value):
    clone = inner = json.loads(json.dumps(position))
    *parents, last = [int(part) if part.isdecimal() else part for part in path.split(".")]
    for part in parents:
        inner = inner[part]
    inner[last] = value
    return clone


@pytest.mark.parametrize(
    ("position", "path", "value", "cause"),
    [
        (ARMIES, "armies.0.hand", "JH", r"armies\[0\]: .*JH is not of this army's suit"),
        (ARMIES, "armies.0.hand", "JC JC", "twice"),
        (ARMIES, "armies.0.hand", "JX", r'hand\[0\]: no card is named "JX"'),
        (ARMIES, "armies.1.health.AH", 0, "AH is in the hand, but is dead"),
        (ARMIES, "armies.1.health.KH", 11, "from 0 to 10"),
        (ARMIES, "armies.1", {"suit": "clubs"}, "the same suit"),
        (ARMIES, "armies.1", {"suit": "spades", "health": {"KS": 0}}, "would be over"),
        (ARMIES, "armies.0.hand", [], "has no legal move"),
        (ARMIES, "phase", "defend", "needs an attacking card"),
        (ARMIES, "players", 3, "3 items, one for each seat"),
        (ARMIES, "rounds", 3, 'Did you mean "round"'),
        (KINGDOMS, "discard_pile", "red-7 red-7", "red-7 appears 3 times, but the deck has 2"),
        (KINGDOMS, "kingdoms.0.stacks", ["red-1 blue-1"], "two colours"),
        (KINGDOMS, "kingdoms.0.stacks", ["red-1 red-1 red-1 red-1"], "at most 3"),
        (KINGDOMS, "kingdoms.0.known_cards", "red-1", "neither in the hand nor face down"),
        (KINGDOMS, "kingdoms.1.stacks", [], "would be over"),
        (KINGDOMS, "actions", {"barrage": 1}, "barrage: .*from 0 to 0"),
    ],
)
def test_an_impossible_position_is_rejected_with_its_cause(position, path, value, cause):
    with pytest.raises(ValueError, match=cause):
        arena.load_position(edited(position, path, value))


def paths_and_values(data, path=""):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        yield f"{path}{key}", value
        yield from paths_and_values(value, f"{path}{key}.")


@pytest.mark.parametrize(("game", "options"), [*product(DEFAULT_GAMES, [{}]), VARIANTS[0][:2]])
def test_any_edit_is_rejected_or_gives_a_game_that_plays_on(game, options):
    rng, outcomes = Random(0), Counter()
    positions = [arena.dump_position(state) for state in states(game, 3, 1, **options)]
    for _ in range(600):
        position = rng.choice([*positions[:9], *rng.sample(positions, 20)])
        path, old = rng.choice(list(paths_and_values(position)))
        same_type = [value for _, value in paths_and_values(rng.choice(positions)) if type(value) is type(old)]
        value = rng.choice(
            same_type if same_type and rng.random() < 0.8 else [None, -1, True, "", [], {}, [[]], 1.5]
        )
        try:
            state = arena.load_position(edited(position, path, value), seed=1)
        except arena.ArenaError:
            outcomes["rejected"] += 1
            continue
        outcomes["loaded"] += 1
        for seat in range(state.players):
            state.view(seat).sample_state(rng).view(seat).encode()
        for _ in range(15):
            state.is_over or state.play(rng.choice(state.legal_moves))
    assert min(outcomes["rejected"], outcomes["loaded"]) > 100


def test_a_stored_decision_is_written_as_a_position(played):
    position = json.loads(played.arena("replay", "league", 1, "--position", 5).stdout)
    view = arena.stored_view("league", 1, 5, results=played.folder / "results")
    assert table_of(arena.load_position(position).view(view.seat)) == table_of(view)
    assert "leave out --seat" in played.arena("replay", "league", 1, "--position", 5, "--seat", 0, status=2).stderr


def test_the_exported_events_have_every_draw_and_die(played):
    games = list(map(json.loads, played.arena("export", "league", "--events", "--details").stdout.splitlines()))
    assert [{key: game[key] for key in game if key != "events"} for game in games] == played.export()
    kinds = Counter()
    for game in games[:60]:
        hands = [Counter() for _ in game["seats"]]
        for before, event in zip([{}, *game["events"]], game["events"], strict=False):
            kind, hand, card = event["kind"], hands[event["seat"]], event["card"]
            kinds[game["game"], kind] += 1
            if kind == "round":
                hands = [Counter() for _ in hands]
            elif kind in ("draw", "take", "green-totem"):
                hand[card] += 1
            elif kind in ("attack", "mage-attack", "defend", "discard", "adapt"):
                hand[card] -= 1
                assert card and hand[card] >= 0, (game["id"], event)
            if before.get("kind") == "heal" and before["roll"] % 2 == 0:
                assert kind == "healing-roll" and event["roll"] >= before["amount"]
        assert game["events"][-1]["decisions"] == game["decisions"]
    assert kinds["four-armies", "healing-roll"] and kinds["reinforcements", "flip"]
