"""Spreads jobs over the workers of a Dask cluster. Only this process writes the results."""

import io
import logging
import tarfile
import threading
import uuid
import warnings
from collections.abc import Callable, Hashable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import arena
from arena import advice
from arena.engine.game import TABLE_SIZES
from arena.entrants.entrant import Entrant, InstallContext
from arena.entrants.files import cache, fingerprints
from arena.entrants.kinds.submission import Submission
from arena.errors import ArenaError, InputError
from arena.referee.launching import new_launcher
from arena.sandbox import confinement, scratch, warm_parents
from arena.sandbox.launcher import Launcher
from arena.workers.journal import EMPTY, Journal
from arena.workers.pool import Pool, Task, cores
from arena.workers.units import Job, Probe, Unit
from arena.workers.worker import attempt

BACKUP_EVERY = 0.2  # Seconds between the copies of a unit's journal that its worker sends to the scheduler.

_on_this_thread = threading.local()
_launchers: dict[str, list[Launcher]] = {}
"""By run."""


def _identity() -> str:
    sources = sorted(Path(arena.__file__).parent.rglob("*.py"))
    return f"{arena.__version__} (code {fingerprints.of_paths(sources)})"


def _localise(entrant: Entrant, intake: InstallContext, parcel: bytes | None) -> Entrant:
    """The same bot as this machine has it. A loose file has brought its source."""
    origin = unpack_archived_version(entrant, parcel) if parcel else entrant.origin or entrant
    local = replace(origin.find(intake), name=entrant.name)
    if (local.version, local.fingerprint) != (entrant.version, entrant.fingerprint):
        raise InputError(
            f"its bot {entrant.name} is {local.version} (code {local.fingerprint}), "
            f"and the league's is {entrant.version} (code {entrant.fingerprint})"
        )
    return local


class _Requirements(NamedTuple):
    run: str
    """An id that no other run has."""
    identity: str
    confinement: str


class _Answer(NamedTuple):
    refusal: str = ""
    result: object = None
    journal: bytes = EMPTY
    """Only after a failure."""


@contextmanager
def _backed_up_journal(place: list[str], played: bytes) -> Iterator[Journal]:
    """Dask gives the task of a lost worker to another, which finds the last copy of the journal at `place`."""
    from distributed import get_client

    client, is_done, has_a_copy = get_client(), threading.Event(), threading.Event()

    def back_up() -> None:
        while not is_done.wait(BACKUP_EVERY):
            has_a_copy.set()
            with suppress(OSError):
                client.set_metadata(place, journal.dump())

    with closing(Journal()) as journal:
        journal.load(max(played, client.get_metadata(place, None) or EMPTY, key=len))
        (thread := threading.Thread(target=back_up)).start()
        try:
            yield journal
        finally:
            is_done.set()
            thread.join()
            if has_a_copy.is_set():
                client.set_metadata(place, None)


def _do(
    job: Unit | Probe, brought: list[bytes | None], retry: bool, played: bytes, wanted: _Requirements
) -> _Answer:
    """Runs on a Dask worker."""
    from distributed import get_worker

    mine, (run, identity, mode) = vars(_on_this_thread), wanted
    try:
        if mine.get("run") != run:
            if _identity() != identity:
                raise InputError(f"its arena is {_identity()}, and the league's is {identity}")
            if "launcher" in mine:
                mine.pop("launcher").close()
            mine.update(run=run, entrants={}, share=scratch.share(len(cores()) * max(TABLE_SIZES)))
        has_strangers = not all(entrant.installed_as for entrant in job.entrants)
        if (mode == "required" or (mode == "auto" and has_strangers)) and confinement.unsupported_reason():
            raise InputError(confinement.unsupported_reason())
        intake = job.conditions.intake(lambda _: None)
        for entrant, parcel in zip(job.entrants, brought, strict=True):
            if entrant.name not in mine["entrants"]:
                mine["entrants"][entrant.name] = _localise(entrant, intake, parcel)
        if "launcher" not in mine:
            mine["launcher"] = new_launcher(warm_parents.megabytes_for(len(cores())))
            _launchers.setdefault(run, []).append(mine["launcher"])
    except InputError as error:
        return _Answer(refusal=f"the worker {get_worker().name} is refused: {error}")
    entrants = tuple(mine["entrants"][entrant.name] for entrant in job.entrants)
    job = replace(job, entrants=entrants, conditions=replace(job.conditions, share=mine["share"]))
    with _backed_up_journal([run, get_worker().get_current_task()], played) as journal:
        result = attempt(job, mine["launcher"], retry, journal)
        if not isinstance(result, ArenaError):
            return _Answer(result=result)
        mine.pop("launcher").close()
        return _Answer(result=result, journal=journal.dump())


def _end_bots_of(run: str) -> None:
    """Runs on a Dask worker, which outlives the run."""
    for launcher in _launchers.pop(run, []):
        launcher.close()


class ClusterPool(Pool):
    def __init__(self, address: str, confinement_mode: str, say: Callable[[str], None]) -> None:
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
        self._requirements = _Requirements(uuid.uuid4().hex, _identity(), confinement_mode)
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
        key, brought = f"arena-{uuid.uuid4().hex}", list(map(self._parcel, task.job.entrants))
        arguments = (task.job, brought, task.failures > 0, task.played, self._requirements)
        future = self._client.submit(_do, *arguments, key=key, priority=urgent)
        self._tasks[future] = task
        future.add_done_callback(self._done.put)

    def _parcel(self, entrant: Entrant) -> Any:
        """As a task's result, which Dask sends to each worker once, and makes again if its worker is lost."""
        if entrant.name not in self._parcels:
            packed = pack_archived_version(entrant)
            with warnings.catch_warnings(action="ignore"):  # Of a large graph.
                self._parcels[entrant.name] = packed and self._client.submit(bytes, packed, pure=False)
        return self._parcels[entrant.name]

    def collect(self, timeout: float) -> list[tuple[Any, Any]]:
        try:
            future = self._done.get(timeout=timeout)
        except Empty:
            self._count_workers()
            return []
        task, place = self._tasks.pop(future), [self._requirements.run, future.key]
        try:
            refusal, result, played = future.result()
        except Exception as error:
            self._count_workers()
            question = "Has every worker this arena, and the games' plugins?"
            refusal, result = "", ArenaError(f"the cluster answered {error!r}. {question}")
            played = self._client.get_metadata(place, None) or task.played
        if refusal:
            raise InputError(f"{refusal}. Stop that worker, and run again. It can rejoin with the same install.")
        if not isinstance(result, ArenaError):
            return [(task.key, result)]
        task.fail(result, played)
        self._start(task, urgent=True)
        return []

    def close(self) -> None:
        with suppress(Exception):  # The cluster may have gone.
            self._client.run(_end_bots_of, self._requirements.run, on_error="ignore", callback_timeout=10)
            self._client.set_metadata([self._requirements.run], None)
        self._client.close()


def pack_archived_version(entrant: Entrant) -> bytes | None:
    """None unless it is one."""
    if not (isinstance(entrant.origin, Submission) and entrant.origin.travels):
        return None
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as parcel:
        parcel.add(entrant.origin.install, Path(entrant.origin.install).name)
    return file.getvalue()


def unpack_archived_version(entrant: Entrant, parcel: bytes) -> Entrant:
    """Its origin, on this machine. The league made the parcel itself, of files that it had checked."""
    assert isinstance(entrant.origin, Submission)

    def unpack(work: Path) -> Path:
        with tarfile.open(fileobj=io.BytesIO(parcel)) as files:
            files.extraction_filter = getattr(tarfile, "data_filter", None)
            files.extractall(work / "parcel")
        return work / "parcel"

    folder = cache.folder(f"parcel {fingerprints.of_bytes(parcel)}", unpack)
    return replace(entrant.origin, install=str(folder / Path(entrant.origin.install).name))
