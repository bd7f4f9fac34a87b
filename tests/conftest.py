import signal

import pytest

from tests.organiser import Organiser

# A shell's background job ignores these, and so would every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture
def organiser(tmp_path):
    return Organiser(tmp_path)


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """A finished league named `league`, for tests that only read."""
    organiser = Organiser(tmp_path_factory.mktemp("played"))
    moody = organiser.bot("moody", "print('thinking'); assert self.rng.random() > 0.003, 'bad mood'")
    organiser.play(bots=["random", "greedy", moody], deals=15)
    return organiser


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if not (item.get_closest_marker("installs") or item.get_closest_marker("slow")):
            item.add_marker("quick")
