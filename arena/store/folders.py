"""Finds the leagues in a results folder, and locks a league while it runs."""

import itertools
import os
import shutil
import sys
import time
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from arena import advice, paths, spelling
from arena.errors import InputError

DATABASE = "league.sqlite"
RESOLVED = "tournament.toml"
STANDINGS = "standings.toml"
PREDECESSOR = ".started-after"
LOCK = "run.lock"
LAST_MATCH = "last-versus"
LAST_MATCH_MARKER = "replaced-by-the-next-versus"
"""This file marks the last match, so that a league that happens to have the same name is never deleted."""


def check_league_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name.strip())
    if not name or name.startswith(".") or "/" in name or "\\" in name or not name.isprintable():
        raise InputError(
            f"{spelling.quote(name)} cannot name a folder inside the results folder. "
            "Choose a league name with no slash and no leading dot, and no invisible character."
        )
    if paths.is_reserved_here(name):
        raise InputError(f"Windows cannot name a folder {spelling.quote(name)}. Choose another league name.")
    if not paths.is_encodable_file_name(name):
        raise InputError(f"this locale cannot name a folder {spelling.quote(name)}. Set PYTHONUTF8=1.")
    if len(name.encode()) > 200:
        raise InputError("a league's name is at most 200 bytes long. Choose a shorter one.")
    return name


def last_run_time(folder: Path) -> int:
    """Return when the league was last run, in nanoseconds. Each run touches the lock file as it starts."""
    return (folder / (LOCK if (folder / LOCK).exists() else DATABASE)).stat().st_mtime_ns


def leagues(results: Path) -> list[Path]:
    """Return the folders of the stored leagues, the most recently run first."""
    readable = [folder for folder in results.glob("*") if os.path.exists(folder / DATABASE)]
    return sorted(readable, key=last_run_time, reverse=True)


def _require_readable(results: Path, name: str | None) -> None:
    for folder in (results, *([results / name] if name else results.glob("*"))):
        if os.path.isdir(folder) and not os.access(folder, os.R_OK | os.X_OK):
            raise InputError(
                f"{folder} can be read only by its owner, since it holds the seed and the submissions. "
                "Ask its owner for the published site, or for your bot's feedback folder."
            )


def find(results: Path, name: str | None) -> Path:
    """Return the folder of the league with that name, or of the latest league."""
    stored = {folder.name: folder for folder in leagues(results)}
    if name not in stored and (name or not stored):
        _require_readable(results, name)
    if not stored and (results / DATABASE).exists():
        raise InputError(f"{results} is one league's own folder. --results takes the folder above it.")
    if name is not None and name not in stored and name.endswith(".toml") and Path(name).is_file():
        listing = advice.arena_command("leagues", results)
        raise InputError(f"{name} is a file, and not the name of a stored league. `{listing}` lists those.")
    if name is not None and name not in stored and (results / check_league_name(name)).is_dir():
        raise InputError(f"{results / name / DATABASE} is missing. Restore it, or use `arena run --fresh`.")
    if not stored:
        run = advice.arena_command("run", results)
        raise InputError(f"no league is stored in {results}. Play one with `{run}`, or give another --results DIR.")
    if name is None:
        return min(stored.values(), key=lambda folder: (folder / LAST_MATCH_MARKER).exists())
    fix = f"`{advice.arena_command('leagues', results)}` lists them all."
    return stored[spelling.require_match(name, stored, f"league in {results}", fix)]


def make_results_folder(results: Path) -> None:
    """An existing folder keeps its permissions, since it may have other uses. Each league inside it is private."""
    results.mkdir(mode=0o700, parents=True, exist_ok=True)


def unwritable_error(path: Path, error: OSError) -> InputError:
    return InputError(f"{path} cannot be written: {error.strerror}. Give another --results DIR.")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the league's lock. The system releases it when the process ends, even after a crash."""
    try:
        make_results_folder(folder.parent)
        paths.make_private_folder(folder)
        lock = (folder / LOCK).open("a")
    except OSError as error:
        raise unwritable_error(folder, error) from None
    with lock:
        # A reader holds the lock for an instant, to see whether the league is running.
        if not _try_lock(lock.fileno(), seconds=0.7):
            watch = advice.arena_command("leaderboard", folder.parent, folder.name, flags=("--watch",))
            raise InputError(f"{folder} is being run by another `arena run`. Follow it with `{watch}`.")
        os.utime(folder / LOCK)
        yield


@contextmanager
def last_match(results: Path) -> Iterator[bool]:
    """Empty the folder of the last match, for a new one. Yield False if that fails, as when a match is running."""
    folder = results / LAST_MATCH
    with ExitStack() as stack:
        try:
            make_results_folder(results)
            stack.callback(os.close, lock := paths.open_for_locking(results))
            is_ours = (folder / LAST_MATCH_MARKER).exists() and not is_running(folder)
            if is_free := (is_ours or not folder.exists()) and _try_lock(lock):
                shutil.rmtree(folder, ignore_errors=True)
                paths.make_private_folder(folder)
                (folder / LAST_MATCH_MARKER).touch()
        except OSError:
            is_free = False
        yield is_free


def _try_lock(descriptor: int, seconds: float = 0) -> bool:
    """Try for that long to lock the file. Closing the descriptor releases the lock."""
    from filelock import lock_descriptor  # It is slow to import, and reading a finished league needs no lock.

    deadline = time.monotonic() + seconds
    while not lock_descriptor(descriptor, blocking=False):
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.01)
    return True


@contextmanager
def keeping_runs_out(folder: Path) -> Iterator[bool]:
    """Hold the league's lock for a moment, without changing its folder. Yield False if a run holds the lock."""
    with ExitStack() as stack:
        try:
            lock = stack.enter_context((folder / LOCK).open())
            is_idle = _try_lock(lock.fileno(), seconds=0.03)  # Another reader may be trying too.
        except OSError:
            is_idle = True
        yield is_idle


def is_running(folder: Path) -> bool:
    with keeping_runs_out(folder) as is_idle:
        return not is_idle


def holds_results(folder: Path) -> bool:
    return any(path.name not in (LOCK, PREDECESSOR) for path in folder.glob("*"))


def set_aside(folder: Path) -> Path:
    """Rename a league to the first free name of NAME-1, NAME-2 and so on. Return its new folder."""
    with locked(folder):
        names = (folder.with_name(f"{folder.name}-{number}") for number in itertools.count(1))
        target = next(name for name in names if not name.exists())
        if sys.platform != "win32":
            return folder.rename(target)
    # Windows cannot rename a folder while a file in it is open. That includes the lock, and also keeps a run out.
    try:
        return paths.replace(folder, target)
    except PermissionError:
        raise InputError(f"{folder} is open in another program. Close that program, and try again.") from None


def record_predecessor(folder: Path, old: Path) -> None:
    """Note which league --fresh has set aside. This is a file, so that it survives a run that is killed early."""
    paths.make_private_folder(folder)
    write_atomically(folder / PREDECESSOR, old.name)


def predecessor(folder: Path) -> Path | None:
    with suppress(OSError, ValueError):
        return folder.with_name((folder / PREDECESSOR).read_text(encoding="utf-8"))
    return None


def write_atomically(path: Path, text: str, mode: int = 0o666) -> None:
    """Replace the file in one step, so that a reader or a crash never leaves half of it."""
    partial = path.with_name(path.name + ".partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode)
    partial.write_text(text, encoding="utf-8", errors="replace", newline="\n")  # A path may not be valid text.
    paths.replace(partial, path)
