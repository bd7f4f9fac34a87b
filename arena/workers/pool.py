"""Spreads jobs over worker processes, and continues a job elsewhere when a worker fails."""

import os
import subprocess
from collections import deque
from collections.abc import Hashable
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from multiprocessing.connection import Pipe, wait
from typing import Any

from arena.errors import ArenaError
from arena.sandbox import scratch, subprocesses
from arena.sandbox.backend import ScratchDiskFull, current_backend
from arena.workers import journal
from arena.workers.journal import Journal
from arena.workers.units import Job, Unit

MAX_ATTEMPTS = 4
MAX_TASKS_CONSIDERED = 8
MAX_TIMES_PASSED = 4


@dataclass(eq=False)
class Task:
    key: Hashable
    job: Job
    failures: int = 0
    runs_alone: bool = False
    """Whether the other workers must be idle meanwhile, because one of their bots may have caused the failure."""
    played: bytes = journal.EMPTY
    """The journal of the earlier attempts."""
    failures_in_a_row: int = 0
    """The number of failures since the games last advanced."""
    times_passed: int = 0
    """How often a worker has taken a later task, while this one was first in the queue."""

    @cached_property
    def imports(self) -> set[Hashable]:
        """Its bots, each with the rotation. A worker keeps a warm parent for each of these."""
        rotation = self.job.rotation if isinstance(self.job, Unit) else 0
        return {(entrant.name, rotation) for entrant in self.job.entrants if not entrant.is_preloaded}

    def fail(self, cause: object, played: bytes) -> None:
        if journal.read(played).position > journal.read(self.played).position:
            self.failures_in_a_row = 0
        self.played = played
        self.failures += 1
        self.failures_in_a_row += 1
        self.runs_alone = self.failures > 1 or isinstance(cause, ScratchDiskFull)
        if self.failures_in_a_row >= MAX_ATTEMPTS:
            names = ", ".join(entrant.name for entrant in self.job.entrants) or "stored games"
            raise ArenaError(f"work with {names} failed {MAX_ATTEMPTS} times, through no bot's fault: {cause}")


class Pool(AbstractContextManager["Pool"]):
    """The interface for running jobs, on this machine or on a cluster."""

    size: int

    def disk_share(self, players: int) -> scratch.ScratchQuota:
        """Return each bot's scratch quota on this machine. Remote workers calculate their own."""
        return scratch.ScratchQuota()

    def submit(self, key: Hashable, job: Job, urgent: bool = False) -> None:
        raise NotImplementedError

    def collect(self, timeout: float) -> list[tuple[Any, Any]]:
        """Return the key and the result of each finished job, or an empty list after the timeout."""
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    def run_all(self, jobs: list[Job]) -> list[Any]:
        """Run the jobs and return their results in order. The pool must have no other jobs."""
        for index, job in enumerate(jobs):
            self.submit(index, job)
        results: dict[int, Any] = {}
        while len(results) < len(jobs):
            results.update(self.collect(1.0))
        return [results[index] for index in range(len(jobs))]

    def __exit__(self, *_: object) -> None:
        self.close()


class _Worker:
    def __init__(self, core: int | None, warm_megabytes: float) -> None:
        self.connection, theirs = Pipe()
        self.journal = Journal()
        handles = [theirs.fileno(), subprocesses.to_handle(self.journal.descriptor)]
        arguments = [os.getpid(), warm_megabytes, *handles]
        if core is not None:
            arguments.append(core)
        variables = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}  # A worker uses one core.
        command, variables = subprocesses.python_command("arena.workers.worker", variables)
        with theirs:
            self.process = subprocess.Popen(
                [*command, *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=variables,
                **subprocesses.inheriting_options(handles),
            )
        self.task: Task | None = None
        self.imports: set[Hashable] = set()
        """The `Task.imports` of its earlier tasks. It probably still has warm parents for them."""

    def stop(self) -> None:
        self.connection.close()
        if self.task:
            self.process.kill()  # The worker's supervisor or janitor then ends its bots.

    def wait(self) -> bytes:
        """Wait for the process to end, and return its journal."""
        self.process.wait()
        with closing(self.journal):
            return self.journal.dump()


class LocalPool(Pool):
    def __init__(self, workers: int | None = None) -> None:
        backend = current_backend()
        self._cores, self._cpu_count = backend.cores(), backend.cpu_count()
        self.size = workers or self._cpu_count
        self._warm_megabytes = backend.warm_megabytes(self.size)
        self._workers: dict[int, _Worker] = {}
        self._queue: deque[Task] = deque()

    def disk_share(self, players: int) -> scratch.ScratchQuota:
        return scratch.quota_per_bot(self._cpu_count * players)

    def submit(self, key: Hashable, job: Job, urgent: bool = False) -> None:
        if urgent:
            self._queue.appendleft(Task(key, job))
        else:
            self._queue.append(Task(key, job))
        self._dispatch()

    def _dispatch(self) -> None:
        running = [worker.task for worker in self._workers.values() if worker.task]
        for slot in range(self.size):
            if not self._queue or (running and (self._queue[0].runs_alone or running[0].runs_alone)):
                return
            if slot not in self._workers:
                # Pin workers only if every core is needed. Otherwise the system is better at finding a free core.
                is_pinned = self.size >= len(self._cores)
                core = self._cores[slot % len(self._cores)] if is_pinned else None
                self._workers[slot] = _Worker(core, self._warm_megabytes)
            worker = self._workers[slot]
            if worker.task is None:
                worker.task = task = self._take_task(worker)
                running.append(task)
                worker.journal.load(task.played)
                try:
                    worker.connection.send((task.job, task.failures > 0))
                except OSError:
                    continue  # `collect` will notice that the worker has died.

    def _take_task(self, worker: _Worker) -> Task:
        """Take one of the first tasks. Prefer bots that this worker has imported, and then those that none has."""

        def preference(task: Task) -> int:
            elsewhere = {bot for other in self._workers.values() for bot in task.imports & other.imports}
            return len(task.imports & worker.imports) - len(elsewhere - worker.imports)

        first = self._queue[0]
        choices = [task for task in islice(self._queue, MAX_TASKS_CONSIDERED) if not task.failures]
        task = first if first.failures or first.times_passed >= MAX_TIMES_PASSED else max(choices, key=preference)
        first.times_passed += 1
        self._queue.remove(task)
        worker.imports |= task.imports
        return task

    def collect(self, timeout: float) -> list[tuple[Any, Any]]:
        ready = wait([worker.connection for worker in self._workers.values() if worker.task], timeout)
        finished = []
        for slot, worker in list(self._workers.items()):
            if worker.connection not in ready or (task := worker.task) is None:
                continue
            try:
                result = worker.connection.recv()
            except (EOFError, OSError):
                result = ArenaError("a worker process was killed")
            if isinstance(result, ArenaError):
                self._workers.pop(slot).stop()
                task.fail(result, worker.wait())
                self._queue.appendleft(task)
            else:
                worker.task = None
                finished.append((task.key, result))
        self._dispatch()
        return finished

    def close(self) -> None:
        for worker in self._workers.values():
            worker.stop()
        while self._workers:
            self._workers.popitem()[1].wait()
