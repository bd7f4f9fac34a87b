"""A whole term of a course, from the course systems' downloads to the gradebook and the finals."""

import csv
import io
import re
import sqlite3
import tomllib
from contextlib import closing

import pytest

from tests import runs, uploads
from tests.organiser import Organiser, bot_source
from tests.season import BROKEN, Season
from tests.site.test_publisher import replay_data

pytestmark = pytest.mark.xdist_group("course")

CANVAS = {
    "910101": ("heron", "Zoë Quillfeather"),
    "910102": ("egret", "Ines Marlowvane"),
    "910103": ("egret", "Omar Thistledown"),
    "910104": ("crane", "Piet Vandergloom"),
    "910105": ("stork", "Yuki Brambleworth"),
    "910106": ("swift", "=Ravi Ottermere"),
}
MOODLE = {
    name: (bot, name)
    for bot, name in (
        ("ibis", "José Núñezgard"),
        ("rook", "Mei Larkspindle"),
        ("wren", "Tom O'Fennwick"),
        ("lark", "Ada Grimsdottle"),
    )
}
CLASSROOM = {
    "kestrelia": ("kite", "Lena Hobblecraft"),
    "mary-kestrelia": ("tern", "Mary Duskwallow"),
    "zorblat99": ("teal", "Ivo Pennyfarrow"),
    "quuxilla": ("dove", "Noor Saltmarrow"),
}
PEOPLE = CANVAS | MOODLE | CLASSROOM
DISGUISED = "from arena_bots.tactician import Tactician\nclass Mine(Tactician): pass\n"


def own_style(salt, move="move", top=""):
    """Return a bot that ranks the moves in an order of its own."""
    choose = f"return max(view.legal_moves, key=lambda {move}: md5(f'{salt}{{{move}}}'.encode()).digest())"
    return bot_source(choose, top=f"from hashlib import md5\n{top}")


def first_downloads():
    canvas = {
        "quillfeatherzoe_910101_5001_bot.py": own_style("heron", top="import helper"),
        "quillfeatherzoe_910101_5002_helper.py": "",
        "marlowvaneines_910102_5003_bot.py": BROKEN,
        "thistledownomar_LATE_910103_5004_bot.py": own_style("egret"),
        "vandergloompiet_910104_5005_bot.py": own_style("crane", top="table = b'x' * 300_000_000"),
        "ottermereravi_910106_5006_bot.py": own_style("swift"),
        "strangewayabe_919999_5007_bot.py": own_style("nobody"),
    }
    moodle = {
        "José Núñezgard_7001_assignsubmission_file/bot.py": own_style("ibis"),
        "Mei Larkspindle_7002_assignsubmission_file/mine.zip": uploads.zipped({"bot.py": own_style("rook")}),
        "Tom O'Fennwick_7003_assignsubmission_file_bot.py": own_style("ibis", move="renamed"),
        "Ada Grimsdottle_7004_assignsubmission_file/bot.py": DISGUISED,
    }
    clones = {f"cards-submissions/cards-{login}/bot.py": own_style(bot) for login, (bot, _) in CLASSROOM.items()}
    clones["cards-submissions/cards-quuxilla/bot.py"] = BROKEN
    return {"submissions.zip": uploads.zipped(canvas), "CS201-Cards-77.zip": uploads.zipped(moodle), **clones}


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    organiser = Organiser(tmp_path_factory.mktemp("course"), real_processes=False)
    lines = [f"{bot};{identity};{student}" for identity, (bot, student) in PEOPLE.items()]
    (organiser.folder / "roster.csv").write_text(
        "\r\n".join(["CS 201;;", "", "Name;ID;student", *lines]), "utf-8-sig"
    )
    season = Season(
        organiser, bots=None, roster="roster.csv", baselines=["random"], publish={"out": "web", "replays": 1}
    )
    season.change(deals=10, max_games=480, limits={"memory_mb": 250})
    uploads.write(season.inbox, first_downloads())
    season.night()
    season.first_receipts = season.receipts()
    uploads.write(season.inbox, {"quillfeatherzoe_910101_6001_bot-1.py": own_style("better", top="import helper")})
    season.change(limits={"memory_mb": 600})
    season.second_log = season.night()
    runs.write(organiser.folder, "finals", format="knockout", seeding="term", top=4, deals=3)
    organiser.arena("run", "finals.toml", "--workers", 1)
    return season


def test_the_roster_gives_each_upload_to_its_entrant(term):
    states = {bot: (row["state"], row["version"]) for bot, row in term.receipts().items()}
    assert states == {bot: ("playing", 1) for bot, _ in PEOPLE.values()} | {
        "random": ("playing", 1),
        "heron": ("playing", 2),
        "stork": ("missing", None),
        "dove": ("rejected", None),
        None: ("unmatched", None),
    }
    assert "strangewayabe_919999_5007_bot.py does not play. It matches no id" in term.second_log


def test_a_raised_limit_is_recorded_and_admits_the_bot_that_needed_it(term):
    assert (
        term.first_receipts["crane"]["state"] == "rejected" and "memory" in term.first_receipts["crane"]["reason"]
    )
    assert "From night 2: limits.memory_mb" in term.organiser.arena("leaderboard", "term").stdout
    assert "600 MB" in (term.organiser.folder / "web/index.html").read_text()


def test_the_gradebook_has_every_person_and_opens_in_a_spreadsheet(term):
    text = term.organiser.arena("grades", "term", "--finals", "finals").stdout
    assert text.startswith("\ufeffname,id,student,version,place,rating,random_verdict,random_score,random_low,")
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(text[1:]))}
    assert list(rows) == list(PEOPLE)
    assert (rows["910101"]["student"], rows["910106"]["student"]) == ("Zoë Quillfeather", "'=Ravi Ottermere")
    assert rows["910102"]["place"] == rows["910103"]["place"] != ""
    assert sorted({int(row["place"]) for row in rows.values() if row["place"]}) == list(range(1, 12))
    assert set(list(rows["910105"].values())[3:]) == {""}
    assert all(row["random_score"] for row in rows.values() if row["place"])
    finalists = {row["name"] for row in rows.values() if row["finals_place"]}
    assert finalists == {row["name"] for row in rows.values() if row["place"] in ("1", "2", "3", "4")}


def test_the_audit_finds_the_copy_and_the_disguise_and_changes_nothing(term):
    database = term.organiser.folder / "results/term/league.sqlite"
    before, findings = database.read_bytes(), term.organiser.json("audit", "term", "--workers", 1)
    assert [(each["kind"], each["bots"]) for each in findings] == [
        ("house-bot", ["lark"]),
        ("same-play", ["ibis", "wren"]),
    ]
    assert "tactician" in findings[0]["evidence"] and "Unrelated bots usually agree" in findings[1]["evidence"]
    assert database.read_bytes() == before


def text_in(folder):
    """Return the names and contents of all the files, with the replays and the databases unpacked."""
    texts = []
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        texts += [str(path.relative_to(folder)), text := path.read_bytes().decode(errors="ignore")]
        texts += replay_data(text) if path.suffix == ".html" else []
        if path.suffix == ".sqlite":
            with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
                texts += database.iterdump()
    return "\n".join(texts)


def people_in(text):
    """Return the ids of the people whose id or family name is in the text."""
    endings = {identity: student[-6:] for identity, (_, student) in PEOPLE.items()}
    endings["the unmatched upload"], lowered = "strangeway", text.lower()
    numbers = set(re.findall(r"(?<![0-9a-f.])9101\d\d(?![0-9a-f])", lowered))
    return numbers | {
        identity
        for identity, ending in endings.items()
        if ending in lowered or (not identity.isdigit() and identity.lower() in lowered)
    }


def test_no_name_or_id_is_on_a_site_in_an_export_or_in_feedback(term):
    organiser = term.organiser
    assert people_in(text_in(organiser.folder / "results/term")) == {*PEOPLE, "the unmatched upload"}
    organiser.arena("publish", "finals", "--out", "web-finals", "--replays", 1)
    assert people_in(text_in(organiser.folder / "web") + text_in(organiser.folder / "web-finals")) == set()
    for league in ("term", "finals"):
        for command in (["export", league], ["leaderboard", league], ["leaderboard", league, "--format", "csv"]):
            assert people_in(organiser.arena(*command).stdout) == set()
    organiser.arena("feedback", "term", "--out", "feedback")
    for bot in {bot for bot, _ in PEOPLE.values()}:
        assert people_in(text_in(organiser.folder / "feedback" / bot)) == set()
    summary = " ".join((organiser.folder / "feedback/lark/summary.txt").read_text().split())
    assert "the baseline random" in summary and "600 MB" in summary
    assert (organiser.folder / "feedback/lark/league-rules.toml").is_file()


def test_a_bot_is_checked_at_home_under_the_published_rules(term, organiser):
    text = (term.organiser.folder / "web/league-rules.toml").read_text()
    assert set(tomllib.loads(text)) == {"games", "players", "options", "limits", "confinement", "rate_by"}
    organiser.files({"rules.toml": text.replace("= 600", "= 250")})
    check = [
        "check",
        organiser.bot("hungry", top="table = b'x' * 300_000_000"),
        "--rules",
        "rules.toml",
        "--deals",
        1,
    ]
    assert "memory" in organiser.arena(*check, status=1).stdout
    passed = organiser.arena(*check, "--memory-mb", 600).stdout
    assert "reinforcements" not in passed.lower()


def test_finals_can_name_the_entrants_of_the_season(term):
    runs.write(term.organiser.folder, "rematch", format="knockout", seeding="term", bots=["Heron", "ibis"], deals=1)
    term.organiser.arena("run", "rematch.toml", "--workers", 1)
    assert {row["bot"] for row in term.organiser.json("leaderboard", "rematch")} == {"heron", "ibis"}


def test_a_season_without_a_roster_refuses_real_names_until_it_has_one(organiser):
    season = Season(organiser, bots=["random", "greedy"], publish={"out": "web", "replays": 0})
    uploads.write(season.inbox, first_downloads() | {"quillfeatherzoe_910101_5001_bot.py": own_style("heron")})
    assert 'Add roster = "roster.csv"' in " ".join(season.night().split())
    assert set(season.playing()) == {"random", "greedy"}
    assert people_in(text_in(organiser.folder / "web")) == set()
    organiser.files({"roster.csv": "name,id\nibis,José Núñezgard\n"})
    season.change(roster="roster.csv")
    season.night()
    assert "ibis" in season.playing()


def test_a_lowered_limit_checks_the_playing_versions_again(organiser):
    season = Season(organiser)
    season.submit(
        {
            "heron.py": bot_source("self.table = b'x' * 200_000_000 if not hasattr(self, 'table') else self.table"),
            "egret.py": bot_source(),
        }
    )
    season.change(max_games=4)
    season.night()
    assert "heron" in season.playing()
    season.change(limits={"memory_mb": 150})
    season.night()
    assert set(season.playing()) == {"random", "egret"}


def test_starting_afresh_keeps_the_last_good_version_of_a_broken_upload(organiser):
    season = Season(organiser)
    season.submit({"heron.py": bot_source(), "egret.py": bot_source()})
    season.night()
    season.submit({"heron.py": BROKEN})
    season.change(options={"four-armies": {"max_rounds": 5}})
    season.night("--fresh")
    season.night()
    assert season.playing()["heron"] == 1 and "SyntaxError" in season.receipts()["heron"]["reason"]


def test_starting_afresh_does_not_give_the_organisers_bot_to_an_upload_of_its_name(organiser):
    season = Season(organiser, bots=["random", "greedy", organiser.bot("model")], max_games=4)
    season.night()
    season.change(bots=["random", "greedy"])
    season.submit({"model.py": BROKEN})
    season.night("--fresh")
    assert "model" not in season.playing()


def test_a_finalist_with_the_name_of_a_house_bot_plays_its_own_code(organiser):
    season = Season(organiser, max_games=4)
    season.submit({"tactician.py": bot_source("print('my own code')"), "team_7_2026_final.py": bot_source()})
    season.night()
    bots = ["tactician", "team_7_2026_final"]
    runs.write(organiser.folder, "finals", format="knockout", seeding="term", bots=bots, deals=1)
    organiser.arena("run", "finals.toml", "--workers", 1)
    assert "my own code" in organiser.log("tactician", "finals")
