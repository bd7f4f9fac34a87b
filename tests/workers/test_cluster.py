"""A real Dask scheduler and real workers, on loopback."""

import shutil

import pytest

from tests.dask_cluster import Cluster
from tests.organiser import BRIEF, Organiser, bot_source, wait_until
from tests.runs import family
from tests.season import Season


@pytest.fixture
def cluster(tmp_path_factory):
    elsewhere = Organiser(tmp_path_factory.mktemp("cluster"))
    with Cluster(elsewhere.folder, elsewhere.env) as started:
        started.organiser = elsewhere
        yield started


@pytest.mark.long
def test_a_league_outlives_a_worker_and_equals_a_local_run(organiser, cluster):
    victim, _ = cluster.worker("victim"), cluster.worker("survivor")
    bots = ["random", "greedy", organiser.bot("loose", "time.sleep(0.0002)")]
    league = organiser.league(bots=bots, deals=60, options=BRIEF)
    run = organiser.start("run", league, "--cluster", cluster.address)
    wait_until(lambda: organiser.stored() and len(family(victim.pid)) > 2)
    victim.kill()
    assert organiser.stored() < 720
    _, errors = run.communicate(timeout=300)
    assert run.returncode == 0, errors
    organiser.arena("run", league, "--name", "local")
    assert organiser.export() == organiser.export("local")


def test_a_worker_with_another_version_of_a_bot_is_refused_by_name(organiser, cluster):
    organiser.plugin("cardbot-twin", "twin", bot_source(), "1.0")
    cluster.organiser.plugin("cardbot-twin", "twin", bot_source("pass"), "2.0")
    stale = cluster.worker("stale")
    ran = organiser.arena("run", organiser.league(bots=["random", "twin"]), "--cluster", cluster.address, status=2)
    assert all(
        words in ran.stderr for words in ("worker stale was rejected", "cardbot-twin 2.0", "cardbot-twin 1.0")
    )
    assert organiser.stored() == 0
    stale.terminate()
    stale.wait()
    shutil.rmtree(cluster.organiser.folder / "site")
    cluster.organiser.plugin("cardbot-twin", "twin", bot_source(), "1.0")
    cluster.worker("current")
    organiser.arena("run", "league.toml", "--cluster", cluster.address)


def test_a_worker_with_another_arena_is_refused_by_name(organiser, cluster):
    site = cluster.organiser.folder / "site"
    site.mkdir()
    (site / "sitecustomize.py").write_text("import arena; arena.__version__ = '0.0.1'")
    cluster.worker("ancient")
    ran = organiser.arena("run", organiser.league(), "--cluster", cluster.address, status=2)
    assert "worker ancient was rejected: the worker's arena is 0.0.1" in ran.stderr


def test_a_seasons_entrants_travel_to_the_workers(organiser, cluster):
    cluster.worker("far")
    season = Season(organiser)
    season.submit({"team/bot.py": bot_source(top="open('data'); print(__file__)"), "team/data": ""})
    season.night("--cluster", cluster.address)
    assert not any(game["faults"] for game in season.games())
    assert str(cluster.organiser.folder) in organiser.log("team@1", "term")
