import pytest

from arena.errors import InputError
from arena.league.intake.roster_matching import match_uploads
from arena.store.submissions import RosterRow
from tests import uploads
from tests.organiser import bot_source


@pytest.fixture
def match(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def run(files, **ids):
        inbox = uploads.write(tmp_path / "inbox", files if isinstance(files, dict) else dict.fromkeys(files, ""))
        matched, unmatched = match_uploads(inbox, (), [RosterRow(name, id, {}) for name, id in ids.items()])
        return {upload.name: upload for upload in matched}, unmatched

    return run


@pytest.mark.parametrize(
    ("identity", "file"),
    [
        ("10101", "doejane_10101_5001_bot.py"),
        ("10101", "doejane_LATE_10101_5001_bot-2.py"),
        ("Jane Doe", "doejane_10101_5001_bot.py"),
        ("jane doe", "Jane Doé_7001_assignsubmission_file/bot.py"),
        ("Doe, Jane", "Jane Doe_7001_assignsubmission_file_bot.py"),
        ("JDoe", "cards-submissions/cards-jdoe/bot.py"),
        ("jdoe", "cards-jdoe-main.zip"),
    ],
)
def test_each_kind_of_id_finds_its_upload(match, identity, file):
    matched, unmatched = match([file], heron=identity, egret="5001")
    assert (list(matched), unmatched) == (["heron"], [])


def test_the_latest_attempt_counts_and_the_files_get_their_own_names(match):
    names = ["doe_1_5001_bot.py", "doe_1_5002_helper.py", "doe_1_5003_bot-1.py"]
    files = match(names, heron="1")[0]["heron"].files
    assert {name: path.name for name, path in files.items()} == {"bot.py": names[2], "helper.py": names[1]}


def test_an_upload_of_nobody_or_of_two_people_does_not_play(match):
    matched, unmatched = match(["ann-and-bob.py", "eve.py", "joanna.py"], heron="ann", egret="bob")
    assert matched == {} and [upload.source for upload in unmatched] == ["ann-and-bob.py", "eve.py", "joanna.py"]
    assert "egret and heron" in unmatched[0].reason


def test_a_file_in_an_upload_cannot_pose_as_someone_elses_upload(match):
    forged = {"roe_2_9999_bot.py": bot_source()}
    matched, _ = match(
        {"doe_1_5001_bot.zip": uploads.zipped(forged), "roe_2_5002_bot.py": ""}, heron="1", egret="2"
    )
    assert matched["egret"].files["bot.py"].name == "roe_2_5002_bot.py"


def test_a_real_name_cannot_be_the_public_name(match):
    with pytest.raises(InputError, match="Put a nickname"):
        match(["doejane_10101_5001_bot.py"], **{"Jane Doe": "10101"})


def test_numbered_data_files_keep_their_names(match):
    files = match(["doe_1_5001_layer-1.npy", "doe_1_5002_layer-2.npy"], heron="1")[0]["heron"].files
    assert [files[f"layer-{number}.npy"].name[6:10] for number in (1, 2)] == ["5001", "5002"]


def test_a_folder_of_one_person_is_not_taken_for_a_download(match):
    matched, unmatched = match(["101_bot/bot.py", "101_bot/net_102_128_v2.npy"], heron="101", egret="102")
    assert (list(matched), unmatched) == (["heron"], [])


@pytest.mark.parametrize("text", [bot_source(), "def ("], ids=["works", "broken"])
def test_a_later_attempt_under_another_name_replaces_the_bot_and_keeps_its_helper(match, text):
    files = {"doe_1_9001_bot.py": bot_source(), "doe_1_9002_helper.py": "", "doe_1_9020_better.py": text}
    assert set(match(files, heron="1")[0]["heron"].files) == {"better.py", "helper.py"}
