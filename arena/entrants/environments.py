"""A cached folder of packages for each `install` entrant, built with uv."""

import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path

from arena.entrants import fingerprints, paths
from arena.errors import InputError

INSTALL_SECONDS = 1800


class InstallError(InputError):
    """The package is there, or may be, and gives no bot."""


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "cardbot-arena")


def locate(requirement: str, folder: Path) -> str:
    """The requirement, made absolute if it is a path. As with pip, a bare word is a package's name."""
    has_folder = re.search(r"[/\\\x00-\x1f]", requirement)
    is_path = has_folder or requirement.startswith((".", "~")) or requirement.endswith((".whl", ".gz"))
    if "://" in requirement or "@" in requirement.partition("/")[0] or not is_path:
        return requirement
    if not os.path.exists(path := paths.locate(folder, requirement)):
        raise paths.missing("nothing to install at", path)
    return path


def site_for(requirement: str, say: Callable[[str], None]) -> Path:
    """The folder that holds the requirement and its dependencies, built on first use."""
    local = Path(requirement).is_absolute()
    identity = fingerprints.of_paths([Path(requirement)]) if local else requirement
    key = f"{identity} {sys.implementation.cache_tag} {sysconfig.get_platform()}"
    site = cache_folder() / fingerprints.of_bytes(key.encode())
    if not site.is_dir():
        say(f"Installing {requirement} into an environment of its own.")
        site.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=site.parent, prefix="building-") as work:
            _install(requirement, Path(work), refresh=local)
            try:
                Path(work, "site").rename(site)
            except OSError:
                if not site.is_dir():  # Otherwise another run finished first.
                    raise
    return site


def _install(requirement: str, work: Path, refresh: bool) -> None:
    from uv import find_uv_bin

    # Bots depend on arena, and always get the one that runs the league.
    (work / "excluded.txt").write_text("cardbot-arena\n")
    (work / "site").mkdir()
    command = [find_uv_bin(), "pip", "install", "--quiet", "--color=never"]
    command += ["--python", sys.executable, "--target", "site", "--excludes", "excluded.txt"]
    command += ["--compile-bytecode", *(["--reinstall"] if refresh else []), "--", requirement]
    try:
        done = subprocess.run(
            command, cwd=work, stdin=subprocess.DEVNULL, capture_output=True, timeout=INSTALL_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise InstallError(f"installing {requirement} took over {INSTALL_SECONDS} s. Try it with pip.") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip()[-2000:]
        raise InstallError(f"{requirement} could not be installed. Correct it, or take the bot out.\n{cause}")
