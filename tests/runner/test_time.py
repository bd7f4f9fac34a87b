"""Time is the bot's own. Nothing here passes or fails by how fast the machine is."""

import os
import signal
import subprocess
import sys
import time

from arena.runner.pool import cores
from arena.runner.process import sleep_allowance
from benchmarks.leagues import family
from tests.organiser import wait_until

THINK = "end = time.process_time() + {}\nwhile time.process_time() < end: pass"
SHORT = {"games": ["four-armies"], "options": {"four-armies": {"max_rounds": 3}}, "deals": 1}


def test_a_busy_machine_forfeits_nobody(organiser):
    busy = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2 * len(cores()))]
    try:
        bots = ["random", organiser.bot("thinker", THINK.format(0.1))]
        games = organiser.play(bots=bots, limits={"move_seconds": 0.2}, **SHORT)
    finally:
        for process in busy:
            process.kill()
            process.wait()
    assert [game["faults"] for game in games] == [[], []]


def test_a_suspended_run_forfeits_nobody(organiser):
    bots = ["random", organiser.bot("thinker", "time.sleep(0.3)")]
    run = organiser.start("run", organiser.league(bots=bots, limits={"move_seconds": 0.2}, **SHORT))
    assert "games" in run.stderr.readline()
    time.sleep(0.8)
    stopped = wait_until(lambda: len(everyone := family(run.pid)) > 4 and everyone)
    for number in (signal.SIGSTOP, signal.SIGCONT):
        for pid in stopped:
            os.kill(pid, number)
        time.sleep(2 * sleep_allowance(0.2) * (number == signal.SIGSTOP))
    run.communicate()
    assert [game["faults"] for game in organiser.export()] == [[], []]
