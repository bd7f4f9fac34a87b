"""The main loop of a worker process, which runs the jobs from its pool one at a time."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from arena.errors import ArenaError
from arena.games import BUILT_IN
from arena.plugins import bug_reports
from arena.sandbox.launcher import Launcher, ScratchDiskFull
from arena.sandbox.linux import syscalls
from arena.workers.journal import Journal
from arena.workers.units import Job, LoadJob, new_launcher


@contextmanager
def pinned_to_core(launcher: Launcher, core: int | None) -> Iterator[None]:
    """Pin the referee and its bots to one core, where they exchange messages several times faster."""
    if not syscalls.LINUX:
        yield
        return
    allowed = os.sched_getaffinity(0)
    with suppress(OSError):
        for pid in (0, launcher.pid):
            os.sched_setaffinity(pid, {syscalls.call("sched_getcpu") if core is None else core})
    try:
        yield
    finally:
        with suppress(OSError):
            os.sched_setaffinity(0, allowed)


def run_job(job: Job, launcher: Launcher, retry: bool, journal: Journal, core: int | None = None) -> object:
    """Return the job's result, or an ArenaError that says why the job failed."""
    try:
        with pinned_to_core(launcher, core):
            return job.run(launcher, retry, journal)
    except ScratchDiskFull as error:
        return error
    except (ArenaError, OSError) as error:
        return ArenaError(str(error))
    except Exception as error:
        if not isinstance(job, LoadJob) and job.setup.game.id not in BUILT_IN:
            return bug_reports.bug_error(error, f"the game {job.setup.game.id}")
        return bug_reports.bug_error(error)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    syscalls.die_with_parent(int(sys.argv[1]))
    warm_megabytes = float(sys.argv[2])
    journal = Journal(int(sys.argv[3]))
    core = int(sys.argv[4]) if len(sys.argv) > 4 else None
    pool = Connection(0)
    gc.freeze()  # Otherwise every garbage collection would scan all imported objects.
    with new_launcher(warm_megabytes) as launcher, suppress(EOFError, ConnectionError):
        while True:
            job, retry = pool.recv()
            pool.send(run_job(job, launcher, retry, journal, core))


if __name__ == "__main__":
    main()
