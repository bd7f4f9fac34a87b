"""Fetches a repository, as the organiser and with their keys. Cloning runs none of its code."""

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs

from arena.entrants import archives, cache
from arena.entrants.entrant import InstallError, Intake
from arena.entrants.folder import holds

FETCH_SECONDS = 600
URL = re.compile(r"(?P<server>(git\+)?\w+://[^/]*|\w+@[\w.-]+:)(?P<path>[^@#]*)(@(?P<ref>[^#]*))?(#(?P<keys>.*))?")


class Address(NamedTuple):
    url: str
    ref: str
    subdirectory: str


def address(source: str) -> Address | None:
    """As pip takes it, with `git+`; or as a server shows it for cloning."""
    if not (parts := URL.fullmatch(source)):
        return None
    is_a_file = parts["path"].partition("?")[0].lower().endswith(archives.SUFFIXES) or source.startswith("file:")
    if is_a_file and not source.startswith("git+") and not parts["path"].endswith(".git"):
        return None
    subdirectory = parse_qs(parts["keys"] or "").get("subdirectory", [""])[0]
    return Address(parts["server"].removeprefix("git+") + parts["path"], parts["ref"] or "", subdirectory)


def without_password(text: str) -> str:
    return re.sub(r"(://[^/:@\s]*):[^/@\s]*@", r"\1:****@", text)


def fetched(place: Address, intake: Intake) -> Path:
    """Once for each URL and ref; or, for one who wants the latest, for each commit."""
    key, shown = f"git {place.url} {place.ref}", without_password(place.url)
    if intake.wants_the_latest:
        key += _git(Path(), "ls-remote", "--", place.url, place.ref or "HEAD", may_fail=True) or ""
    elif not place.ref and cache.place(key).is_dir():
        intake.say(f"Using {shown} as it was first fetched. For later code, end the URL with @COMMIT.")

    def fetch(work: Path) -> Path:
        intake.say(f"Fetching {shown}.")
        clone = work / "clone"
        _git(work, "clone", "--quiet", "--no-hardlinks", "--", place.url, str(clone))
        if place.ref:
            is_fetched = _git(clone, "fetch", "--quiet", "--", "origin", place.ref, may_fail=True) is not None
            # A server takes no shortened hash, which the clone then has.
            name = "FETCH_HEAD" if is_fetched else place.ref.lstrip("-")
            _git(clone, "checkout", "--quiet", "--detach", name, "--")
        _drop_traces(clone)
        return clone

    return cache.folder(key, fetch)


def _drop_traces(clone: Path) -> None:
    """The URL may hold a password, and the bot can read all of this."""
    _git(clone, "remote", "remove", "origin")
    for path in (clone / ".git/FETCH_HEAD", *filter(Path.is_file, (clone / ".git/logs").rglob("*"))):
        path.unlink(missing_ok=True)


def part_of(clone: Path, subdirectory: str) -> Path:
    if not holds(clone, clone / subdirectory) or not (clone / subdirectory).is_dir():
        raise InstallError(f"it has no folder {subdirectory}. Correct the URL.")
    return clone / subdirectory


def _git(folder: Path, *arguments: str, may_fail: bool = False) -> str | None:
    """What it prints; None if it fails."""
    variables = os.environ | {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, env=variables, input=b"", capture_output=True, timeout=FETCH_SECONDS
        )
    except FileNotFoundError:
        raise InstallError("fetching it needs git. Install that, or enter a copy of the folder.") from None
    except subprocess.TimeoutExpired:
        raise InstallError(f"git took over {FETCH_SECONDS} s. Enter a copy of the folder.") from None
    if done.returncode and not may_fail:
        cause = without_password(done.stderr.decode(errors="replace").strip()[-1000:])
        raise InstallError(f"it could not be fetched. Correct the URL.\n{cause}")
    return None if done.returncode else done.stdout.decode(errors="replace")
