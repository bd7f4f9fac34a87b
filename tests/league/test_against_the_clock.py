"""A ladder with `hours`. The bots are slow by sleeping, so that a busy machine changes little."""

from collections import Counter

import pytest

from arena.referee import seeds
from arena.store.reader import reading
from tests.organiser import BRIEF, wait_until

pytestmark = pytest.mark.slow

KEYS = {"format": "ladder", "games": "four-armies", "options": BRIEF, "deals": 10}
TWINS = ["random", {"name": "twin", "bot": "random"}]


@pytest.mark.parametrize("workers", [1, 2])
def test_a_dawdler_holds_up_nobody_and_is_named(organiser, workers):
    bots = [organiser.bot("dawdle", "time.sleep(1.5)"), "random", "greedy", "tactician"]
    keys = {"format": "ladder", "games": "reinforcements", "limits": {"move_seconds": 0.25}}
    games = organiser.play(workers=workers, bots=bots, hours=0.03, **keys)
    assert [game["id"] for game in games] == list(range(1, len(games) + 1))
    ranked = [row["bot"] for row in organiser.json("leaderboard", "--game", "overall")]
    assert ranked == ["tactician", "greedy", "random"]
    with reading(organiser.folder / "results/league") as store:
        assert store.reports("dawdle")["reinforcements"].decisions < 6  # Its share would allow 18.
    assert "It needs hours = 0." in organiser.ran.stderr
    assert "dawdle sleeps or waits for 1." in organiser.ran.stdout


def test_every_game_that_ends_is_stored_whole_and_follows_from_the_seed(organiser):
    marks = organiser.folder / "marks"
    body = f"def finish(self, view): open('{marks}', 'a').write('x')"
    slow = organiser.bot("slow", "time.sleep(0.01)", body=body)
    games = organiser.play(workers=2, bots=["random", slow], hours=0.001, confinement="off", **KEYS)
    assert "its time is up" in organiser.ran.stdout
    assert len(games) == len(marks.read_text())
    assert set(Counter((game["round"], game["deal"]) for game in games).values()) == {2}
    with reading(organiser.folder / "results/league") as store:
        for game in store.games():
            table = seeds.table_seed(7, game.game, game.round, game.seats)
            assert game.seed == seeds.derive(table, "deal", game.deal)


def test_no_bot_takes_more_than_its_share_and_more_hours_give_it_more(organiser):
    bots = [organiser.bot("slow", "time.sleep(0.01)"), "random", "greedy"]
    keys = KEYS | {"bots": bots, "deals": 1}

    def taken(hours):
        organiser.play(hours=hours, **keys)
        with reading(organiser.folder / "results/league") as store:
            return store.reports("slow")["four-armies"].held

    first = taken(0.001)
    assert first < taken(0.002) < 0.002 * 3600 * 2 / 3 + 0.5  # It may finish a deal.


def test_a_bot_that_stalls_has_one_game_given_up_and_then_rests(organiser):
    marks = organiser.folder / "marks"
    body = f"def start(self, view): open('{marks}', 'a').write('x'); self.stalls = os.path.getsize('{marks}') > 3"
    staller = organiser.bot("staller", "time.sleep(1.9 * self.stalls)", body=body)
    keys = KEYS | {"deals": 1, "confinement": "off", "players": 3}
    games = organiser.play(bots=[staller, *TWINS], hours=0.005, **keys | {"limits": {"move_seconds": 9}})
    assert "have had their time" in organiser.ran.stdout
    assert len(marks.read_text()) == len(games) + 1


def test_a_killed_run_carries_on_and_plays_no_deal_again(organiser):
    league = organiser.league(bots=[*TWINS, "greedy"], hours=1, max_games=600, **KEYS | {"deals": 1})
    run = organiser.start("run", league, "--workers", 2)
    wait_until(organiser.stored)
    run.kill()
    run.communicate()
    before = organiser.export()
    after = organiser.play(bots=[*TWINS, "greedy"], max_games=len(before) + 40, **KEYS | {"deals": 1})
    assert after[: len(before)] == before
    assert len({(game["round"], game["deal"], *game["seats"]) for game in after}) == len(after) > len(before)


def test_a_bot_that_is_slow_only_in_the_later_rotations_forfeits_them_in_the_end(organiser):
    sly = organiser.bot("sly", "time.sleep(1.9 * (view.seat == 0))")
    keys = KEYS | {"options": {}, "limits": {"start_seconds": 1, "move_seconds": 0.5}}
    games = organiser.play(bots=["random", sly], hours=0.001, **keys)
    faults = [(game["seats"][fault["seat"]], fault["detail"]) for game in games for fault in game["faults"]]
    assert (len(games), [(bot, "held up its table" in detail) for bot, detail in faults]) == (2, [("sly", True)])
