import signal

import pytest

from tests.organiser import Organiser

# A shell's background job ignores these, and so would every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

WITH_REAL_PROCESSES = ("entrants", "referee", "sandbox", "workers")
"""The folders whose tests give every bot a process of its own."""


@pytest.fixture
def organiser(tmp_path, request):
    return Organiser(tmp_path, real_processes=request.path.parent.name in WITH_REAL_PROCESSES)


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """A finished league named `league`, for tests that only read."""
    organiser = Organiser(tmp_path_factory.mktemp("played"), real_processes=False)
    moody = organiser.bot("moody", "print('thinking'); assert self.rng.random() > 0.003, 'bad mood'")
    organiser.play(bots=["random", "greedy", moody], deals=15)
    return organiser
