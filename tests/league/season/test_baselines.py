import pytest

from tests import runs
from tests.organiser import bot_source
from tests.season import Season


def test_each_version_plays_each_baseline_until_the_test_decides(organiser):
    bots = [{"name": "strong", "bot": "tactician"}, {"name": "weak", "bot": "random"}]
    season = Season(
        organiser, bots=bots, baselines="random", submissions=None, options=None, deals=10, max_games=240
    )
    season.change(baseline_share=1, seed=1)
    season.night()
    grades = {row["name"]: row for row in organiser.json("grades")}
    assert {name: row["place"] for name, row in grades.items()} == {"strong": 1, "weak": 2}
    strong = grades["strong"]
    assert strong["random_verdict"] == "better" != grades["weak"]["random_verdict"]
    assert 0.5 < strong["random_low"] < strong["random_score"] < strong["random_high"]
    assert "Better than random: strong." in organiser.arena("leaderboard").stdout
    runs.write(organiser.folder, "finals", format="knockout", seeding="term", top=2, deals=1)
    organiser.arena("run", "finals.toml", "--workers", 1)
    assert {row["bot"] for row in organiser.json("leaderboard", "finals")} == {"strong", "weak"}


@pytest.mark.parametrize("players", [2, 4])
def test_the_baselines_come_first_and_keep_to_their_share(organiser, players):
    bots = [{"name": f"bot{number}", "bot": "random"} for number in range(8)]
    season = Season(organiser, bots=bots, baselines=["greedy"], submissions=None, players=players)
    season.change(max_games=80, baseline_share=0.2)
    season.night()
    games = season.games()
    assert all("greedy" in game["seats"] for game in games[:16])
    assert {bot for game in games[:16] for bot in game["seats"]} == {"greedy", *(bot["name"] for bot in bots)}
    assert sum("greedy" in game["seats"] for game in games[16:]) < len(games[16:]) * 0.8
    assert "Undecided verdicts: 8" in organiser.arena("grades").stderr


def test_a_night_against_the_clock_tests_its_entrants_too(organiser):
    season = Season(organiser, bots=None, baselines=["greedy"], max_games=None, hours=0.001, rate_by="adjusted")
    season.submit({"heron.py": bot_source(), "egret.py": bot_source()})
    season.night()
    assert all(row["greedy_score"] is not None for row in organiser.json("grades"))
