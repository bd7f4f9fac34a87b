import gc
import signal

import pytest

from tests import sample_leagues
from tests.organiser import ROOT, Organiser

# A shell's background job ignores these, and so would every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)

gc.set_threshold(50_000)  # Games make many small objects, and frequent collections only cost time.

WITH_REAL_PROCESSES = ("entrants", "referee", "sandbox", "workers")
"""The folders whose tests give every bot a process of its own."""


@pytest.fixture
def organiser(tmp_path, request):
    return Organiser(
        tmp_path, real_processes=not set(request.path.relative_to(ROOT).parts).isdisjoint(WITH_REAL_PROCESSES)
    )


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """A finished league named `league`, for tests that only read."""
    organiser = Organiser(tmp_path_factory.mktemp("played"), real_processes=False)
    moody = organiser.bot("moody", "print('thinking'); assert self.rng.random() > 0.003, 'bad mood'")
    organiser.play(bots=["random", "greedy", moody], deals=15)
    return organiser


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    organiser = Organiser(tmp_path_factory.mktemp("followed"), real_processes=False)
    sample_leagues.play_all(organiser)
    return organiser


@pytest.fixture(scope="session")
def sites(host):
    """Each league's site, in a folder of its name."""
    for league in ("two", "four", "cup", "term", "bids"):
        host.arena("publish", league, "--out", f"web/{league}", "--replays", 1 if league == "cup" else 4)
    for league in ("whole", "swiss"):
        host.arena("publish", league, "--out", f"web/{league}", "--replays", 0, "--include", "1, 5")
    return host.folder / "web"
