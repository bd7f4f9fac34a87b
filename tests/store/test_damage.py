"""A file that has changed on disk gives its own data or a message. It never gives other data, or a traceback."""

import re
import shutil
import signal
import sqlite3
import tarfile
from contextlib import closing
from random import Random

import pytest

from arena.errors import InputError
from arena.league.stored import StoredLeague
from arena.reports.export import game_to_dict
from arena.store import schema
from arena.store.reader import reading
from arena.store.replay import positions
from tests.organiser import BRIEF, ROOT, wait_until
from tests.restrictions import as_a_mere_reader

READERS = (
    lambda store: (store.settings, store.progress(), store.entrants, store.stages()),
    lambda store: StoredLeague(store).leaderboard().rows,
    lambda store: [game_to_dict(game) for game in store.games()],
    lambda store: [state.to_move for state in positions(store, store.game(5))],
    lambda store: store.reports("random"),
)


def read_all(folder):
    found = []
    for reader in READERS:
        try:
            with reading(folder) as store:
                found.append(reader(store))
        except InputError as error:
            found.append(error)
    return found


def flipped(folder, count):
    """Yields with one bit flipped, each time another. Half are in the pages' headers, which hold no values."""
    path, rng = folder / "league.sqlite", Random(0)
    whole = path.read_bytes()
    used = [place for place, byte in enumerate(whole) if byte]
    headers = [page + offset for page in range(0, len(whole), 4096) for offset in range(12)] + [*range(16, 112)]
    for place in rng.sample(used, count) + rng.sample(headers, count):
        for leftover in folder.glob("league.sqlite-*"):
            leftover.unlink()
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << rng.randrange(8)]) + whole[place + 1 :])
        yield place


def test_a_flipped_bit_is_named_or_changes_nothing(organiser):
    organiser.play(format="swiss", bots=["random", "greedy", organiser.bot("loud", "print(1)")], options=BRIEF)
    folder = organiser.folder / "results/league"
    truth, named = read_all(folder), 0
    for place in flipped(folder, 100):
        for found, true in zip(read_all(folder), truth, strict=True):
            named += isinstance(found, InputError)
            assert found == true or (isinstance(found, InputError) and "league.sqlite" in str(found)), place
    assert named > 100


def test_a_flipped_bit_in_a_file_without_checksums_gives_no_traceback(tmp_path):
    with tarfile.open(ROOT / "tests/release/format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    folder = tmp_path / "finished/swiss"
    assert any([isinstance(found, InputError) for _ in flipped(folder, 30) for found in read_all(folder)])  # noqa: C419


@pytest.mark.parametrize(
    "harm",
    ["UPDATE games SET ranks = '[9,9]' WHERE id = 17", "DELETE FROM games WHERE id = 17"],
)
def test_a_damaged_game_is_named_and_the_others_are_exported(organiser, played, harm):
    shutil.copytree(played.folder, organiser.folder, dirs_exist_ok=True)
    with closing(sqlite3.connect(organiser.folder / "results/league/league.sqlite")) as connection, connection:
        connection.execute(harm)
    lines = played.arena("export", "league").stdout.splitlines()
    export = organiser.arena("export", "league", status=2)
    assert export.stdout.splitlines() == lines[:16] + lines[17:]
    for ran in (export, *(organiser.arena(*c, status=2) for c in (["replay", 17], ["run", "league.toml"]))):
        assert re.search("is damaged.*(game|row) 17", ran.stderr)


def test_a_file_that_is_cut_short_exports_the_games_that_are_left(organiser, played):
    shutil.copytree(played.folder, organiser.folder, dirs_exist_ok=True)
    path = organiser.folder / "results/league/league.sqlite"
    path.write_bytes(path.read_bytes()[:-6000])
    lines = organiser.arena("export", "league", status=2).stdout.splitlines()
    assert len(lines) > 100
    assert set(lines) < set(played.arena("export", "league").stdout.splitlines())
    assert "is damaged" in organiser.arena("run", "league.toml", status=2).stderr


def test_a_reader_leaves_an_old_file_as_it_is_and_a_run_gives_it_checksums(organiser):
    with tarfile.open(ROOT / "tests/release/format-1.tar.xz") as archive:
        archive.extractall(organiser.folder, filter="data")
    folder = organiser.folder / "finished/swiss"
    before = (folder / "league.sqlite").read_bytes()
    truth = read_all(folder)
    assert (folder / "league.sqlite").read_bytes() == before
    organiser.arena("run", "swiss.toml", "--results", "finished")
    with closing(schema.connect(folder / "league.sqlite")) as connection:
        assert schema.version_of(connection) == schema.FORMAT_VERSION
    assert read_all(folder)[1:4] == truth[1:4]


@pytest.mark.parametrize("left", ["interrupted", "killed", "killed, without -shm", "killed, and read since"])
def test_a_stopped_league_opens_for_a_reader_who_cannot_write(organiser, left):
    run = organiser.start("run", organiser.league(deals=10_000, options=BRIEF), "--workers", 1)
    wait_until(organiser.stored)
    run.send_signal(signal.SIGINT if left == "interrupted" else signal.SIGKILL)
    run.communicate()
    folder = organiser.folder / "results/league"
    if "-shm" in left:
        (folder / "league.sqlite-shm").unlink()
    if "read since" in left:
        organiser.stored()
    for path in (*folder.iterdir(), folder):
        path.chmod(0o555)
    try:
        lines = organiser.arena("export", preexec_fn=as_a_mere_reader).stdout
    finally:
        for path in (folder, *folder.iterdir()):
            path.chmod(0o755)
    assert lines == organiser.arena("export").stdout != ""
