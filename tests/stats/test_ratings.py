import random
from collections import defaultdict

import pytest
import trueskill

from arena.stats import ratings

PACKAGE = trueskill.TrueSkill(tau=0)


def by_the_package(games):
    table = defaultdict(PACKAGE.create_rating)
    for seats, ranks in games:
        rated = PACKAGE.rate([(table[bot],) for bot in seats], ranks)
        table.update({bot: rating for bot, (rating,) in zip(seats, rated, strict=True)})
    return table


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_fast_path_equals_the_package_draws_included(players):
    rng = random.Random(players)
    tables = [rng.sample(range(6), players) for _ in range(1500)]
    games = [(seats, [round(rng.gauss(bot / 2, 1)) for bot in seats]) for seats in tables]
    ours = defaultdict(ratings.new_rating)
    for seats, ranks in games:
        ratings.rate([ours[bot] for bot in seats], ranks)
    for bot, rating in by_the_package(games).items():
        assert ours[bot] == pytest.approx([rating.mu, rating.sigma**2], rel=1e-9)


@pytest.mark.parametrize("ranks", [[2, 1], [1, 1], [3, 2, 1]])
def test_an_extreme_upset_ends_nothing(ranks):
    table = [[500.0, 1.0], [0.0, 1.0], [-500.0, 1.0]][: len(ranks)]
    ratings.rate(table, ranks)
    assert table[0] == [500, 1]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_leagues_ratings_are_the_packages_for_its_export(organiser, players):
    bots = ["random", "greedy", organiser.bot("third"), organiser.bot("fourth", "assert self.rng.random() > 0.002")]
    keys = {"players": players, "bots": bots, "options": {"four-armies": {"max_rounds": 15}}}
    organiser.play(deals=3, **keys)
    games = organiser.play(deals=5, **keys)
    assert {"won", "capped"} <= {game["ending"] for game in games}
    for row in organiser.json("leaderboard"):
        own = [game for game in games if row["game"] in ("overall", game["game"])]
        rating = by_the_package((game["seats"], game["ranks"]) for game in own)[row["bot"]]
        assert [row["mu"], row["sigma"], row["rating"]] == pytest.approx(
            [*rating, PACKAGE.expose(rating)], abs=1e-8
        )
        firsts = [
            g["ranks"].count(1) for g in own if dict(zip(g["seats"], g["ranks"], strict=True)).get(row["bot"]) == 1
        ]
        assert (row["wins"], row["draws"]) == (firsts.count(1), len(firsts) - firsts.count(1))
        assert row["wins"] + row["draws"] + row["losses"] == row["games"]
