"""A cached folder of packages for each entrant that is a package."""

import os
import re
import shutil
import sys
import sysconfig
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena import paths
from arena.entrants.entrant import InstallContext
from arena.entrants.files import archives, cache, fingerprints
from arena.entrants.install.installer import Installer
from arena.errors import InstallError
from arena.plugins import discovery
from arena.safe_text import without_credentials
from arena.sandbox import usage
from arena.sandbox.one_off import Killed

A_BOT = re.compile(rf"\[{re.escape(discovery.BOTS)}\][^\[]*=")
LOCAL_WHEEL = re.compile(r"^Requires-Dist:.*@\s*(file://\S+\.whl)\b", re.MULTILINE)


class Source(NamedTuple):
    requirement: str
    """Or the absolute path of a wheel or a project's folder."""
    label: str
    """What the organiser knows it as."""
    root: str = ""
    """The folder to copy for a build, where that is more than the project's."""
    extras: str = ""
    commit: str = ""
    """For a git URL whose latest commit is wanted."""


def _key(identity: str) -> str:
    return f"{identity} {sys.implementation.cache_tag} {sysconfig.get_platform()}"


def site_for(source: Source, intake: InstallContext, granted: Sequence[str]) -> Path:
    """The folder that holds the package and its dependencies, built on first use."""
    path, identity = Path(source.requirement), without_credentials(source.requirement) + source.commit
    if path.is_absolute():
        identity = fingerprints.of_paths([path], fingerprints.TO_BUILD) + source.extras
        identity += " from a copy" if path.is_dir() else ""

    def install(work: Path) -> Path:
        intake.say(f"Installing {source.label} into an environment of its own.")
        installer = Installer(work, intake, granted)
        if not path.is_absolute():
            return installer.install([source.requirement])
        wheel = installer.build_wheel(path, Path(source.root or path)) if path.is_dir() else path
        archives.check_wheel(wheel)
        name = re.sub(r" ?\(\d+\)(?=\.whl$)", "", wheel.name)  # As a browser numbers a second download.
        copy = Path(shutil.copy(wheel, work / name))  # Under a path that no other package can name.
        return installer.install([f"{copy}{source.extras}"], [str(copy), *_local_libraries(copy)])

    memory_kills = usage.out_of_memory_kills()
    try:
        return cache.folder(_key(identity), install)
    except Killed:
        intake.say(f"The build of {source.label} was killed, so it starts again.")
    try:
        return cache.folder(_key(identity), install)
    except Killed:
        if usage.out_of_memory_kills() > memory_kills:
            raise
    # Raised outside the `except`, so that it has no failure of the machine behind it.
    raise InstallError("its build was killed twice in a row. Check that it sends no signal to itself.")


def _local_libraries(wheel: Path) -> list[str]:
    """The wheels on this machine that it depends on by their paths, unless they are bots."""
    found: list[str] = []
    waiting = [str(wheel)]
    while waiting:
        for path in map(paths.from_url, LOCAL_WHEEL.findall(_metadata(waiting.pop(), "METADATA"))):
            is_a_library = _metadata(path, "METADATA") and not A_BOT.search(_metadata(path, "entry_points.txt"))
            if path not in found and is_a_library:
                found.append(path)
                waiting.append(path)
    return found


def _metadata(wheel: str, name: str) -> str:
    with suppress(OSError, *archives.DAMAGE):
        if os.path.isfile(wheel):
            with zipfile.ZipFile(wheel) as archive:
                for inside in archive.namelist():
                    if inside.endswith(f".dist-info/{name}") and inside.count("/") == 1:
                        with archive.open(inside) as file:
                            return file.read(1 << 20).decode(errors="replace")
    return ""
