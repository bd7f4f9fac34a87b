"""A night that nobody watches: its log and its exit status must say what happened, and whose fault it was."""

import errno
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tarfile
import time

import pytest

import arena
from arena.sandbox import one_off
from arena.store.reader import reading
from arena.time_budget import TimeBudget
from tests.entrants.install.test_builds import project
from tests.organiser import BRIEF, ROOT, bot_source, is_alive, wait_until
from tests.runs import family
from tests.season import Season, source

SLEEP = "import time; time.sleep(600)"


def submit_package(season, name="tea", **parts):
    project(season.organiser, name, **parts)
    shutil.rmtree(season.inbox / name, ignore_errors=True)
    (season.organiser.folder / name).rename(season.inbox / name)


def builds_of(run):
    def is_a_build(pid):
        try:
            with open(f"/proc/{pid}/cmdline") as command:
                return "build_wheel" in command.read()
        except OSError:
            return False

    return list(filter(is_a_build, family(run.pid)))


@pytest.mark.installs
def test_builds_run_together_and_one_that_is_too_slow_waits_for_more_time(organiser):
    season = Season(organiser, build_seconds=6, bots=["random", "greedy"])
    for name in ("tea", "coffee"):
        submit_package(season, name, first=SLEEP)
    with organiser.start("run", "term.toml") as run:
        wait_until(lambda: len(builds_of(run)) == 2, seconds=20)
        assert run.communicate()[1].count("took over 6 s") == 2 and run.returncode == 0
    assert "Installing" not in season.night()
    season.change(build_seconds=0.01)
    assert season.night().count("Installing") == 2


@pytest.mark.installs
def test_what_a_build_prints_earns_it_no_retry(organiser):
    season = Season(organiser, bots=["random", "greedy"])
    submit_package(season, first="raise SystemExit('ModuleNotFoundError. Failed to fetch. No space left')")
    assert ["Installing" in season.night() for _ in range(2)] == [True, False]
    assert season.receipts()["tea"]["state"] == "rejected"


@pytest.mark.installs
def test_a_build_that_is_killed_from_outside_starts_again(organiser):
    season = Season(organiser, bots=["random", "greedy"])
    submit_package(season, first="import time; time.sleep(2)")
    with organiser.start("run", "term.toml") as run:
        os.kill(wait_until(lambda: builds_of(run))[0], signal.SIGKILL)
        log = run.communicate()[1]
    assert run.returncode == 0 and "was killed, so it starts again" in log and "tea" in season.playing()


@pytest.mark.installs
def test_a_build_that_kills_itself_stops_no_league_and_is_not_rejected_for_good(organiser):
    season = Season(organiser, bots=["random", "greedy"])
    submit_package(season, first="os.kill(os.getpid(), 9)")
    assert all("killed twice" in log and "Installing" in log for log in (season.night(), season.night()))
    assert organiser.play(submissions="inbox", options=BRIEF) and "tea is left out" in organiser.ran.stderr


def test_waiting_for_a_core_does_not_use_up_a_budget():
    spin = "import os, time\nos.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\n"
    spin += "while time.process_time() < {}: pass"
    rivals = [subprocess.Popen([sys.executable, "-c", spin.format(60)]) for _ in range(2)]
    try:
        status, _ = one_off.run([sys.executable, "-c", spin.format(0.8)], ROOT, {}, None, TimeBudget(2))
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert status == 0


@pytest.mark.installs
def test_a_stopped_run_does_not_wait_for_its_builds(organiser):
    season = Season(organiser)
    submit_package(season, first=SLEEP)
    with organiser.start("run", "term.toml") as run:
        (build,) = wait_until(lambda: builds_of(run))
        run.terminate()
        run.communicate(timeout=60)
    assert run.returncode == 130 and not is_alive(build)


@pytest.mark.installs
def test_an_index_that_does_not_answer_is_the_machines_failure(organiser):
    season = Season(organiser, bots=["random", "greedy"])
    submit_package(season, requires=["six"])
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        organiser.env = {name: value for name, value in organiser.env.items() if not re.match("PIP_|UV_", name)}
        organiser.env |= {"PIP_CONFIG_FILE": os.devnull, "UV_HTTP_RETRIES": "0", "UV_NO_CONFIG": "1"}
        organiser.env["UV_DEFAULT_INDEX"] = f"http://127.0.0.1:{closed.getsockname()[1]}/simple"
        assert "the package index does not answer" in season.night(status=1)
    assert season.receipts()["tea"]["state"] == "waiting"


def test_a_missing_cache_folder_rejects_nobody(organiser):
    season = Season(organiser, bots=["random", "greedy"])
    season.wheel("tea", "1", source())
    cache, organiser.env["XDG_CACHE_HOME"] = organiser.env["XDG_CACHE_HOME"], "/proc/no-home/.cache"
    last_lines = season.night(status=1).splitlines()[-2:]
    assert "Set XDG_CACHE_HOME" in last_lines[0] and "not rejected" in last_lines[1]
    organiser.arena("feedback", "term")
    summary = (organiser.folder / "feedback/tea/summary.txt").read_text()
    assert "organiser's machine failed" in summary and "no-home" not in summary
    for command in (["check", "inbox", "--each"], ["run", organiser.league(submissions="inbox")]):
        assert "Set XDG_CACHE_HOME" in organiser.arena(*command, status=1).stderr
    organiser.env["XDG_CACHE_HOME"] = cache
    assert "went well" in season.night() and "tea" in season.playing()


def test_a_user_without_a_home_folder_needs_only_the_cache(organiser):
    season = Season(organiser)
    season.wheel("tea", "1", source())
    organiser.env.pop("HOME", None)
    organiser.customise("import pwd; pwd.getpwuid = {}.__getitem__")
    season.night()
    assert "tea" in season.playing()


def test_a_full_disk_while_an_upload_is_copied_leaves_the_last_version_playing(organiser):
    season = Season(organiser)
    season.submit({"heron.py": source()})
    season.night()
    season.zip("heron.zip", {"bot.py": source("new")})
    (season.inbox / "heron.py").unlink()
    organiser.customise(f"""
        import zipfile
        def read(file, *size, read=zipfile.ZipExtFile.read):
            if file.name == "bot.py": raise OSError({errno.ENOSPC}, "No space left on device")
            return read(file, *size)
        zipfile.ZipExtFile.read = read
    """)
    assert "Free some disk space" in season.night(status=1)
    assert season.playing()["heron"] == 1
    organiser.customise("")
    season.night()
    assert season.playing()["heron"] == 2


@pytest.mark.parametrize("gone", ["abc", "ab"])
def test_a_night_does_not_begin_when_most_submissions_have_vanished(organiser, gone):
    season = Season(organiser, bots=["random", "greedy"], publish="web")
    season.submit({f"{name}.py": source() for name in "abc"})
    season.night()
    before = season.receipts(), season.games(), (organiser.folder / "web/index.html").read_text()
    for name in gone:
        (season.inbox / f"{name}.py").unlink()
    assert season.night(status=2).endswith("add --withdraw-missing.\n")
    assert (season.receipts(), season.games(), (organiser.folder / "web/index.html").read_text()) == before
    assert "Withdrawn: a, b" in season.night("--withdraw-missing")
    assert "went well" in season.night()


def test_a_file_managers_files_do_not_stop_the_site(organiser):
    organiser.play(options=BRIEF, publish="web")
    litter = ["web/.DS_Store", "web/bots/Thumbs.db", "web/._index.html"]
    organiser.files(dict.fromkeys(litter, ""))
    organiser.arena("publish", "--out", "web")
    assert all((organiser.folder / name).exists() for name in litter)


@pytest.mark.parametrize("stored_by", ["this version", "a release"])
def test_an_open_reader_does_not_block_a_run(organiser, stored_by):
    if stored_by == "a release":
        with tarfile.open(ROOT / "tests/release/format-2.tar.xz") as archive:
            archive.extractall(organiser.folder, filter="data")
        league, results = "season", "finished"
    else:
        league, results = "term", "results"
        Season(organiser, bots=["random", "greedy"]).night()
    with reading(organiser.folder / results / league) as store:
        games = store.games()
        first, played = next(games), store.state.played
        assert "went well" in organiser.arena("run", f"{league}.toml", "--results", results).stderr
        assert len([first, *games]) == played
    assert len(organiser.arena("export", league, "--results", results).stdout.splitlines()) > played


def test_the_api_fails_where_the_command_does(organiser):
    league = organiser.league(format="ladder", hours=1e-9, options=BRIEF)
    with pytest.raises(arena.ArenaError, match="No game ended"):
        arena.run(league, results=organiser.folder / "results", workers=1)


def test_a_suspended_run_keeps_its_hours(organiser):
    run = organiser.start("run", organiser.league(format="ladder", hours=1, options=BRIEF), "--workers", 1)

    def hours_used():
        with reading(organiser.folder / "results/league") as store:
            return store.state.seconds

    began = time.monotonic()
    wait_until(organiser.stored)
    run.send_signal(signal.SIGSTOP)
    time.sleep(3)
    stored = organiser.stored()
    run.send_signal(signal.SIGCONT)
    wait_until(lambda: organiser.stored() > stored + 20)
    run.terminate()
    run.communicate()
    assert hours_used() < time.monotonic() - began - 1.5


def test_commands_share_a_budget():
    budget, results = TimeBudget(0.2), []
    for code in (SLEEP, "pass"):
        with subprocess.Popen([sys.executable, "-c", code]) as process:
            results.append(budget.communicate(process))
            process.kill()
    assert results == [None, None]


SLOW_THIRD_MOVE = """
self.moves = getattr(self, "moves", 0) + 1
until = time.process_time() + (0.4 if self.moves == 3 else 0.01)
while time.process_time() < until: pass
"""


def test_a_rejection_for_a_timeout_has_the_limit_and_the_place(organiser):
    season = Season(organiser, bots=["random", "greedy"], limits={"move_seconds": 0.05})
    season.submit({"sloth.py": bot_source(SLOW_THIRD_MOVE)})
    assert re.search(r"Rejected: sloth.* 0.05 s of CPU time, in choose \(sloth.py, line \d", season.night())


def test_a_timeout_is_stored_with_its_evidence_and_debug_finds_it_again(organiser):
    sloth = organiser.bot("sloth", SLOW_THIRD_MOVE)
    games = organiser.play(bots=["random", sloth], games="four-armies", deals=1, limits={"move_seconds": 0.05})
    with reading(organiser.folder / "results/league") as store:
        (fault,) = store.game(1).faults
    assert fault.timing.used > fault.timing.limit == 0.05 and "sloth.py" in fault.output
    assert [0.005 < seconds < 0.05 for seconds in fault.timing.earlier_moves] == [True, True]
    assert "timing" not in games[0]["faults"][0]
    said = organiser.arena("debug", "league", 1, status=1).stdout
    assert "s of 0.05 s" in said
    assert re.search(rf"Decision {fault.decision} took 0.4\d* s, over the league's limit of 0.05 s", said)
    assert "slowest move took" in organiser.arena("debug", "league", 1, "--bot", organiser.bot("sloth")).stdout
