"""Leagues with `hours`. Most run on a simulated clock, on which a bot's `time.sleep` takes no real time."""

import re
from collections import Counter

import pytest

from arena.formats.ladder import Ladder
from arena.league.progress import RunObserver
from arena.league.run import run_league
from arena.referee import seeds
from arena.store.reader import reading
from tests.in_process import SimulatedPool
from tests.organiser import BRIEF, resolved, wait_until

KEYS = {"format": "ladder", "games": "four-armies", "options": BRIEF, "deals": 10}
TWINS = ["random", {"name": "twin", "bot": "random"}]


@pytest.fixture
def simulate(organiser, monkeypatch):
    """Returns a function that plays a league, and returns its export. What the run said is in `organiser.said`."""

    def play(stem="league", workers=1, **keys):
        observer, organiser.said = RunObserver(), []
        observer.say = organiser.said.append
        tournament = resolved(organiser.league(stem, **KEYS | keys))
        with monkeypatch.context() as patches:
            organiser.board = run_league(tournament, SimulatedPool(patches, workers), observer).board
        return organiser.export(stem)

    return play


def report(organiser, bot):
    with reading(organiser.folder / "results/league") as store:
        (only,) = store.reports(bot).values()
    return only


def faults(games):
    return [(game["seats"][fault["seat"]], fault["detail"]) for game in games for fault in game["faults"]]


@pytest.mark.parametrize("workers", [1, 2])
def test_a_dawdler_holds_up_nobody_and_is_named(organiser, simulate, workers):
    bots = [organiser.bot("dawdle", "time.sleep(1.5)"), "random", "greedy", "tactician"]
    games = simulate(workers=workers, bots=bots, games="reinforcements", options={}, hours=0.03)
    assert [game["id"] for game in games] == list(range(1, len(games) + 1))
    assert [row.bot for row in organiser.board.tables["overall"]] == ["tactician", "greedy", "random"]
    assert report(organiser, "dawdle").decisions < 6  # Its share would allow 18.
    assert "It needs hours = 0." in organiser.said[-1]
    assert re.findall("Too slow: (.*)", organiser.arena("leaderboard").stdout) == [
        "dawdle takes 1.5 s a move, and finished no game."
    ]


def test_a_bot_that_finished_few_games_is_marked_and_the_others_are_not(organiser, simulate):
    bots = [organiser.bot("slow", "time.sleep(0.02)"), *TWINS, "greedy"]
    simulate(bots=bots, hours=0.002)
    assert re.findall(r"Too slow: (\w+) .* finished only", organiser.arena("leaderboard").stdout) == ["slow"]


def test_every_game_that_ends_is_stored_whole_and_follows_from_the_seed(organiser):
    marks = organiser.folder / "marks"
    body = f"def finish(self, view): open('{marks}', 'a').write('x')"
    slow = organiser.bot("slow", "time.sleep(0.01)", body=body)
    games = organiser.play(workers=2, bots=["random", slow], hours=0.0005, confinement="off", **KEYS)
    assert "its time is up" in organiser.ran.stdout
    assert len(games) == len(marks.read_text())
    assert set(Counter((game["round"], game["deal"]) for game in games).values()) == {2}
    with reading(organiser.folder / "results/league") as store:
        for game in store.games():
            table = seeds.table_seed(7, game.game, game.round, game.seats)
            assert game.seed == seeds.derive(table, "deal", game.deal)


def test_no_bot_takes_more_than_its_share_and_more_hours_give_it_more(organiser, simulate):
    def taken(hours):
        simulate(bots=[organiser.bot("slow", "time.sleep(0.01)"), "random", "greedy"], deals=1, hours=hours)
        return report(organiser, "slow").held

    first = taken(0.001)
    assert first < taken(0.002) < 0.002 * 3600 * 2 / 3 + 0.5  # It may finish a deal.


def test_a_bot_that_stalls_plays_its_game_out_and_then_rests(organiser, simulate):
    marks = organiser.folder / "marks"
    body = f"def start(self, view): open('{marks}', 'a').write('x'); self.stalls = os.path.getsize('{marks}') == 5"
    staller = organiser.bot("staller", "time.sleep(1.9 * self.stalls)", body=body)
    games = simulate(bots=[staller, *TWINS], hours=0.005, deals=1, players=3, limits={"move_seconds": 9})
    assert "have had their time" in organiser.board.stop_reason
    assert (len(games), faults(games)) == (len(marks.read_text()) - 1, [])  # Its first game was the trial.


def test_a_killed_run_resumes_and_plays_no_deal_again(organiser):
    league = organiser.league(bots=[*TWINS, "greedy"], hours=1, max_games=600, **KEYS | {"deals": 1})
    run = organiser.start("run", league, "--workers", 2)
    wait_until(organiser.stored)
    run.kill()
    run.communicate()
    before = organiser.export()
    after = organiser.play(bots=[*TWINS, "greedy"], max_games=len(before) + 40, **KEYS | {"deals": 1})
    assert after[: len(before)] == before
    assert len({(game["round"], game["deal"], *game["seats"]) for game in after}) == len(after) > len(before)


def test_a_bot_that_is_slow_only_in_the_later_rotations_forfeits_them_in_the_end(organiser, simulate):
    sly = organiser.bot("sly", "time.sleep(0.5 * (view.seat == 0))")
    games = simulate(
        bots=["random", sly], hours=0.001, options={}, limits={"start_seconds": 1, "move_seconds": 0.5}
    )
    assert (len(games), [(bot, "held up its table" in detail) for bot, detail in faults(games)]) == (
        2,
        [("sly", True)],
    )


def test_an_honest_bot_does_not_forfeit_a_long_game_at_the_deadline(organiser, simulate):
    """Its trial suggests 50 decisions a game, and two bots that only discard make hundreds."""
    steady = organiser.bot("steady", "time.sleep(0.1); return view.legal_moves[-1]")
    idle = organiser.bot("idle", "return view.legal_moves[-1]")
    keys = {"games": "reinforcements", "options": {"reinforcements": {"max_turns": 2000}}}
    games = simulate(bots=[steady, idle], hours=0.001, limits={"start_seconds": 1}, **keys)
    assert report(organiser, "steady").seconds > 100
    assert (len(games), faults(games)) == (2, [])


STALLS = """
def start(self, view):
    with open({marks!r}, "a") as marks:
        marks.write("x")
    self.stalls = os.path.getsize({marks!r}) >= {first}
"""


@pytest.mark.parametrize("limit", ["deadline", "share", "deadline of a format in stages"])
@pytest.mark.parametrize("first", [1, 2, 3, 6, 9])
def test_stalling_gets_no_game_dropped(organiser, simulate, monkeypatch, limit, first):
    """From its `first` game on, the bot takes all of each move's time. Only the trial may go unstored."""
    marks = organiser.folder / "marks"
    staller = organiser.bot("staller", "time.sleep(self.stalls)", body=STALLS.format(marks=str(marks), first=first))
    in_stages = "stages" in limit
    if in_stages:
        monkeypatch.setattr(Ladder, "plays_against_the_clock", lambda *_: False)
    others = [*TWINS, "greedy"] if limit == "share" else ["random"]
    games = simulate(bots=[staller, *others], hours=0.002, deals=2)
    played = [game for game in games if "staller" in game["seats"] and game["decisions"]]
    assert len(marks.read_text()) >= first
    assert len(played) == len(marks.read_text()) - (0 if in_stages else 1)
