import re

import pytest

from arena.formats.bracket import seed_order
from tests.organiser import BRIEF, ROOT

KEYS = {"format": "knockout", "games": "four-armies", "deals": 1, "options": BRIEF}
# The weaker bot forfeits first, so every match goes to the stronger.
GRADED = "self.moves = getattr(self, 'moves', 0) + 1; assert self.moves < self.settings['stamina']"


def graded(organiser, **staminas):
    file = organiser.bot("graded", GRADED)
    return [{"name": name, "file": file, "settings": {"stamina": stamina}} for name, stamina in staminas.items()]


def told(organiser, name="league"):
    return [(row["title"], *row["bots"]) for row in organiser.json("rounds", name)]


def places(organiser, name="league"):
    return {row["bot"]: row["place"] for row in organiser.json("leaderboard", name, "--game", "overall")}


def five(organiser, **keys):
    bots = [{"name": "a", "bot": "random"}, *graded(organiser, b=4, c=10, d=1, e=7)]
    return organiser.play(bots=bots, **KEYS | {"options": {}} | keys)


@pytest.mark.parametrize("size", [2, 4, 8, 64])
def test_the_best_seeds_meet_last(size):
    order = seed_order(size)
    while len(order) > 1:
        assert {one + other for one, other in zip(order[::2], order[1::2], strict=True)} == {len(order) - 1}
        order = list(map(min, order[::2], order[1::2]))


def test_top_seeds_get_the_byes_and_the_beaten_play_for_third(organiser):
    five(organiser)
    assert told(organiser) == [
        *(("Quarter-finals", *bots) for bots in ("a", "ed", "b", "c")),
        *(("Semi-finals", *bots) for bots in ("ae", "cb")),
        ("Final", "a", "c"),
        ("Third place", "e", "b"),
    ]
    assert places(organiser) == {"a": 1, "c": 2, "e": 3, "b": 4, "d": 5}
    assert re.findall(r"^\d +(\w) ", organiser.ran.stdout, re.M) == list("acebd")
    assert "a wins." in organiser.ran.stdout
    drawn = organiser.arena("rounds").stdout
    assert re.search("Quarter-finals +Semi-finals +Final +Champion\n1 a ─+┐", drawn) and "├ a 2 ─" in drawn
    assert re.search(r"┌ a +2~ *\n└ c +0", drawn) and max(map(len, drawn.splitlines())) <= 80
    assert "2 of 2 games" in organiser.arena("replay", "--round", 3, "--bot", "a").stderr
    assert "2 of 2 games" in organiser.arena("replay", "--round", "third-place").stderr


def test_a_tied_match_gets_more_deals_up_to_a_limit_and_then_goes_by_seed(organiser):
    bots = [organiser.bot(name, top="1 / 0") for name in "ba"]
    organiser.arena("run", organiser.league(bots=bots, **KEYS), status=1)
    assert [game["deal"] for game in organiser.export()[::2]] == list(range(1, 12))
    (final,) = organiser.json("rounds")
    assert (final["winner"], final["remark"]) == ("b", "still tied, so by seed")
    assert "Final: b wins a tied match as the better seed." in organiser.arena("rounds").stdout


def test_a_disqualified_winner_gives_walkovers_and_that_can_be_undone(organiser):
    first, before = five(organiser), places(organiser)
    again = five(organiser, disqualified="A")
    assert again[: len(first)] == first
    assert told(organiser)[-2:] == [("Final", "c", "e"), ("Third place", "b")]
    assert places(organiser) == {"c": 1, "e": 2, "b": 3, "d": 4}
    assert (five(organiser), places(organiser)) == (again, before)


def test_a_final_takes_its_entrants_from_a_stored_league_and_keeps_them(organiser):
    organiser.play("autumn", bots=[*graded(organiser, d=1, c=4, b=7), "random"], games="four-armies", deals=3)
    final = organiser.folder / "final.toml"
    final.write_text('format = "knockout"\nseeding = "Autumn"\ntop = 3\ndeals = 1\ngames = "four-armies"')
    organiser.arena("run", final)
    assert told(organiser, "final")[:2] == [("Semi-finals", "random"), ("Semi-finals", "b", "c")]
    assert places(organiser, "final") == {"random": 1, "b": 2, "c": 3}
    organiser.arena("run", "results/final/tournament.toml", "--results", "elsewhere")

    organiser.play(
        "autumn", bots=[*graded(organiser, d=1, c=4, b=7), "random"], games="four-armies", deals=3, disqualified="b"
    )
    assert "Played" not in organiser.arena("run", final).stderr
    organiser.arena("run", final, "--fresh")
    assert places(organiser, "final") == {"random": 1, "c": 2, "d": 3}
    final.write_text(final.read_text().replace("top = 3", "top = 2"))
    assert "top was 3 and is now 2" in organiser.arena("run", final, status=2).stderr


def test_seeding_orders_the_files_own_bots_and_a_stranger_comes_last(organiser):
    bots = graded(organiser, d=1, c=4, b=7)
    organiser.play("autumn", bots=[*bots, "random"], games="four-armies", deals=3)
    organiser.play(format="swiss", seeding="autumn", bots=["greedy", *bots], games="four-armies", deals=1, rounds=1)
    assert told(organiser) == [("Round 1", "b", "d"), ("Round 1", "greedy", "c")]


def test_a_league_without_matches_or_games_is_named(organiser):
    organiser.play("autumn", options=BRIEF)
    assert "--crosstable" in organiser.arena("rounds", status=2).stderr
    assert "whose order" in organiser.arena("run", organiser.league(seeding=["a"], **KEYS), status=2).stderr
    assert "autumn" in organiser.arena("run", organiser.league(seeding="autum", **KEYS), status=2).stderr


def test_the_shipped_finals_run_and_long_names_fit(organiser):
    shipped = (ROOT / "tournaments/finals.toml").read_text().replace("../bots", str(ROOT / "bots"))
    (organiser.folder / "finals.toml").write_text(shipped.replace("= 20", "= 1").replace("hasty", "h" * 90))
    organiser.arena("run", "finals.toml")
    assert max(map(len, organiser.arena("rounds").stdout.splitlines())) <= 80


def test_a_top_seed_that_plays_none_of_the_games_goes_out(organiser):
    organiser.play(bots=[organiser.bot("other", body="games = ['reinforcements']"), "greedy", "random"], **KEYS)
    (final,) = [row for row in organiser.json("rounds") if row["title"] == "Final"]
    assert (final["bots"][1], places(organiser)[final["winner"]]) == ("other", 1)
