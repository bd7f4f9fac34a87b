import csv
import io
import re

import pytest
from rich.cells import cell_len

from arena.reports.ending import FAULTS_IN_WORDS
from tests.organiser import BRIEF, Organiser

ODD_NAMES = [
    "=1+1",
    "[bold red]x[/]",
    "\x1b[31mred",
    "a|b*'; DROP TABLE games;--",
    "한국어로 된 아주 길고 긴 봇의 이름입니다",
    "n" * 100,
]


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    organiser = Organiser(tmp_path_factory.mktemp("odd"), real_processes=False)
    rude = organiser.bot("rude", "print('\\x1b]0;title\\x07'); raise ValueError('[blink]\\x1b[2J\\x9b')")
    organiser.play(format="swiss", deals=1, bots=[rude, *({"name": name, "bot": "random"} for name in ODD_NAMES)])
    return organiser


def test_an_exported_line_has_the_contracts_fields(played):
    game = played.export()[0]
    assert list(game) == [
        "id",
        "game",
        "round",
        "deal",
        "seats",
        "ranks",
        "ending",
        "decisions",
        "figures",
        "faults",
        "moves",
    ]
    assert (game["decisions"], list(game["figures"])) == (len(game["moves"]), ["rounds", "battles", "suits"])
    rows = list(csv.DictReader(io.StringIO(played.arena("export", "--format", "csv").stdout)))
    assert (list(rows[0]), len(rows)) == (list(game), 180)


def test_the_four_formats_agree(played):
    rows = played.json("leaderboard")
    columns = ["game", "rank", "bot", "rating", "mu", "sigma", "games", "wins", "draws", "losses", "faults"]
    assert list(rows[0]) == [*columns, "rank_low", "rank_high"]
    assert all(row["rank_low"] <= row["rank"] <= row["rank_high"] for row in rows)
    as_csv = csv.DictReader(io.StringIO(played.arena("leaderboard", "--format", "csv").stdout))
    assert list(as_csv) == [{key: str(value) for key, value in row.items()} for row in rows]
    for form in ("markdown", "table"):
        text = played.arena("leaderboard", "--format", form).stdout
        assert all(re.search(rf"{row['bot']}[ |]+{row['rating']:.2f}", text) for row in rows)
    assert "First place is settled: greedy leads." in text
    assert {row["game"] for row in played.json("leaderboard", "--game", "4 Armies")} == {"four-armies"}


@pytest.mark.parametrize(
    "command",
    [
        ["leaderboard"],
        ["leaderboard", "--crosstable"],
        ["replay"],
        ["replay", "league", "1"],
        ["leagues"],
        ["balance"],
    ],
)
def test_output_fits_80_columns_and_stays_text(odd, command):
    text = odd.arena(*command).stdout
    assert max(cell_len(line) for line in text.splitlines() if not line.startswith("  ")) <= 80
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", text)


def test_names_and_tracebacks_stay_text(odd):
    assert "[bold red]x[/]" in odd.arena("leaderboard").stdout
    shown = odd.arena("show", "rude").stdout
    assert "ValueError: [blink]\\x1b[2J\\x9b" in shown
    assert "\x1b" not in shown + odd.arena("export").stdout
    assert set(ODD_NAMES) < {row["bot"] for row in odd.json("leaderboard")}
    assert "a\\|b\\*" in odd.arena("leaderboard", "--format", "markdown").stdout


@pytest.mark.parametrize("command", ["leaderboard", "export"])
def test_no_formula_reaches_a_csv(odd, command):
    text = odd.arena(command, "--format", "csv").stdout
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert any("=1+1" in cell for cell in cells)
    assert not any(re.match(r"[=+@]|-\D", cell) for cell in cells)
    assert "\x1b" not in text


def test_the_crosstable_has_every_pairs_score_and_marks_noise(played):
    rows = played.json("leaderboard", "--crosstable", "--game", "overall")
    games = [game for game in played.export() if set(game["seats"]) == {"greedy", "random"}]
    row = next(row for row in rows if (row["bot"], row["opponent"]) == ("greedy", "random"))
    score = sum(
        game["ranks"][game["seats"].index("random")] - game["ranks"][game["seats"].index("greedy")] + 1
        for game in games
    )
    assert (len(rows), row["score"], row["within_noise"]) == (6, pytest.approx(score / 2 / len(games)), False)
    assert re.search(r"\d~", played.arena("leaderboard", "--crosstable").stdout)


def test_movement_since_an_earlier_league(organiser):
    organiser.play("before", deals=10, bots=["greedy", {"name": "learner", "bot": "random"}])
    organiser.play(
        "after",
        deals=10,
        bots=[{"name": "greedy", "bot": "random"}, {"name": "learner", "bot": "tactician"}, "random"],
    )
    rows = organiser.json("leaderboard", "--since", "before", "--game", "overall")
    moved = {row["bot"]: row["movement"] for row in rows}
    assert (moved["learner"], moved["greedy"] < 0, moved["random"]) == (1, True, None)
    assert "▲1" in organiser.arena("leaderboard", "--since", "before").stdout
    assert [league["name"] for league in organiser.json("leagues")] == ["after", "before"]


def test_show_has_a_bots_whole_record(played):
    shown = played.arena("show", "Moody").stdout
    parts = (
        "Skill (mu)",
        "score against greedy",
        "won as seat 1",
        "won as hearts",
        "a move",
        "bad mood",
        "thinking",
    )
    assert all(part in shown for part in (*parts, "arena replay league"))


def test_balance_agrees_with_the_export_and_sets_two_leagues_side_by_side(organiser):
    games = organiser.play(deals=10)
    organiser.play("margin", deals=10, options={"four-armies": {"damage": "margin"}})
    rows = {(row["game"], row["measure"]): row for row in organiser.json("balance", "league")}
    ties = [game["figures"]["ties"] for game in games if game["game"] == "reinforcements"]
    row = rows["reinforcements", "ties a game"]
    assert row["low"] < row["value"] == pytest.approx(sum(ties) / len(ties))
    assert rows["four-armies", "seat 0 wins"]["value"] + rows["four-armies", "seat 1 wins"][
        "value"
    ] == pytest.approx(1)
    assert re.search(r"damage +die +margin", organiser.arena("balance", "league", "margin").stdout)


def test_replay_tells_the_game_and_hides_what_a_seat_did_not_see(played):
    games = played.export()
    assert "showy snap" in " ".join(played.arena("replay", "league", 1).stdout.split())
    tied = next(game for game in games if game["figures"].get("ties") and not game["faults"])
    whole = played.arena("replay", "league", tied["id"]).stdout
    one_seat = played.arena("replay", "league", tied["id"], "--seat", 0).stdout
    assert "REINFORCEMENTS!!!" in whole
    assert "a hidden card" not in whole and not re.search(r"draws \d", whole)
    other = tied["seats"][1]
    assert f"{other} draws 5 cards" in one_seat
    assert not re.search(f"{other} (draws|starts its [a-z]+ stack with) the (red|blue|green)", one_seat)
    assert "has no game 9999" in played.arena("replay", "league", 9999, status=2).stderr


@pytest.mark.parametrize("blunder", ["secret_plan(view)", "return 'secret_plan'", "os._exit(1)"])
def test_a_seat_is_reported_only_the_kind_of_anothers_fault(organiser, blunder):
    bot = organiser.bot("careless", f"print('secret_plan', *view.hand, flush=True); {blunder}")
    game = organiser.play(games="reinforcements", deals=1, bots=[bot, "greedy"])[0]
    own, other = (organiser.arena("replay", 1, "--seat", seat).stdout for seat in (0, 1))
    assert "secret_plan" in own
    assert "secret_plan" not in other and other.splitlines()[-2:] == [
        f"greedy wins. careless {FAULTS_IN_WORDS[game['faults'][0]['kind']]}, and forfeits the game.",
        "Result: 1. greedy, 2. careless",
    ]


def test_a_double_forfeit_is_nobodys_first_place(organiser):
    bots = [organiser.bot(name, top="raise ImportError") for name in ("one", "other")]
    organiser.play(games="four-armies", bots=[*bots, "random"])
    assert re.findall(r"won as seat \d +(\S+)", organiser.arena("show", "one").stdout) == ["0.0%"] * 2
    assert "Result: every seat loses" in organiser.arena("replay", 1).stdout


def test_games_are_found_by_bot_loss_or_fault(played):
    def listed(*options):
        return [
            int(n) for n in re.findall(r"^ *(\d+) ", played.arena("replay", "--limit", 999, *options).stdout, re.M)
        ]

    games = played.export()
    assert listed("--faults") == [game["id"] for game in games if game["faults"]] != []
    lost = [game["id"] for game in games if ("greedy", 2) in zip(game["seats"], game["ranks"], strict=True)]
    assert listed("--bot", "greedy", "--lost") == lost != []


@pytest.mark.parametrize("game", ["4 armies", "reinforcements"])
def test_rules_mark_the_house_rules(organiser, game):
    text = " ".join(organiser.arena("rules", game).stdout.split())
    assert text.count("(house)") > 10
    assert ("not affiliated" in text) == (game == "reinforcements")


def test_one_game_draws_one_table_and_a_narrow_terminal_loses_the_bar_before_a_name(organiser):
    name = "a-name-of-some-thirty-letters"
    organiser.play(games="four-armies", bots=["greedy", {"name": name, "bot": "random"}], options=BRIEF)
    wide = organiser.arena("leaderboard").stdout
    assert wide.count("W-D-L") == 1 and "Overall" not in wide and "●" in wide
    organiser.env["COLUMNS"] = "66"
    narrow = organiser.arena("leaderboard").stdout
    assert re.search(rf"\d +{name} ", narrow) and "●" not in narrow


def test_show_tells_the_faults_first_and_folds_the_opponents(organiser):
    rivals = [{"name": f"rival-{number}", "bot": "random"} for number in range(10)]
    keys = {"format": "gauntlet", "challengers": ["rude"], "games": "four-armies", "deals": 1, "options": BRIEF}
    organiser.play(bots=[organiser.bot("rude", "assert view.seat"), *rivals], **keys)
    folded, whole = (organiser.arena("show", "rude", *flag).stdout for flag in ([], ["--all"]))
    assert folded.index("AssertionError") < folded.index("score against")
    assert (folded.count("score against"), whole.count("score against")) == (8, 10) and "2 more" in folded


def test_no_column_of_a_list_of_losses_says_won(played):
    assert "won" not in played.arena("replay", "--bot", "greedy", "--lost").stdout
