"""The table, the career and the listings of a season."""

import csv
import shutil
from types import SimpleNamespace

import pytest

from arena.league.stored import read_league
from arena.reports.crosstable import build_crosstables
from arena.standings.leaderboard import add_movement
from tests.organiser import ROOT, Organiser
from tests.season import Season, source

pytestmark = pytest.mark.xdist_group("reading a season")
STRONG = "from arena_bots.greedy import Greedy\nclass Mine(Greedy): pass\n"
MIDDLING = STRONG.replace(
    "pass",
    """
    def choose(self, view):
        return super().choose(view) if self.rng.random() < 0.6 else self.rng.choice(view.legal_moves)
""",
)


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    """Heron is as good as random, then far better. Crane changes only a comment."""
    season = Season(
        Organiser(tmp_path_factory.mktemp("season"), real_processes=False),
        seed=3,
        max_games=300,
        deals=25,
        games="reinforcements",
        options=None,
        bots=None,
    )
    season.submit({"heron.py": source(), "crane.py": source(), "stork.py": MIDDLING})
    season.night()
    season.submit({"heron.py": STRONG, "crane.py": source("comment")})
    season.night()
    return season


def test_only_a_move_beyond_noise_is_marked(season):
    rows = {row["bot"]: row for row in season.overall()}
    assert rows["heron"]["movement"] > 0 and rows["heron"]["moved"] and not rows["crane"]["moved"]
    lines = season.organiser.arena("leaderboard").stdout.splitlines()
    assert "night 2" in lines[0] and max(map(len, lines)) <= 80
    assert "▲" in next(line for line in lines if "heron" in line)
    assert not set("▲▼=") & set(next(line for line in lines if "crane" in line))


def test_show_says_whether_a_new_version_is_better(season):
    heron, crane = (" ".join(season.organiser.arena("show", bot).stdout.split()) for bot in ("heron", "crane"))
    assert "Version 2 is better than version 1" in heron and "by night" in heron and "those of heron@2" in heron
    assert "Version 2 is not measurably different from version 1" in crane
    old = season.organiser.arena("show", "heron@1").stdout
    assert "those of heron@1" in old and "heron@1 is an old version" in old and "Version 2" not in old


def test_the_other_readers_know_entrants_and_versions(season):
    arena, json = season.organiser.arena, season.organiser.json
    assert {row["bot"] for row in json("leaderboard", "--crosstable")} == {"heron", "crane", "stork"}
    assert "heron@1" in {row["bot"] for row in json("leaderboard", "--crosstable", "--all-versions")}
    games = [game for game in season.games() if "heron" in game["seats"]]
    assert f"of {len(games)} games" in arena("replay", "--bot", "heron").stderr
    assert json("balance", "--bot", "heron", "--bot", "crane")
    assert [json("leagues")[0][field] for field in ("night", "bots")] == [2, 3]
    row = next(csv.DictReader(arena("export", "--format", "csv").stdout.splitlines()))
    assert (row["night"], row["versions"]) == ("1", "[1, 1]")
    assert "Its nights are 1 to 2" in arena("leaderboard", "--night", 3, status=2).stderr


def test_the_heading_counts_every_night(season):
    heading = " ".join(season.organiser.arena("leaderboard").stdout.split())
    nights = [game["night"] for game in season.games()]
    assert f"{nights.count(2)} games that night, {len(nights)} in all" in heading


def test_a_bots_page_names_who_beats_it_and_its_earlier_places(season):
    shown = " ".join(season.organiser.arena("show", "stork").stdout.split())
    assert "it loses to heron@2 (" in shown and "Its latest places: night 1: 1 of 3, night 2: 2 of 3" in shown


def test_scores_against_an_older_version_are_kept(organiser):
    season = Season(organiser, max_games=2)
    for version in ("one", "two"):
        season.submit({"heron.py": source(version)})
        season.night()
    brief, whole = (organiser.arena("show", "random", *more).stdout for more in ([], ["--all"]))
    assert "against heron@1" not in brief and "--all adds its scores against 1 older version" in brief
    assert "against heron@1 (old version)" in whole and "against heron@2  " in whole


def test_the_crosstable_marks_bots_whose_earlier_versions_met(organiser):
    season = Season(organiser, bots=None, seed=1)
    season.submit({f"{bot}.py": source() for bot in "abc"})
    season.night()
    season.submit({f"{bot}.py": source("new") for bot in "abc"})
    season.change(max_games=4)
    season.night()
    with read_league(organiser.folder / "results/term") as league:
        report = build_crosstables(league, league.leaderboard())
    pairs = [{tuple(game["seats"]) for game in season.games() if game["night"] == night} for night in (1, 2)]
    assert report.met_before["overall"] == pairs[0] - pairs[1] != set()
    assert " old " in organiser.arena("leaderboard", "--crosstable").stdout


def test_a_league_without_nights_says_so(played):
    assert "has no nights" in played.arena("leaderboard", "--night", 1, status=2).stderr
    assert {row["state"] for row in played.json("submissions")} == {"playing"}


def test_the_season_that_is_shipped_turns_nobody_down(organiser):
    shutil.copytree(ROOT / "tournaments/inbox", organiser.folder / "inbox")
    text = (ROOT / "tournaments/season.toml").read_text()
    organiser.files({"season.toml": text.replace("max_games = 2000", "max_games = 20")})
    assert "among 5 entrants. Nobody was rejected." in organiser.arena("run", "season.toml").stderr


def test_a_bot_does_not_move_because_another_comes_or_goes():
    def table(*bots):
        return {
            "overall": [SimpleNamespace(bot=bot, rank=n, rank_low=n, rank_high=n) for n, bot in enumerate(bots, 1)]
        }

    for before, after, moved in (("abc", "bc", ""), ("bc", "abc", ""), ("abc", "cb", "cb")):
        add_movement(now := table(*after), table(*before), tests_significance=True)
        assert "".join(row.bot for row in now["overall"] if row.movement.is_significant) == moved
