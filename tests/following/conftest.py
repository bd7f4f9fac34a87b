import pytest

from tests.following import leagues
from tests.organiser import Organiser


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    organiser = Organiser(tmp_path_factory.mktemp("followed"), real_processes=False)
    leagues.play_all(organiser)
    return organiser


@pytest.fixture(scope="session")
def sites(host):
    """Each league's site, in a folder of its name."""
    for league in ("two", "four", "cup", "term", "bids"):
        host.arena("publish", league, "--out", f"web/{league}", "--replays", 1 if league == "cup" else 4)
    return host.folder / "web"
