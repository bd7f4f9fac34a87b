"""Fetches a repository, as the organiser and with their keys. Cloning runs none of its code."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs

from arena import paths
from arena.entrants.entrant import InstallContext
from arena.entrants.files import archives, cache
from arena.entrants.files.bot_folder import holds
from arena.entrants.install import indexes
from arena.errors import InstallError, MachineError
from arena.safe_text import without_credentials
from arena.sandbox.confinement import is_within
from arena.sandbox.one_off import raise_if_killed
from arena.time_budget import Budget

FETCH_SECONDS = 600
STALLED = {"GIT_HTTP_LOW_SPEED_LIMIT": "1000", "GIT_HTTP_LOW_SPEED_TIME": "60"}  # In bytes a second, and seconds.
NO_ROUTE = re.compile("Could not resolve (host|proxy)|Network is unreachable")
LARGEST_FILE = 2 * archives.MOST_BYTES
FOR_ANYONE = re.compile(r"PATH|(GIT_)?SSL_(CA|CERT_)(INFO|PATH|FILE|DIR)|(HTTPS?|ALL|NO)_PROXY", re.IGNORECASE)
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


def latest_commit(place: Address, variables: Mapping[str, str] = os.environ) -> str:
    """Return text that changes whenever the branch or the tag moves."""
    if re.fullmatch("[0-9a-fA-F]{40}", place.ref):
        return ""
    return _git(Path(), "ls-remote", "--", place.url, place.ref or "HEAD", variables=variables) or ""


def fetched(place: Address, intake: InstallContext) -> Path:
    """Once for each URL and ref; or, for one who wants the latest, for each commit."""
    shown = without_credentials(place.url)
    key = f"git {shown} {place.ref}"  # A league's resolved file has the URL in this form, and finds the same clone.
    if intake.wants_the_latest:
        key += latest_commit(place)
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


def latest_files(place: Address, work: Path, variables: Mapping[str, str] = os.environ) -> Path:
    """Fetched anew into `work`, and unpacked within an archive's limits."""
    (repository := work / "repository").mkdir()
    git = partial(_git, repository, variables=variables, is_limited=True)
    git("init", "--quiet", "--bare")
    git("config", "fetch.unpackLimit", "1")  # All in one file, which the limit then holds.
    git("remote", "add", "--", "origin", place.url)
    commit = "FETCH_HEAD"
    if git("fetch", "--quiet", "--depth=1", "--", "origin", place.ref or "HEAD", may_fail=True) is None:
        # A server takes no shortened hash, and a plain web server gives no shallow copy.
        is_a_hash = bool(re.fullmatch("[0-9a-fA-F]+", place.ref))
        git("fetch", "--quiet", "--", "origin", *(() if is_a_hash else [place.ref or "HEAD"]))
        commit = place.ref if is_a_hash else commit
    (repository / "info").mkdir(exist_ok=True)
    (repository / "info/attributes").write_text("* -export-ignore -export-subst\n")
    git("archive", "--format=tar", "--output=files.tar", commit)
    return part_of(archives.unpack(repository / "files.tar", work), place.subdirectory)


def as_a_stranger(place: Address, work: Path, granted: Sequence[str]) -> dict[str, str]:
    """The variables for a URL that an entrant has handed in, which gets none of the organiser's keys or files."""
    path = os.path.realpath(paths.from_url(place.url))
    is_granted = place.url.startswith("file://") and any(is_within(path, os.path.realpath(top)) for top in granted)
    if not (is_granted or place.url.startswith(("https://", "http://", "git://"))):
        raise InstallError("its repository must be a public one, with an https URL. Or ask to be listed in `bots`.")
    variables = {name: value for name, value in os.environ.items() if FOR_ANYONE.fullmatch(name)}
    protocols = "file" if is_granted else "git:http:https"
    return variables | {"HOME": str(work), "GIT_CONFIG_NOSYSTEM": "1", "GIT_ALLOW_PROTOCOL": protocols}


def _drop_traces(clone: Path) -> None:
    """The URL may hold a password, and the bot can read all of this."""
    _git(clone, "remote", "remove", "origin")
    for path in (clone / ".git/FETCH_HEAD", *filter(Path.is_file, (clone / ".git/logs").rglob("*"))):
        path.unlink(missing_ok=True)


def part_of(clone: Path, subdirectory: str) -> Path:
    if not holds(clone, clone / subdirectory) or not (clone / subdirectory).is_dir():
        raise InstallError(f"it has no folder {subdirectory}. Correct the URL.")
    return clone / subdirectory


def _git(
    folder: Path,
    *arguments: str,
    may_fail: bool = False,
    variables: Mapping[str, str] = os.environ,
    is_limited: bool = False,
) -> str | None:
    """What it prints; None if it fails."""
    if not shutil.which("git"):
        raise MachineError(
            "git is not installed, so no repository can be fetched. Install git, or enter a copy of the folder."
        )
    limiting = ["/bin/sh", "-c", f'ulimit -f {LARGEST_FILE // 512}; exec "$@"', "sh"] if is_limited else []
    variables = {
        "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
        **STALLED,
        **variables,
        "GIT_TERMINAL_PROMPT": "0",
    }
    command, pipe = [*limiting, "git", *arguments], subprocess.PIPE
    with subprocess.Popen(
        command, cwd=folder, env=variables, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe
    ) as done:
        try:
            printed = Budget(FETCH_SECONDS).communicate(done)
        finally:
            done.kill()
    if printed is None:
        raise InstallError(f"git took over {FETCH_SECONDS} s. Enter a copy of the folder.")
    stdout, stderr = (text.decode(errors="replace") for text in printed)
    raise_if_killed(done.returncode, "git")
    if done.returncode and not may_fail:
        if NO_ROUTE.search(stderr):  # The URL may be mistyped, so ask a server that should be there.
            indexes.settings().raise_if_unreachable()
        cause = without_credentials(stderr).strip()[-1000:]
        raise InstallError(f"it could not be fetched. Correct the URL.\n{cause}")
    return None if done.returncode else stdout
