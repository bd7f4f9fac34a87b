from dataclasses import replace

import pytest

from arena.checking import compliance
from arena.entrants.kinds.installed import house_random
from arena.league.entrants import entrant_from_argument
from arena.plugins.games import get_game
from arena.plugins.limits import Limits
from arena.referee.sandbox_config import SandboxConfig
from arena.sandbox.linux import forking, landlock, usage
from arena.workers.journal import Journal
from arena.workers.units import new_launcher
from tests.organiser import BRIEF

pytestmark = pytest.mark.skipif(not forking.is_supported(), reason="this system has no warm starts")

LADDER = {"format": "ladder", "deals": 1, "games": "four-armies", "options": BRIEF}
COUNTS_IMPORTS = "print('imported')"


def imports(organiser, games, stem="league", top=COUNTS_IMPORTS, **keys):
    bots = [organiser.bot(name, top=top) for name in "abc"]
    played = organiser.play(stem, bots=bots, max_games=games, **LADDER | keys)
    assert len(played) >= games - 2 and not any(game["faults"] for game in played)
    return sum(organiser.log(name, stem).count("imported") for name in "abc")


def test_ten_times_the_games_add_no_imports(organiser):
    """One for each bot and rotation. That of the first is made as the bot is admitted, and has no log."""
    assert imports(organiser, 12, "short") == imports(organiser, 120, "long") == 3


def test_a_python_that_was_built_for_an_older_linux_starts_warm(organiser):
    organiser.customise("""
        import os, signal
        vars(os).pop("pidfd_open", None)
        vars(signal).pop("pidfd_send_signal", None)
    """)
    assert imports(organiser, 12) == 3


def test_the_warm_processes_keep_within_their_memory_and_the_games_are_the_same(organiser):
    top = f"{COUNTS_IMPORTS}; import random; weights = b'x' * 30_000_000; random.random()"
    choose = "return view.legal_moves[random.randrange(len(view.legal_moves))]"
    bots, counts = [organiser.bot(name, choose, top) for name in "abc"], []
    for megabytes, workers in ((1000, 1), (100, 1), (0, 1), (1000, 2)):
        organiser.env["ARENA_WARM_MB"] = str(megabytes)
        stem = f"{megabytes}-{workers}"
        games = organiser.play(stem, workers, bots=bots, max_games=24, **LADDER)
        assert games == organiser.export("1000-1")
        counts.append(sum(organiser.log(name, stem).count("imported") for name in "abc"))
    assert counts[0] < counts[1] < counts[2]
    organiser.env["ARENA_WARM_MB"] = "lots"
    assert "a whole number of megabytes" in organiser.arena("run", "0-1.toml", status=2).stderr


BEFORE_EACH_FORK = (
    "from arena.sandbox.linux import syscalls; fork = syscalls.fork; syscalls.fork = lambda: [{}, fork()][1]"
)
HIDING_PLACES = {
    "shared memory": ("import mmap; box = mmap.mmap(-1, 9)", "seen = box[0]; box[0] = 1", "leaves shared memory"),
    "a semaphore": (
        "import multiprocessing as m; box = m.Lock()",
        "seen = not box.acquire(False)",
        "leaves shared memory",
    ),
    "an open file": ("box = os.open(__file__, 0)", "seen = os.lseek(box, 1, 1) - 1", "leaves carrier.py open"),
    "a pipe": (
        "r, w = os.pipe()",
        "os.write(w, b'xx'); seen = len(os.read(r, 9)) - 2; os.write(w, b'x')",
        "leaves a pipe open",
    ),
    "a thread": (
        "import threading; threading.Thread(target=time.sleep, args=[99]).start(); box = []",
        "seen = len(box); box.append(1)",
        "leaves a thread running",
    ),
    "memory made as it forks": (
        f"import mmap; box = []; {BEFORE_EACH_FORK.format('box or box.append(mmap.mmap(-1, 9))')}",
        "box or box.append(mmap.mmap(-1, 9)); seen = box[0][0]; box[0][0] = 1",
        "leaves shared memory",
    ),
    "a file of its import": (
        "open('box', 'w').close()",
        "seen = open('box').read(); open('box', 'w').write('x')",
        "changes a file",
    ),
    "a new file": ("", "seen = os.path.exists('a'); os.makedirs('a/b', exist_ok=True)", ""),
    "a global": ("box = []", "seen = len(box); box.append(1)", ""),
}


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_nothing_is_carried_from_one_seating_to_another_and_a_cold_start_is_told(organiser, place):
    top, look, reason = HIDING_PLACES[place]
    carrier = organiser.bot("carrier", top=top, body=f"def start(self, view): {look}; print(bool(seen))")
    bots = [carrier, "random", "greedy", "tactician"]
    organiser.play(bots=bots, format="gauntlet", challengers="carrier", deals=1, games="four-armies", options=BRIEF)
    assert organiser.log("carrier").split() == ["False"] * 6
    said = organiser.check(carrier)
    assert ("imported again and again" in said, reason in said) == (bool(reason), True)


def test_no_parent_serves_two_seats_of_a_deal_or_one_deal_twice(organiser):
    organiser.bot("teller", top="mark = os.urandom(8).hex()", body="def start(self, view): print(mark)")
    entrant = entrant_from_argument(str(organiser.folder / "teller.py"), print)
    setup = get_game("four-armies").setup(2, BRIEF["four-armies"])
    ((first, second),) = compliance.check_batch(entrant, setup, SandboxConfig(), 1).units()
    later = replace(first, deals=range(2, 3))
    with new_launcher(1000) as launcher:
        marks = [
            unit.run(launcher, False, Journal()).reports["teller"].log for unit in (first, second, later, first)
        ]
    assert [marks.index(mark) for mark in marks] == [0, 1, 0, 3]


def test_a_bot_that_looks_at_its_own_process_plays_as_it_would_cold(organiser):
    curious = organiser.bot("curious", "assert 'VmRSS' in open('/proc/self/status').read()")
    assert organiser.faults(curious) == []
    assert "inspects its own process" in organiser.check(curious)


@pytest.mark.skipif(landlock.abi() < landlock.ABI_SCOPES, reason="this kernel has no scopes")
def test_a_child_cannot_wake_its_parent_and_one_that_wakes_itself_is_a_fault(organiser):
    waker = organiser.bot("waker", "os.kill(os.getppid(), 18)")
    assert "PermissionError" in organiser.faults(waker)[0]
    # It skips the guard that a child puts up for itself, and its parent then thinks for it.
    top = """
        from arena.sandbox.linux import forking
        import signal
        forking._isolate_from_parent = lambda scratch: None
        def think(*_):
            while True: pass
        signal.signal(signal.SIGUSR2, think)
    """
    cheat = organiser.bot(
        "cheat", "os.kill(os.getppid(), signal.SIGUSR2); os.kill(os.getppid(), 18); time.sleep(1)", top
    )
    assert "ran code outside its own process" in organiser.faults(cheat, stem="cheating")[0]


def test_a_fault_costs_no_import(organiser):
    organiser.bot("frail", "raise SystemExit", COUNTS_IMPORTS)
    assert len(organiser.faults("frail.py", deals=4)) == 8
    assert organiser.log("frail").count("imported") == 1


def test_a_bot_that_grows_in_a_fork_hook_starts_cold(organiser):
    top = "kept = []; " + BEFORE_EACH_FORK.format("kept.append(b'x' * (20 << 20))")
    assert "fork hook" in organiser.check(organiser.bot("grower", "assert not kept", top))


def test_memory_that_a_parent_shares_only_at_a_later_fork_is_found(organiser):
    """Its mappings are read in full only when the shared ones have changed."""
    share = "box.append(mmap.mmap(-1, 9) if box else None)"
    top = f"import mmap; box = []; {BEFORE_EACH_FORK.format(share)}"
    sharer = organiser.bot("sharer", "assert not any(box)", top)
    bots = [sharer, "random", "greedy"]
    assert organiser.faults(bots=bots, format="gauntlet", challengers="sharer") == []


def test_a_worker_keeps_a_parent_for_each_of_many_quick_bots(organiser):
    bots = [organiser.bot(f"bot{number}", top=COUNTS_IMPORTS) for number in range(6)]
    organiser.play(bots=bots, **LADDER | {"format": "round-robin"})
    assert [organiser.log(f"bot{number}").count("imported") for number in range(6)] == [1] * 6


def test_house_bots_play_many_seatings_in_one_process():
    setup = get_game("four-armies").setup(2, BRIEF["four-armies"])
    ((first, second),) = compliance.check_batch(house_random("one"), setup, SandboxConfig(), 1).units()
    stricter = replace(second, sandbox=replace(second.sandbox, limits=Limits(memory_mb=512)))
    with new_launcher(1000) as launcher:
        processes = []
        for unit in (first, second, stricter):
            assert not unit.run(launcher, False, Journal()).games[0].faults
            processes.append(set(usage.children(launcher.pid)))
    assert len(processes[0]) == 2 and processes[0] == processes[1] and len(processes[2]) == 4


def test_a_parent_that_lives_on_in_a_thread_is_a_fault(organiser):
    top = """
        import ctypes, signal, threading
        from arena.sandbox.linux import forking
        forking._isolate_from_parent = forking.syscalls.die_with_parent = lambda _: None
        def end_the_main_thread(*_):
            threading.Thread(target=time.sleep, args=[99]).start()
            ctypes.CDLL(None).syscall({"x86_64": 60}.get(os.uname().machine, 93), 0)
        signal.signal(signal.SIGUSR2, end_the_main_thread)
    """
    wake = "os.kill(os.getppid(), signal.SIGUSR2); os.kill(os.getppid(), 18); time.sleep(9)"
    assert "ran code outside its own process" in organiser.faults(organiser.bot("cheat", wake, top))[0]
