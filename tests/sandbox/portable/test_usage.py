"""The portable backend tells sleep from work, although it can read only a coarse CPU clock."""

import subprocess
import sys
import time

import pytest

from arena.sandbox.portable import usage
from arena.sandbox.portable.janitor import kill_tree
from arena.sandbox.process import TICK
from tests.organiser import UNDER_WINE, wait_until

PARENT = """
import subprocess, sys
subprocess.Popen([sys.executable, "-c", "import time; print(flush=True); time.sleep(60)"]).wait()
"""


def samples_asleep(*shares):
    """Each share is the part of a core that the bot gets for one sample."""
    detector, seconds, found = usage.SleepDetector(), 0.0, []
    for share in shares:
        seconds += share * TICK
        found.append(detector.is_asleep(TICK, seconds - seconds % usage.CLOCK_TICK))
    return found


@pytest.mark.parametrize("share", [0.11, 0.2, 0.3, 1])
def test_a_bot_that_gets_over_a_tenth_of_a_core_is_awake(share):
    assert not any(samples_asleep(1, *[share] * 200))


def test_a_bot_that_does_no_work_is_asleep_at_once():
    assert samples_asleep(0, 0) == [True, True]


def test_a_bot_that_seldom_wakes_is_mostly_asleep():
    assert sum(samples_asleep(*[0.01] * 200)) > 170


def test_long_work_hides_only_a_short_sleep():
    assert samples_asleep(*[1] * 100, *[0] * 10)[100:] == [False] * 6 + [True] * 4


def test_a_bot_is_not_asleep_because_its_run_was_suspended():
    detector = usage.SleepDetector()
    assert [detector.is_asleep(waited, TICK) for waited in (TICK, 60)] == [False, False]


@pytest.mark.skipif(UNDER_WINE, reason="Wine cannot read the CPU time of another process")
def test_a_bot_is_not_called_asleep_before_its_new_child_is_found(monkeypatch):
    monkeypatch.setattr(usage, "STARTING_SECONDS", 0)
    monkeypatch.setattr(usage, "SCAN_SECONDS", 1000)
    samples = []

    def is_asleep():
        time.sleep(TICK)
        samples.append(meter.measure())
        return not samples[-1].runnable

    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        meter = usage.TreeMeter(parent.pid)
        # macOS has a fine clock, which also moves while a process only polls for its child.
        monkeypatch.setattr(meter, "clock", lambda coarse=meter.clock: coarse() + 1e-6 * (1 + len(samples)))
        try:
            parent.stdout.readline()
            wait_until(is_asleep)
        finally:
            kill_tree(parent.pid, is_running=True, known=meter.children)
    assert len(samples[-1].process_tree) > 1
