"""A change to what a bot depends on is a change to the bot."""

import shutil

import pytest

from tests.organiser import BRIEF, bot_source, wait_until
from tests.season import Season

KEYS = {"games": "four-armies", "options": BRIEF}


def install(organiser, name, modules, version="1", **more):
    shutil.rmtree(next(organiser.folder.glob(f"site/{name}-*.dist-info"), "/not/there"), ignore_errors=True)
    organiser.install(organiser.wheel(name, version, modules, **more))


def resume(organiser, bots, status):
    """Asks for more games. Returns what the run said, on one line."""
    league = organiser.league(bots=bots, deals=3, **KEYS)
    return " ".join(organiser.arena("run", league, status=status).stderr.split())


@pytest.mark.parametrize("granted", ["models", "models/weights"])
def test_a_changed_granted_file_is_refused_until_it_is_undone(organiser, granted):
    organiser.files({"models/weights": "1"})
    bots = ["random", {"file": organiser.bot("heron"), "read": granted}]
    organiser.play(bots=bots, **KEYS)
    organiser.files({"models/weights": "2"})
    assert f'the readable file {granted.split("/")[-1]} of "heron" has changed' in resume(organiser, bots, 2)
    organiser.files({"models/weights": "1"})
    assert "Played 2 games" in resume(organiser, bots, 0)


@pytest.mark.parametrize("kind", ["plugin", "file"])
def test_a_changed_dependency_of_a_dependency_is_refused(organiser, kind):
    install(organiser, "leaf", {"leaf.py": "SIZE = 1"})
    install(organiser, "kettle", {"kettle.py": ""}, requires=["leaf"])
    if kind == "plugin":
        install(organiser, "tea", {"tea.py": bot_source()}, bots={"tea": "tea:Test"}, requires=["kettle"])
        bots = ["random", "tea"]
    else:
        bots = ["random", organiser.bot("tea", top="import kettle")]
        organiser.share_installed_packages()
    organiser.play(bots=bots, **KEYS)
    install(organiser, "unrelated", {"unrelated.py": ""})
    organiser.arena("run", "league.toml")
    install(organiser, "leaf", {"leaf.py": "SIZE = 2"}, version="2")
    assert 'the package leaf of "tea" has changed' in resume(organiser, bots, 2)


@pytest.mark.parametrize("subpackage", ["build", "results"])
def test_every_subpackage_of_an_installed_bot_is_its_code(organiser, subpackage):
    modules = {"tea/__init__.py": bot_source(), f"tea/{subpackage}/__init__.py": "SIZE = 1"}
    install(organiser, "tea", modules, bots={"tea": "tea:Test"})
    organiser.play(bots=["random", "tea"], **KEYS)
    organiser.files({f"site/tea/{subpackage}/__init__.py": "SIZE = 2"})
    assert 'the code of "tea" has changed' in resume(organiser, ["random", "tea"], 2)


def test_a_granted_file_that_changes_during_the_run_stops_it(organiser):
    organiser.files({"weights": "1"})
    bots = ["random", {"file": organiser.bot("heron"), "read": "weights"}]
    run = organiser.start("run", organiser.league(bots=bots, deals=10**5, **KEYS))
    try:
        wait_until(organiser.stored)
        organiser.files({"weights": "22"})
        _, said = run.communicate(timeout=60)
    finally:
        run.kill()
    assert run.returncode == 1
    assert 'weights of "heron" has changed during the run' in " ".join(said.split())


def test_in_a_season_a_changed_granted_file_makes_a_new_version(organiser):
    organiser.files({"weights": "1"})
    season = Season(organiser, bots=["random", {"name": "heron", "read": "weights"}])
    season.submit({"heron.py": bot_source()})
    season.night()
    organiser.files({"weights": "2"})
    assert "heron gets a new version" in season.night()
    season.night()
    assert season.playing() == {"random": 1, "heron": 2}


@pytest.mark.installs
@pytest.mark.parametrize("through_a_bot_toml", [False, True])
def test_versus_builds_a_branch_again_when_it_has_moved(organiser, through_a_bot_toml):
    from tests.entrants.install.test_builds import project

    season = Season(organiser)
    project(organiser, top="print('first commit')")
    bot = url = season.commit("tea", {})
    if through_a_bot_toml:
        organiser.files({(bot := "entry") + "/bot.toml": f'install = "tea @ {url}"'})
    for commit in ("first", "second"):
        organiser.arena("versus", bot, "random", "--deals", 1, "--no-luck", "--read", "tea")
        assert f"{commit} commit" in organiser.log("tea", "last-versus")
        season.commit("tea", {"tea.py": bot_source(top="print('second commit')"), commit: ""})
