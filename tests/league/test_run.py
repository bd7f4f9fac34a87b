import tomllib
from array import array
from collections import Counter, defaultdict

import pytest

from arena.standings.bench import anyone_could_play
from arena.store.outcomes import from_blocks
from arena.store.reader import reading
from arena.store.records import ranks_with_faults
from arena.store.replay import positions
from tests.organiser import BRIEF

FOUR = ["random", "greedy", {"name": "r2", "bot": "random"}, {"name": "g2", "bot": "greedy"}]


def without_ids(games):
    return sorted(({**game, "id": 0} for game in games), key=str)


@pytest.mark.parametrize(("players", "tables"), [(2, 6), (3, 4), (4, 1)])
def test_every_deal_is_played_in_every_rotation_and_replays(organiser, players, tables):
    games = organiser.play(players=players, deals=6, bots=FOUR, options=BRIEF)
    assert [game["id"] for game in games] == list(range(1, tables * 6 * players * 2 + 1))
    deals = defaultdict(list)
    with reading(organiser.folder / "results/league") as store:
        for game in store.games():
            deals[game.seed].append(game)
            *_, state = positions(store, game)
            assert (state.ranks, state.figures) == (game.ranks, game.figures)
    for rotations in deals.values():
        seats = rotations[0].seats
        assert [game.seats for game in rotations] == [seats[turn:] + seats[:turn] for turn in range(players)]
        assert len({game.deal for game in rotations}) == 1
    followers = Counter((game["seats"][0], game["seats"][1]) for game in games)
    assert (len(followers), len(set(followers.values()))) == (12, 1)


def test_games_with_faults_replay_to_their_ranks_too(played):
    with reading(played.folder / "results/league") as store:
        for game in store.games():
            *_, state = positions(store, game)
            assert ranks_with_faults(state.ranks, 2, set(game.fault_kinds)) == game.ranks


@pytest.mark.parametrize("keys", [{"deals": 25}, {"format": "swiss"}, {"format": "ladder", "max_games": 100}])
def test_one_worker_and_four_export_identical_lines(organiser, keys):
    # This bot's moves depend on how many games its process has played.
    counting = organiser.bot(
        "counting", "Test.moves += 1; return view.legal_moves[Test.moves % 2]", body="moves = 0"
    )
    league = organiser.league(bots=["random", "greedy", counting], options=BRIEF, **keys)
    for workers in (1, 4):
        organiser.arena("run", league, "--workers", workers, "--name", f"by-{workers}")
    assert organiser.arena("export", "by-1").stdout == organiser.arena("export", "by-4").stdout != ""


def test_the_resolved_tournament_runs_as_it_stands(organiser):
    (organiser.folder / "night.toml").write_text(f'deals = 2\nbots = ["greedy", "{organiser.bot("loose")}"]')
    organiser.arena("run", "night.toml")
    folder = organiser.folder / "results/night"
    resolved = tomllib.loads((folder / "tournament.toml").read_text())
    assert resolved["seed"] > 2**32
    assert "cardbot-arena" in resolved["versions"]["bots"]["greedy"]
    assert tomllib.loads((folder / "standings.toml").read_text())["standings"] == organiser.json("leaderboard")
    organiser.arena("run", folder / "tournament.toml", "--name", "copy")
    assert organiser.export("copy") == organiser.export("night")


def test_a_finished_league_only_shows_its_table(organiser):
    games, first = organiser.play(), organiser.ran
    assert (organiser.play(), organiser.ran.stdout, organiser.ran.stderr) == (games, first.stdout, "")


def test_a_new_bot_or_more_deals_play_only_the_missing_games(organiser):
    first = organiser.play()
    grown = organiser.play(deals=3, bots=FOUR[:3])
    assert "Played 28 games" in organiser.ran.stderr
    assert grown[: len(first)] == first
    assert without_ids(grown) == without_ids(organiser.play("at-once", deals=3, bots=FOUR[:3]))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (
            {"options": {"four-armies": {"damage": "margin"}}},
            'options.four-armies.damage was "die" and is now "margin"',
        ),
        ({"seed": 8}, "the seed has changed"),
        ({"deals": 1}, "deals was 2"),
        ({"confinement": "off"}, 'confinement was "auto" and is now "off"'),
        ({"games": "four-armies"}, "reinforcements is no longer"),
        ({"limits": {"move_seconds": 3}}, "limits.move_seconds"),
        ({"bots": ["random", "tactician"]}, '"greedy" is no longer'),
        ({"bots": ["random", {"bot": "greedy", "settings": {"a": 1}}]}, 'for "greedy", settings'),
    ],
)
def test_a_change_is_named_and_refused(organiser, change, words):
    games = organiser.play()
    assert words in organiser.arena("run", organiser.league(**change), status=2).stderr
    assert organiser.export() == games


def test_after_a_change_of_code_fresh_starts_again_and_deletes_nothing(organiser):
    games = organiser.play(bots=["random", organiser.bot("draft")])
    organiser.bot("draft", "return view.legal_moves[0]")
    refusal = organiser.arena("run", "league.toml", status=2).stderr
    assert 'the code of "draft" has changed' in refusal
    assert "--fresh" in refusal
    organiser.arena("run", "league.toml", "--fresh")
    assert organiser.export("league-1") == games != organiser.export()


def test_a_change_of_rules_is_refused(organiser):
    organiser.play()
    (organiser.folder / "site").mkdir()
    change = "from arena.plugins.games import get_game; get_game('four-armies').rules_version = 2"
    (organiser.folder / "site/sitecustomize.py").write_text(change)
    assert "the rules of four-armies have changed" in organiser.arena("run", "league.toml", status=2).stderr


def test_a_gauntlet_plays_only_the_challengers_tables(organiser):
    games = organiser.play(format="gauntlet", challengers=["r2", "g2"], bots=FOUR, deals=1)
    assert len({frozenset(game["seats"]) for game in games}) == len(games) / 4 == 5
    assert all({"r2", "g2"} & set(game["seats"]) for game in games)


def test_a_change_of_challengers_is_refused(organiser):
    keys = {"format": "gauntlet", "bots": FOUR, "deals": 1, "options": BRIEF}
    games = organiser.play(challengers=["r2", "g2"], **keys)
    assert organiser.play(challengers=["g2", "r2"], **keys) == games
    refusal = organiser.arena("run", organiser.league(challengers="random", **keys), status=2).stderr
    assert 'challengers was ["g2", "r2"] and is now ["random"]' in refusal


def test_a_bot_that_lacks_a_game_is_placed_below_the_others_overall_and_marked(organiser):
    top = "from arena_bots.greedy import Greedy as Bot"
    specialist = organiser.bot("only", "return super().choose(view)", top, body="games = ['reinforcements']")
    organiser.play(bots=["random", FOUR[2], specialist], deals=6)
    rows = {(row["game"], row["bot"]): row for row in organiser.json("leaderboard")}
    alone, overall = rows["reinforcements", "only"], rows["overall", "only"]
    assert overall["rating"] > rows["overall", "random"]["rating"]
    assert (alone["rank"], overall["rank"], overall["rank_low"], overall["missing_games"]) == (
        1,
        3,
        3,
        ["four-armies"],
    )
    assert rows["overall", "random"]["rank_high"] <= 2
    assert "* only does not play 4 Armies" in organiser.ran.stdout
    assert "four-armies |" in organiser.arena("leaderboard", "--format", "markdown", "--game", "overall").stdout


@pytest.mark.parametrize("source", [{"top": "1 / 0"}, {"choose": "1 / 0"}])
def test_a_run_in_which_no_bot_could_play_exits_1(organiser, source):
    bots = [organiser.bot(name, **source) for name in ("one", "other")]
    for _ in range(2):
        ran = organiser.arena("run", organiser.league(bots=bots), status=1)
        assert ("No bot could play" in ran.stderr, "Faults" in ran.stdout) == (True, True)
    organiser.arena("versus", *bots, "--deals", 2, status=1)
    organiser.arena("run", organiser.league(bots=[*bots, "random"]))


def test_a_run_whose_few_games_were_all_forfeited_is_no_failure_if_another_bot_plays():
    def outcomes(*cells):
        return from_blocks("abc", ["game"], 2, [(1, "game", 1, 2, len(cells) // 6, bytes(array("h", cells)))])

    broken_pair = (0, 1, 5, 1, 1, 5)
    assert not anyone_could_play(outcomes(*broken_pair), outcomes(*broken_pair))
    assert anyone_could_play(outcomes(0, 2, 5, 2, 1, 0, *broken_pair), outcomes(*broken_pair))


def test_too_few_bots_for_every_game_is_refused(organiser):
    bots = ["random", organiser.bot("picky", body="games = ['reinforcements']")]
    assert (
        "too few of the bots"
        in organiser.arena("run", organiser.league(games="4 Armies", bots=bots), status=2).stderr
    )


def test_a_dry_run_counts_the_games_and_stores_nothing(organiser):
    told = organiser.arena("run", organiser.league(bots=FOUR, deals=1000), "--dry-run").stdout
    assert "24,000 games" in told
    assert "about" in told
    assert not (organiser.folder / "results").exists()
