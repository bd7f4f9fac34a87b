import pytest

from arena.config.course import read_roster
from arena.config.loading import load_rules, parse_config
from arena.errors import InputError
from arena.store.submissions import RosterRow

CLEAN = "name,id,student\nheron,10101,Zoë One\negret,10102,Student Two\n"


def roster(tmp_path, data):
    (tmp_path / "roster.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("name,id", " NAME , Id").replace("\n", ",,\n,,\n"),
        f"The class of 2026, autumn\n\n{CLEAN}",
        CLEAN.replace("10101", "10101.0").replace("heron", '"heron"'),
    ],
)
def test_a_roster_is_read_as_spreadsheets_save_it(tmp_path, data):
    assert roster(tmp_path, data) == (
        RosterRow("heron", "10101", {"student": "Zoë One"}),
        RosterRow("egret", "10102", {"student": "Student Two"}),
    )


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (CLEAN.encode("cp1252"), "CSV UTF-8"),
        (CLEAN.partition("\n")[2], "Add them above the first person"),
        (CLEAN.replace("10102", "10101"), "Give each person one line"),
        (CLEAN.replace("student", "place"), "Rename that column"),
        (CLEAN.replace("Zoë One", "One, Zoë"), "Put quotes round"),
        (CLEAN.replace("heron", ""), "Fill in both"),
        (CLEAN.replace("heron", "heron\x1b"), "Type it again"),
        (CLEAN.replace("10101", "1.01E+11"), "Format that column as text"),
        (CLEAN + " " * 2_000_000, "Is it the right file?"),
    ],
    ids=range(9),
)
def test_an_unclear_roster_gets_advice(tmp_path, data, advice):
    with pytest.raises(InputError, match=advice):
        roster(tmp_path, data)


def test_rules_need_no_entrants_and_cannot_turn_the_sandbox_off(tmp_path):
    (file := tmp_path / "term.toml").write_text(
        'players = 3\nconfinement = "off"\nsubmissions = "gone"\nroster = "gone.csv"\nbots = ["gone.py"]\n'
    )
    assert (load_rules(file).players, load_rules(file).confinement) == (3, "auto")
    file.write_text('format = "knockout"\nseeding = "term"\n')
    with pytest.raises(InputError, match="of its site"):
        load_rules(file)


def test_a_match_and_a_new_bot_take_the_rules(organiser):
    organiser.files({"rules.toml": 'games = "reinforcements"\nplayers = 3\noptions.reinforcements.max_turns = 5\n'})
    organiser.arena("versus", "random", "greedy", "--rules", "rules.toml", "--deals", 1, "--no-luck")
    games = organiser.export("last-versus")
    assert {(game["game"], len(game["seats"]), game["figures"]["turns"]) for game in games} == {
        ("reinforcements", 3, 5)
    }
    organiser.arena("new", "heron", "--rules", "rules.toml")
    assert load_rules(organiser.folder / "cardbot-heron/league-rules.toml").players == 3
    assert 'games = ("reinforcements",)' in (organiser.folder / "cardbot-heron/cardbot_heron/bot.py").read_text()


def test_a_student_cannot_have_the_name_of_a_baseline(tmp_path):
    keys = {"format": "season", "hours": 1, "submissions": ".", "roster": "roster.csv", "baselines": ["greedy"]}
    roster(tmp_path, CLEAN.replace("heron", "Greedy"))
    with pytest.raises(InputError, match="Choose another name"):
        parse_config(keys, tmp_path / "term.toml")
    roster(tmp_path, CLEAN)
    assert len(parse_config(keys, tmp_path / "term.toml").roster) == 2


def test_a_bot_must_play_a_game_of_the_rules(organiser):
    organiser.files({"rules.toml": 'games = "reinforcements"'})
    check = ["check", organiser.bot("one", body="games = ['four-armies']"), "--rules", "rules.toml", "--deals", 1]
    assert "Add it to `games`" in organiser.arena(*check, status=2).stderr
    organiser.bot("one", body="games = ['four-armies', 'reinforcements']")
    organiser.arena(*check)
