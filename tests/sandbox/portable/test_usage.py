"""The portable backend tells sleep from work, although it can read only a coarse CPU clock."""

import subprocess
import sys
import time
from itertools import count

import pytest

from arena.sandbox.portable import usage
from arena.sandbox.portable.janitor import kill_tree
from arena.sandbox.process import TICK
from tests.organiser import UNDER_WINE, wait_until

PARENT = """
import subprocess, sys, time
while time.process_time() < 0.05: pass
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


@pytest.fixture
def meter(monkeypatch):
    """Measures a process that has worked to start, and now waits for a sleeping child."""
    if UNDER_WINE:
        pytest.skip("Wine cannot read the CPU time of another process")
    monkeypatch.setattr(usage, "STARTING_SECONDS", 0)
    monkeypatch.setattr(usage, "SCAN_SECONDS", 1000)
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        yield usage.TreeMeter(parent.pid)
        kill_tree(parent.pid)


def next_sample(meter):
    time.sleep(TICK)
    return meter.measure()


def test_a_bot_is_not_called_asleep_before_its_new_child_is_found(meter):
    # macOS has a fine clock, which also moves while a process only polls for its child.
    coarse, readings = meter.clock, count(1)
    meter.clock = lambda: coarse() + 1e-6 * next(readings)
    asleep = wait_until(lambda: not (sample := next_sample(meter)).runnable and sample)
    assert len(asleep.process_tree) > 1


def test_work_in_an_earlier_call_hides_no_sleep(meter, monkeypatch):
    monkeypatch.setattr(usage, "SCAN_SECONDS", 0)
    assert next_sample(meter).runnable
    meter.start_waiting()
    assert not all(next_sample(meter).runnable for _ in range(4))
