"""A house bot's fingerprint is its version. So a change in its play must come with a new version."""

import hashlib
import sqlite3
from contextlib import closing

import pytest

import arena
from arena.entrants.kinds.installed import HOUSE_BOTS
from arena.games import DEFAULT_GAMES
from arena.plugins import discovery
from arena.store import schema
from tests.organiser import ROOT

PLAY = {
    ("arena_bots.uniform:Uniform", 1): "34e46f7d2e1f",
    ("arena_bots.greedy:Greedy", 1): "ab2628219cbf",
    ("arena_bots.tactician:Tactician", 1): "e15172f71f2e",
    ("arena_bots.ismcts:Ismcts", 1): "5863e190348b",
    ("arena_bots.champion:Champion", 2): "36347dd3c6b9",
}


def digest(target):
    if "champion" in target:  # Its moves depend on how the processor rounds, so its weights stand for them.
        weights = sorted(ROOT.glob("arena/games/*/evaluation-*.npz"))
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


@pytest.mark.parametrize(("players", "status"), [(2, 0), (3, 2)])
def test_a_league_with_the_first_champion_resumes_only_at_two_seats(organiser, players, status):
    bots = [{"bot": "champion", "settings": {"effort": 1}}, "random", "greedy"][:players]
    league = {
        "bots": bots,
        "players": players,
        "games": "four-armies",
        "options": {"four-armies": {"max_rounds": 1}},
    }
    organiser.play(deals=1, **league)
    with closing(sqlite3.connect(organiser.folder / "results/league/league.sqlite")) as database, database:
        database.create_function("checksum", -1, schema.checksum)
        database.execute("UPDATE entrants SET identity = replace(identity, 'house 2', 'house')")
        database.execute(f"UPDATE entrants SET checksum = checksum({schema.COLUMNS['entrants']})")
    said = organiser.arena("run", organiser.league(deals=2, **league), status=status).stderr
    assert ("has changed with this version of arena" in said) == (players == 3)
