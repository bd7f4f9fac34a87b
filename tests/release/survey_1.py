"""A program written against the first release. It uses all that docs/reference.md lists, and prints what it found.

It names each field that it reads, so a later version may add fields. Never change what it asks: the answers
are pinned. It runs in the folder that scripts/pin_release.py makes.
"""

import copy
import json
import pickle
import zlib
from enum import Enum
from random import Random

import arena
import arena.testing
import arena.training
from arena.games import four_armies as armies
from arena.games import reinforcements as kingdoms
from arena_bots.greedy import Greedy
from arena_bots.ismcts import Ismcts
from arena_bots.tactician import Tactician
from arena_bots.uniform import Uniform

GAMES = {
    "four-armies": {"damage": "die", "suits": "draft", "max_rounds": 200},
    "reinforcements": {"max_turns": 400},
}
EVERY_VIEW = "game players seat to_move ranks hand legal_moves legal_actions"
FIELDS = {
    armies.FourArmiesView: f"{EVERY_VIEW} phase round leader armies battle",
    armies.Army: "suit health living fought hand_size king_alive",
    armies.Battle: "attacker defender card",
    armies.Event: "kind seat card opponent roll amount",
    kingdoms.ReinforcementsView: f"{EVERY_VIEW} phase turn kingdoms actions discard_pile draw_pile_size unseen",
    kingdoms.Kingdom: "stacks hand_size totems shielded is_out known_cards",
    kingdoms.Stack: "cards colour face_up turned_up",
    kingdoms.Actions: "main barrage fortify adapt discarding doubled",
    kingdoms.Event: "kind seat card opponent stack amount totem",
}
# These are made from their fields, by place or by name.
VALUES = {
    armies.Card: "rank suit",
    armies.ChooseSuit: "suit",
    armies.Attack: "card opponent",
    armies.Defend: "card",
    armies.Heal: "card",
    armies.Revive: "card",
    kingdoms.Card: "colour face",
    kingdoms.Found: "card",
    kingdoms.Attack: "card opponent stack position",
    kingdoms.Defend: "card stack",
    kingdoms.Discard: "card",
    kingdoms.Adapt: "card stack position",
    kingdoms.Reorder: "stack first second",
    kingdoms.UseTotem: "totem card opponent stack",
    kingdoms.EndTurn: "",
}
found = {}


def plain(value):
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if type(value) in VALUES:
        return note_value(value)
    if type(value) in FIELDS:
        return {name: plain(getattr(value, name)) for name in FIELDS[type(value)].split()}
    return value


def note_value(value):
    kind = type(value)
    if (title := f"{kind.__name__} {value}") not in found:
        fields = {name: getattr(value, name) for name in VALUES[kind].split()}
        assert kind(*fields.values()) == kind(**fields) == pickle.loads(pickle.dumps(value)) == value
        assert kind.__match_args__[: len(fields)] == tuple(fields)
        worth = {name: getattr(value, name, None) for name in ("value", "full_health", "base_power")}
        found[title] = {"is a move": isinstance(value, arena.Move), **worth, "fields": plain((*fields.values(),))}
    return str(value)


def digest(data):
    return zlib.crc32(json.dumps(data).encode())


def survey_view(view):
    assert isinstance(view, arena.View)
    assert view in {pickle.loads(pickle.dumps(view))}
    measure = view.health if view.game == "four-armies" else view.power
    sample = view.sample_state(Random(1))
    return {
        **plain(view),
        "options": [view.options[name] for name in GAMES[view.game]],
        "health or power": [measure(card) for card in view.hand],
        "encoding": digest([round(number, 6) for number in view.encode()]),
        "sampled hands": [plain(sample.view(seat).hand) for seat in range(view.players)],
    }


def survey_game(game, players, seed):
    rng, state = Random(seed), arena.new_game(game, players=players, seed=seed, **GAMES[game])
    assert isinstance(state, arena.State)
    found[f"{game} {players} {seed}: playout"] = copy.deepcopy(state).copy().playout(Random(2))
    decision = 0
    while not state.is_over:
        moves = state.legal_moves
        plain(moves)
        if decision % 13 == 0:
            found[f"{game} {players} {seed}: view {decision}"] = survey_view(state.view(state.to_move))
        building = [move for move in moves if str(move).startswith(("defend", "adapt", "reorder", "totem"))]
        move = rng.choice(building if building and rng.random() < 0.8 else moves)
        state.play(str(move) if decision % 2 else move)
        decision += 1
    found[f"{game} {players} {seed}: end"] = {"ranks": state.ranks, **state.figures, **survey_view(state.view(0))}
    for event in state.view(0).history:
        found.setdefault(f"{game}: first {event.kind}", {**plain(event), "told": str(event)})
    found[f"{game} {players} {seed}: history"] = digest(plain(state.view(0).history))
    try:
        state.play("end")
    except arena.IllegalMove as error:
        found["IllegalMove is a ValueError"] = isinstance(error, ValueError)


def survey_house_bots(game, players):
    """Under their default settings, which the stored leagues are too short for."""
    state, rng = arena.new_game(game, players, 5), Random(5)
    for _ in range(12):
        state.play(rng.choice(state.legal_moves))
    view = state.view(state.to_move)
    for kind in (Uniform, Greedy, Tactician, Ismcts):
        bot = kind()
        bot.rng = Random(3)
        bot.start(view)
        found[f"{game} {players}: {kind.__name__}"] = [str(bot.choose(view)), bot.rng.random()]


def survey_training(game):
    table, steps = arena.training.env(game, players=3, **GAMES[game]), []
    table.reset(seed=1)
    for agent in table.agent_iter():
        seen, reward, over, _, _ = table.last()
        actions = seen["action_mask"].nonzero()[0].tolist()
        steps.append([agent, len(seen["observation"]), len(seen["action_mask"]), actions, float(reward)])
        table.step(None if over else actions[0])
    found[f"{game}: training"] = [steps[0], steps[-1], digest(steps)]


def survey_classes():
    bot = arena.Bot()
    limits = [bot.limits.move_seconds, bot.limits.start_seconds, bot.limits.memory_mb]
    found["Bot"] = [list(bot.games), dict(bot.settings), limits, isinstance(bot.rng, Random)]
    found["Bot's methods"] = [bot.start(None), bot.finish(None), callable(bot.choose)]
    for kind in (armies.Rank, armies.Suit, kingdoms.Colour, kingdoms.Face, kingdoms.Totem):
        found[kind.__name__] = {member.name: member.value for member in kind}
    found["BotCompliance"] = {name: True for name in dir(arena.testing.BotCompliance) if name.startswith("test_")}


if __name__ == "__main__":
    survey_classes()
    for game in GAMES:
        survey_training(game)
        for players in (2, 3, 4):
            survey_house_bots(game, players)
            for seed in range(3):
                survey_game(game, players, seed)
    found["stored_view"] = survey_view(arena.stored_view("round-robin", game=3, decision=4, results="finished"))
    print(json.dumps(found, indent=0))
