"""A house bot's fingerprint is its version. So a change in its play must come with a new version."""

import hashlib

import pytest

import arena
from arena.entrants.kinds.installed import HOUSE_BOTS
from arena.games import DEFAULT_GAMES
from arena.plugins import discovery
from tests.organiser import ROOT

PLAY = {
    ("arena_bots.uniform:Uniform", 1): "34e46f7d2e1f",
    ("arena_bots.greedy:Greedy", 1): "ab2628219cbf",
    ("arena_bots.tactician:Tactician", 1): "e15172f71f2e",
    ("arena_bots.ismcts:Ismcts", 1): "5863e190348b",
    ("arena_bots.champion:Champion", 1): "10cffbc2e9c0",
}


def digest(target):
    if "champion" in target:  # Its moves depend on how the processor rounds, so its weights stand for them.
        weights = sorted(ROOT.glob("arena/games/*/evaluation.npz"))
        return hashlib.sha256(b"".join(path.read_bytes() for path in weights)).hexdigest()[:12]
    moves = []
    for game in DEFAULT_GAMES:
        state = arena.new_game(game, 2, seed=1)
        bots = [discovery.load(target).by_hand({"iterations": 2}, seed=seat) for seat in range(2)]
        for seat, bot in enumerate(bots):
            bot.start(state.view(seat))
        for _ in range(60):
            if not state.is_over:
                moves.append(bots[state.to_move].choose(state.view(state.to_move)))
                state.play(moves[-1])
    return hashlib.sha256(" ".join(map(str, moves)).encode()).hexdigest()[:12]


@pytest.mark.parametrize("target", HOUSE_BOTS)
def test_a_house_bot_plays_as_its_version_always_has(target):
    assert digest(target) == PLAY[target, HOUSE_BOTS[target].version]
