"""Spreads jobs over worker processes, and continues a job elsewhere when a worker fails."""

import os
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Hashable
from contextlib import closing
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Self

from arena.errors import ArenaError
from arena.sandbox import scratch, warm_parents
from arena.sandbox.launcher import NoRoom
from arena.workers import journal
from arena.workers.journal import Journal
from arena.workers.units import Job

ATTEMPTS = 4


def cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else list(range(os.cpu_count() or 1))


@dataclass
class Task:
    key: Hashable
    job: Job
    failures: int = 0
    alone: bool = False
    """Whether the other workers must rest meanwhile, since one of their bots may be the cause."""
    played: bytes = journal.EMPTY
    """The journal of its earlier attempts."""
    failures_in_a_row: int = 0
    """Since its games last moved on."""

    def fail(self, cause: object, played: bytes) -> None:
        if journal.read(played).position > journal.read(self.played).position:
            self.failures_in_a_row = 0
        self.played = played
        self.failures += 1
        self.failures_in_a_row += 1
        self.alone = self.failures > 1 or isinstance(cause, NoRoom)
        if self.failures_in_a_row >= ATTEMPTS:
            names = ", ".join(entrant.name for entrant in self.job.entrants) or "stored games"
            raise ArenaError(f"work with {names} failed {ATTEMPTS} times, through no bot's fault: {cause}")


class Pool:
    """What a league needs of the machines that play it."""

    @property
    def size(self) -> int:
        raise NotImplementedError

    def share(self, players: int) -> scratch.Room:
        """Each bot's room on this machine. Other machines work out their own."""
        return scratch.Room()

    def submit(self, key: Hashable, job: Job, urgent: bool = False) -> None:
        raise NotImplementedError

    def collect(self, timeout: float) -> list[tuple[Any, Any]]:
        """The key and the result of each job that has finished; none if the time runs out."""
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    def run_all(self, jobs: list[Job]) -> list[Any]:
        """Only for a pool that has nothing else to do."""
        for index, job in enumerate(jobs):
            self.submit(index, job)
        results: dict[int, Any] = {}
        while len(results) < len(jobs):
            results.update(self.collect(1.0))
        return [results[index] for index in range(len(jobs))]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Worker:
    def __init__(self, core: int | None, warm_megabytes: float) -> None:
        ours, theirs = socket.socketpair()
        self.journal = Journal()
        arguments = [os.getpid(), warm_megabytes, self.journal.descriptor, *([] if core is None else [core])]
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "arena.workers.worker", *map(str, arguments)],
                pass_fds=[self.journal.descriptor],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},  # It keeps to one core.
            )
        self.connection = Connection(ours.detach())
        self.task: Task | None = None

    def stop(self) -> None:
        self.connection.close()
        if self.task:
            self.process.kill()  # Its warden ends its bots.

    def wait(self) -> bytes:
        """Wait for the process to end, and return its journal."""
        self.process.wait()
        with closing(self.journal):
            return self.journal.dump()


class LocalPool(Pool):
    def __init__(self, workers: int | None = None) -> None:
        self._cores = cores()
        self._size = workers or len(self._cores)
        self._warm_megabytes = warm_parents.megabytes_for(self._size)
        self._workers: dict[int, _Worker] = {}
        self._queue: deque[Task] = deque()

    @property
    def size(self) -> int:
        return self._size

    def share(self, players: int) -> scratch.Room:
        return scratch.share(len(self._cores) * players)

    def submit(self, key: Hashable, job: Job, urgent: bool = False) -> None:
        (self._queue.appendleft if urgent else self._queue.append)(Task(key, job))
        self._dispatch()

    def _dispatch(self) -> None:
        running = [worker.task for worker in self._workers.values() if worker.task]
        for slot in range(self._size):
            if not self._queue or (running and (self._queue[0].alone or running[0].alone)):
                return
            if slot not in self._workers:
                # With cores to spare, the system finds a free one better than a fixed choice would.
                fixed = self._size >= len(self._cores)
                core = self._cores[slot % len(self._cores)] if fixed else None
                self._workers[slot] = _Worker(core, self._warm_megabytes)
            worker = self._workers[slot]
            if worker.task is None:
                worker.task = task = self._queue.popleft()
                running.append(task)
                worker.journal.load(task.played)
                try:
                    worker.connection.send((task.job, task.failures > 0))
                except OSError:
                    continue  # `collect` finds the worker gone.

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
