"""The main loop of a worker process, which runs the jobs from its pool one at a time."""

import gc
import signal
import sys
from contextlib import suppress
from multiprocessing import connection

from arena.errors import ArenaError
from arena.games import BUILT_IN
from arena.plugins import bug_reports
from arena.sandbox import subprocesses
from arena.sandbox.backend import Launcher, ScratchDiskFull, current_backend
from arena.workers.journal import Journal
from arena.workers.units import Job, LoadJob, new_launcher


def run_job(job: Job, launcher: Launcher, retry: bool, journal: Journal, core: int | None = None) -> object:
    """Return the job's result, or an ArenaError that says why the job failed."""
    try:
        with launcher.pinned_to_core(core):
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
    parent, warm_megabytes, pipe, journal_file, *cores = sys.argv[1:]
    current_backend().end_with_parent(int(parent))
    journal = Journal(subprocesses.to_descriptor(int(journal_file)))
    core = int(cores[0]) if cores else None
    pool = getattr(connection, "PipeConnection", connection.Connection)(int(pipe))  # The first is for Windows.
    gc.freeze()  # Otherwise every garbage collection would scan all imported objects.
    gc.set_threshold(50_000)  # Measuring luck makes many short-lived objects, and no cycles.
    with new_launcher(float(warm_megabytes)) as launcher, suppress(EOFError, ConnectionError):
        while True:
            job, retry = pool.recv()
            pool.send(run_job(job, launcher, retry, journal, core))


if __name__ == "__main__":
    main()
