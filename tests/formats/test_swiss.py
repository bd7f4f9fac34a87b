import math
import random
import re
from collections import Counter
from itertools import combinations

import pytest
import rustworkx
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.formats import swiss_pairing
from arena.stats import tie_breaks


def rounds(size, count, players, rng):
    """Yields the standings before each round, and its tables."""
    bots, meetings = [f"bot {number}" for number in range(size)], []
    for _ in range(count):
        standings = tie_breaks.standings(bots, meetings, players)
        tables = swiss_pairing.pair(standings, {bot: ["game"] for bot in bots}, players)
        yield standings, tables
        meetings += [{bot: rng.randrange(3) for bot in table} for table in tables]


def have_met(standings, one, other):
    return other in dict(standings[one].results)


def can_avoid_rematches(standings, bots):
    graph = rustworkx.PyGraph()
    graph.add_nodes_from(bots)
    new = [(a, b) for a, b in combinations(range(len(bots)), 2) if not have_met(standings, bots[a], bots[b])]
    graph.add_edges_from_no_data(new)
    return 2 * len(rustworkx.max_weight_matching(graph, max_cardinality=True)) == len(bots)


@pytest.mark.parametrize("size", range(2, 34))
@settings(max_examples=4, derandomize=True, deadline=None, database=None)
@given(seed=st.integers(0, 10**6))
def test_the_swiss_rules_hold_in_every_round(size, seed):
    for standings, tables in rounds(size, size - 1, 2, random.Random(seed)):
        assert sorted(bot for table in tables for bot in table) == sorted(standings)
        pairs, byes = [t for t in tables if len(t) == 2], [t[0] for t in tables if len(t) == 1]
        assert byes == [bot for bot in standings if not standings[bot].byes][-1:] * (size % 2)
        if any(have_met(standings, *pair) for pair in pairs):
            assert not can_avoid_rematches(standings, [bot for pair in pairs for bot in pair])

        def distance(*some, standings=standings):
            return sum(
                1e6 * have_met(standings, a, b) + (standings[a].points - standings[b].points) ** 2 for a, b in some
            )

        for (a, b), (c, d) in combinations(pairs, 2):
            if distance((a, b), (c, d)) < 1e6:
                assert distance((a, b), (c, d)) <= min(distance((a, c), (b, d)), distance((a, d), (b, c)))


@pytest.mark.parametrize("players", [3, 4])
@pytest.mark.parametrize("size", [4, 5, 7, 9, 16, 22, 33])
def test_larger_tables_seat_everyone_and_share_the_byes(size, players):
    byes = Counter()
    for standings, tables in rounds(size, min(size - 1, math.ceil(math.log2(size))), players, random.Random(size)):
        assert sorted(bot for table in tables for bot in table) == sorted(standings)
        assert [len(table) for table in tables] == [players] * (size // players) + [1] * (size % players)
        byes.update(table[0] for table in tables if len(table) == 1)
        assert max(byes[bot] for bot in standings) - min(byes[bot] for bot in standings) <= 1


@pytest.mark.parametrize(("size", "players", "count"), [(9, 3, 4), (16, 4, 3), (18, 3, 5), (32, 4, 5)])
def test_larger_tables_avoid_repeated_meetings(size, players, count):
    tables = [table for _, own in rounds(size, count, players, random.Random(0)) for table in own]
    assert set(Counter(frozenset(pair) for table in tables for pair in combinations(table, 2)).values()) == {1}


@pytest.mark.parametrize(
    ("size", "players", "expected"),
    [(8, 2, "04 15 26 37"), (5, 2, "02 13 4"), (9, 3, "036 147 258"), (9, 4, "0246 1357 8")],
)
def test_round_one_sets_the_top_seeds_against_the_bottom_ones(size, players, expected):
    _, tables = next(rounds(size, 1, players, random.Random(0)))
    assert " ".join("".join(bot[-1] for bot in table) for table in tables) == expected


def test_points_byes_and_tie_breaks():
    meetings = [{"a": 3, "b": 1}, {"c": 2, "d": 2}, {"e": 0}, {"a": 0, "e": 4}, {"b": 4, "c": 0}, {"d": 0}]
    table = tie_breaks.standings("abcde", meetings, 2)
    assert [(bot, own.points, own.buchholz, own.sonneborn_berger) for bot, own in table.items()] == [
        ("e", 2, 1 + 2, 1 + 2),
        ("d", 1.5, 0.5 + 1.5, 0.25 + 1.5),
        ("a", 1, 3, 1),
        ("b", 1, 1.5, 0.5),
        ("c", 0.5, 2.5, 0.75),
    ]


def test_a_bye_from_a_larger_table_stands_for_all_its_opponents():
    table = tie_breaks.standings("abcd", [{"a": 2, "b": 1, "c": 0}, {"d": 0}], 3)
    assert (table["d"].points, table["d"].buchholz, table["d"].sonneborn_berger) == (1, 2, 2)


def test_a_swiss_league_shows_points_and_a_bye_touches_no_rating(organiser):
    games = organiser.play(format="swiss", bots=["random", "greedy", "tactician"], rounds=2)
    rows = organiser.json("leaderboard", "--game", "overall")
    assert Counter((game["round"], game["game"]) for game in games).most_common()[-1][1] == len(games) / 4 == 4
    assert sum(row["points"] for row in rows) == 4
    assert sum(row["games"] for row in rows) == 2 * len(games)
    score = {row["bot"]: row["points"] for row in rows}
    tables = {game["round"]: set(game["seats"]) for game in games}.values()
    for row in rows:
        opponents = [min(table - {row["bot"]}) if row["bot"] in table else row["bot"] for table in tables]
        assert row["buchholz"] == sum(score[opponent] for opponent in opponents)
    assert all(heading in organiser.ran.stdout for heading in ("pts", "Bh", "SB"))
    by_place = sorted(rows, key=lambda row: row["place"])
    assert by_place == sorted(by_place, key=lambda row: (-row["points"], -row["buchholz"]))
    drawn = re.findall(r"^\d +(\w+)", organiser.ran.stdout.partition("Overall")[2], re.M)
    assert drawn == [row["bot"] for row in by_place]
    meetings = organiser.json("rounds")
    assert [(meeting["round"], sum(meeting["scores"])) for meeting in meetings] == [(1, 8), (1, 0), (2, 8), (2, 0)]
    assert Counter(meeting["winner"] for meeting in meetings if meeting["winner"]) <= Counter(score)


def test_a_double_forfeit_earns_no_points(organiser):
    bots = [organiser.bot(name, top="1 / 0") for name in "ab"]
    organiser.arena("run", organiser.league(format="swiss", bots=bots), status=1)
    assert {row["points"] for row in organiser.json("leaderboard")} == {0}
