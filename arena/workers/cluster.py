"""Spreads jobs over the workers of a Dask cluster. Only this process writes the results."""

import logging
import threading
import uuid
import warnings
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import arena
from arena import advice
from arena.engine.game import TABLE_SIZES
from arena.entrants import fingerprints, parcels
from arena.entrants.entrant import Entrant, Intake
from arena.errors import ArenaError, InputError
from arena.referee.launching import new_launcher
from arena.sandbox import confinement, scratch, warm_parents
from arena.sandbox.launcher import Launcher
from arena.workers.pool import Pool, Task, cores
from arena.workers.units import Job, Probe, Unit
from arena.workers.worker import attempt

_on_this_thread = threading.local()
_launchers: dict[str, list[Launcher]] = {}
"""By run."""


def _identity() -> str:
    sources = sorted(Path(arena.__file__).parent.rglob("*.py"))
    return f"{arena.__version__} (code {fingerprints.of_paths(sources)})"


def _localise(entrant: Entrant, intake: Intake, parcel: bytes | None) -> Entrant:
    """The same bot as this machine has it. A loose file has brought its source."""
    origin = parcels.opened(entrant, parcel) if parcel else entrant.origin or entrant
    local = replace(origin.find(intake), name=entrant.name)
    if (local.version, local.fingerprint) != (entrant.version, entrant.fingerprint):
        raise InputError(
            f"its bot {entrant.name} is {local.version} (code {local.fingerprint}), "
            f"and the league's is {entrant.version} (code {entrant.fingerprint})"
        )
    return local


def _do(
    job: Unit | Probe, brought: list[bytes | None], retry: bool, run: str, identity: str, must_confine: bool
) -> tuple[str, object]:
    """Runs on a Dask worker. Gives a refusal, or the job's result."""
    from distributed import get_worker

    mine = vars(_on_this_thread)
    try:
        if mine.get("run") != run:
            if _identity() != identity:
                raise InputError(f"its arena is {_identity()}, and the league's is {identity}")
            if must_confine and confinement.shortfall():
                raise InputError(confinement.shortfall())
            if "launcher" in mine:
                mine.pop("launcher").close()
            mine.update(run=run, entrants={}, share=scratch.share(len(cores()) * max(TABLE_SIZES)))
        intake = job.conditions.intake(lambda _: None)
        for entrant, parcel in zip(job.entrants, brought, strict=True):
            if entrant.name not in mine["entrants"]:
                mine["entrants"][entrant.name] = _localise(entrant, intake, parcel)
        if "launcher" not in mine:
            mine["launcher"] = new_launcher(warm_parents.megabytes_for(len(cores())))
            _launchers.setdefault(run, []).append(mine["launcher"])
    except InputError as error:
        return f"the worker {get_worker().name} is refused: {error}", None
    entrants = tuple(mine["entrants"][entrant.name] for entrant in job.entrants)
    job = replace(job, entrants=entrants, conditions=replace(job.conditions, share=mine["share"]))
    result = attempt(job, mine["launcher"], retry)
    if isinstance(result, ArenaError):
        mine.pop("launcher").close()
    return "", result


def _end_bots_of(run: str) -> None:
    """Runs on a Dask worker, which outlives the run."""
    for launcher in _launchers.pop(run, []):
        launcher.close()


class ClusterPool(Pool):
    def __init__(self, address: str, must_confine: bool, say: Callable[[str], None]) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(f"--cluster needs Dask. Install it with:\n  {advice.install('distributed')}") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"no Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`."
            ) from None
        self._requirements = (uuid.uuid4().hex, _identity(), must_confine)
        self._say = say
        self._tasks: dict[Any, Task] = {}
        self._parcels: dict[str, Any] = {}
        self._done: SimpleQueue[Any] = SimpleQueue()
        self._size = -1
        self._count_workers()

    @property
    def size(self) -> int:
        return max(self._size, 1)

    def _count_workers(self) -> None:
        try:
            size = sum(self._client.nthreads().values())
        except Exception as error:
            raise ArenaError(f"the Dask scheduler has gone: {error}") from None
        if size == 0 and self._size != 0:
            self._say("The cluster has no workers. Waiting for one.")
        self._size = size

    def submit(self, key: Hashable, job: Job, urgent: bool = False) -> None:
        self._start(Task(key, job), urgent)

    def _start(self, task: Task, urgent: bool) -> None:
        arguments = (task.job, list(map(self._parcel, task.job.entrants)), task.failures > 0, *self._requirements)
        future = self._client.submit(_do, *arguments, key=f"arena-{uuid.uuid4().hex}", priority=urgent)
        self._tasks[future] = task
        future.add_done_callback(self._done.put)

    def _parcel(self, entrant: Entrant) -> Any:
        """As a task's result, which Dask sends to each worker once, and makes again if its worker is lost."""
        if entrant.name not in self._parcels:
            packed = parcels.packed(entrant)
            with warnings.catch_warnings(action="ignore"):  # Of a large graph.
                self._parcels[entrant.name] = packed and self._client.submit(bytes, packed, pure=False)
        return self._parcels[entrant.name]

    def collect(self, timeout: float) -> list[tuple[Any, Any]]:
        try:
            future = self._done.get(timeout=timeout)
        except Empty:
            self._count_workers()
            return []
        task = self._tasks.pop(future)
        try:
            refusal, result = future.result()
        except Exception as error:
            self._count_workers()
            refusal, result = (
                "",
                ArenaError(f"the cluster answered {error!r}. Has every worker this arena, and the games' plugins?"),
            )
        if refusal:
            raise InputError(f"{refusal}. Stop that worker, and run again. It can rejoin with the same install.")
        if not isinstance(result, ArenaError):
            return [(task.key, result)]
        task.fail(result)
        self._start(task, urgent=True)
        return []

    def close(self) -> None:
        with suppress(Exception):  # The cluster may have gone.
            self._client.run(_end_bots_of, self._requirements[0], on_error="ignore", callback_timeout=10)
        self._client.close()
