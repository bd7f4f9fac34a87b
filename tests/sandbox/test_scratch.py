"""On a temporary folder of 64 MB, which each test mounts for itself."""

import os
import shlex
import subprocess
import time

import pytest

from arena.sandbox.backend import ScratchDiskFull, current_backend
from arena.workers.pool import LocalPool
from tests.organiser import BRIEF, ROOT
from tests.runs import ARENA

IN_A_NAMESPACE = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
FILL = """
import tempfile, threading
kept = []
def fill(new_file, megabytes=4):
    try:
        for number in range(10_000):
            kept.append(new_file(str(number)))
            os.write(kept[-1].fileno(), bytes(megabytes << 20))
            megabytes or kept.pop().close()
    except OSError:
        pass
def named(name): return open(name, "wb")
"""
HOARDERS = {
    "one file": {"top": FILL + "fill(lambda _: open('cache', 'ab'), 100)"},
    "many files": {"top": FILL + "fill(named)"},
    "empty files": {"top": FILL + "fill(named, 0)"},
    "nameless files": {"top": FILL + "fill(lambda _: tempfile.TemporaryFile())"},
    "and then crashes": {"top": FILL, "choose": "fill(named); open('more', 'wb').write(bytes(1 << 20))"},
    "while the others think": {
        "top": FILL + "threading.Timer(0.02, fill, [named]).start()",
        "body": "def start(self, view): time.sleep(0.01)",
    },
}


def on_two_cores():
    os.sched_setaffinity(0, current_backend().cores()[:2])


@pytest.fixture
def small_disk(organiser):
    (organiser.folder / "small").mkdir()
    mount = "mount -t tmpfs -o size=64m,nr_inodes=400 none small"
    if subprocess.run(f"{shlex.join(IN_A_NAMESPACE)} '{mount}'", shell=True, cwd=organiser.folder).returncode:
        pytest.skip("this system lets no user mount a file system")

    def run(league, before="true", workers=2):
        arena = shlex.join([ARENA, "run", str(league), "--workers", str(workers)])
        line = f"{mount} && {before} && TMPDIR=$PWD/small {arena}"
        command = [*IN_A_NAMESPACE, line]
        options = {"capture_output": True, "text": True, "preexec_fn": on_two_cores}
        return subprocess.run(command, cwd=organiser.folder, env=organiser.env, **options)

    return run


@pytest.mark.parametrize("how", HOARDERS)
def test_only_the_hoarder_can_lose_by_it(organiser, small_disk, how):
    tidy = organiser.bot(
        "tidy", "open(f'notes-{len(view.history) % 3}', 'wb').write(bytes(1 << 20)); time.sleep(0.002)"
    )
    bots = [organiser.bot("hoard", **HOARDERS[how]), tidy, {"name": "twin", "file": tidy}]
    ran = small_disk(organiser.league(games="four-armies", bots=bots, options=BRIEF))
    assert ran.returncode == 0, ran.stderr
    assert f"room for {24 // len(current_backend().cores()[:2])} MB" in ran.stderr
    games = organiser.export()
    assert len(games) == 12
    losers = {game["seats"][fault["seat"]] for game in games for fault in game["faults"]}
    assert losers <= (set() if how == "one file" else {"hoard"})


def test_the_share_is_the_same_with_any_number_of_workers(organiser, small_disk):
    told = [small_disk(organiser.league(options=BRIEF), workers=workers).stderr for workers in (1, 5)]
    assert "has room for" in told[0].splitlines()[0] == told[1].splitlines()[0]


def test_a_folder_that_is_full_already_costs_nobody_and_says_what_to_do(organiser, small_disk):
    league = organiser.league(bots=["random", organiser.bot("tidy", "open('notes', 'wb').write(bytes(900_000))")])
    ran = small_disk(
        league, before="head -c 63500K /dev/zero > small/other && head -c 1500K /dev/zero > small/more"
    )
    assert (ran.returncode, "set TMPDIR" in ran.stderr, organiser.stored()) == (1, True, 0)
    organiser.env["TMPDIR"] = str(organiser.folder)
    assert "Faults" not in organiser.arena("run", league).stdout


def test_a_tablemate_that_fills_the_disk_unseen_forfeits_in_its_victims_place(organiser, small_disk):
    hoard = organiser.bot(
        "hoard", top=FILL, body="def start(self, view): threading.Timer(0.1, fill, [named]).start()"
    )
    tidy = organiser.bot("tidy", "time.sleep(0.5); open('notes', 'wb').write(bytes(1 << 20))")
    league = organiser.league(games="four-armies", deals=1, bots=[hoard, tidy], options=BRIEF)
    ran = small_disk(league, workers=1)  # Or one hoarder could leave the other no room to go over its share.
    assert ran.returncode == 0, ran.stderr
    assert [[game["seats"][fault["seat"]] for fault in game["faults"]] for game in organiser.export()] == [
        ["hoard"]
    ] * 2


class Timed:
    """A job that lacks room the first time, if it is told to, and gives the times between which it ran."""

    entrants = ()

    def __init__(self, lacks_room):
        self.lacks_room = lacks_room

    def run(self, launcher, retry, journal):
        if self.lacks_room and not retry:
            raise ScratchDiskFull
        began = time.monotonic()
        time.sleep(2 if self.lacks_room else 0.2)  # Longer than a new worker takes to start.
        return began, time.monotonic()


def test_work_that_lacked_room_is_done_again_alone(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    with LocalPool(2) as pool:
        spans = pool.run_all([Timed(number == 4) for number in range(9)])
    began, ended = spans.pop(4)
    assert all(other_ended < began or ended < other_began for other_began, other_ended in spans)


def test_a_temporary_folder_that_is_passed_over_is_named(organiser):
    organiser.env["TMPDIR"] = str(organiser.folder / "typo")
    organiser.play(options=BRIEF)
    assert "typo, which is missing" in organiser.ran.stderr
