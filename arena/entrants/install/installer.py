"""Builds and installs a stranger's package, confined. docs/safety.md says what a build can reach.

uv runs no code of a package while it installs only wheels. Those steps alone may use the shared cache, and the
organiser's passwords for the index. Other steps reach such an index through `index_proxy`.
"""

import codecs
import os
import re
import shutil
import stat
import sys
import sysconfig
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from arena.entrants import privacy
from arena.entrants.entrant import InstallContext
from arena.entrants.files import cache, fingerprints
from arena.entrants.install import indexes
from arena.errors import LACKS_ROOM, ArenaError, BuildFailed, InstallError, MachineError
from arena.safe_text import without_credentials
from arena.sandbox import confinement, one_off, usage
from arena.time_budget import Budget

DOWNLOAD_SECONDS = 600
"""For all the steps of one package that only download and unpack wheels."""
LEAST_FREE_BYTES = 50 << 20
FAILED = "it could not be installed. Correct it, or take the bot out."
GUARD = (
    "A build reads only its own copy and what `read` or --read grants, and writes only that copy. "
    "Build a wheel yourself, or grant the path."
)
TOOLS_FRAMES = re.compile(r'^( *)(Traceback \(.*\n|File "[/<].*\n(\1 +.*\n)*)', re.MULTILINE)
NOT_COPIED = ("__pycache__", "*.egg-info", ".*_cache", ".tox")
STALE = ("build", "dist", "results")


class Installer:
    def __init__(self, work: Path, intake: InstallContext, granted: Sequence[str]) -> None:
        self._work, self._intake, self._granted = work, intake, list(granted)
        self._indexes = indexes.settings()
        self._steps = 0
        self._building, self._downloading = Budget(intake.build_seconds), Budget(DOWNLOAD_SECONDS)
        self._memory_kills = usage.out_of_memory_kills()
        if self._indexes.remark:
            intake.say(self._indexes.remark)
        # Bots may depend on arena, and always get the one that runs the league.
        (work / "excluded.txt").write_text("cardbot-arena\n")

    def build_wheel(self, folder: Path, root: Path) -> Path:
        """From a copy of `root`, which is the folder or holds it."""
        from build import BuildBackendException, BuildException, ProjectBuilder

        own = self._new_folder()
        source = own / "source" / folder.relative_to(root)
        _copy(root, own / "source", folder, self._intake.secrets)
        _drop_byte_order_mark(source / "pyproject.toml")
        tools = self._work / "tools"

        def run_hook(
            cmd: Sequence[str], cwd: str | None = None, extra_environ: Mapping[str, str] | None = None
        ) -> None:
            path = confinement.PATH if self._intake.confined else os.environ.get("PATH", "")
            variables = {"PATH": f"{tools}/bin:{path}", "PYTHONPATH": _packages_in(tools), **(extra_environ or {})}
            if not any(
                (place / mark).exists() for place in (source, own / "source") for mark in (".git", "PKG-INFO")
            ):
                variables["SETUPTOOLS_SCM_PRETEND_VERSION"] = "0"  # A league's archive keeps no history.
            # The hook's last argument is the folder through which it answers.
            if failure := self._run(cmd, source, variables, [str(tools), os.path.dirname(cmd[1])], own, [cmd[-1]]):
                self._raise_if_the_machine_failed()
                raise BuildFailed(failure)

        try:
            builder = ProjectBuilder(source, str(tools / "bin/python"), run_hook)
            self._provide_tools(tools, builder.build_system_requires)
            if more := builder.get_requires_for_build("wheel") - builder.build_system_requires:
                self._provide_tools(tools, builder.build_system_requires | more)
            wheel = Path(builder.build("wheel", own / "wheel"))
        except BuildBackendException as error:
            cause = error.exception
            raise (
                cause if isinstance(cause, ArenaError | OSError) else BuildFailed(f"{FAILED}\n{error}")
            ) from None
        except (BuildException, ValueError, TypeError) as error:
            raise (error if isinstance(error, InstallError) else InstallError(f"{FAILED}\n{error}")) from None
        if not wheel.is_file() or not wheel.resolve().is_relative_to(own.resolve()):
            raise BuildFailed(f"{FAILED}\nIts build made no wheel.")
        return wheel

    def _provide_tools(self, tools: Path, requirements: Iterable[str]) -> None:
        """uv never runs this environment, since a package in it can run code as its Python starts."""
        import venv

        from packaging.requirements import Requirement  # It refuses an editable one, which uv would build at once.

        venv.create(tools, clear=True, symlinks=True)
        if requirements:
            packages = self.install(sorted(str(Requirement(one)) for one in requirements), as_prefix=True)
            shutil.copytree(packages, tools, dirs_exist_ok=True)

    def install(self, requirements: Sequence[str], readable: Sequence[str] = (), as_prefix: bool = False) -> Path:
        """Gives a new folder that holds them and their dependencies."""
        try:
            return self._install(requirements, readable, as_prefix, self._indexes, only_wheels=True)
        except (BuildFailed, _SlowDownload):
            raise
        except InstallError:
            if not self._intake.confined:
                return self._install(requirements, readable, as_prefix, self._indexes, only_wheels=False)

        from arena.entrants.install.index_proxy import IndexProxies

        with IndexProxies(self._indexes.variables) as proxies:
            settings = self._indexes.without_passwords(proxies.hide_passwords, self._work)
            requirements = list(map(proxies.hide_passwords, requirements))
            try:
                return self._install(requirements, readable, as_prefix, settings, only_wheels=False)
            except InstallError as error:
                raise type(error)(proxies.restore_hosts(str(error))) from None

    def _install(
        self,
        requirements: Sequence[str],
        readable: Sequence[str],
        as_prefix: bool,
        settings: indexes.IndexSettings,
        only_wheels: bool,
    ) -> Path:
        from uv import find_uv_bin

        own, uv, excluded = self._new_folder(), find_uv_bin(), self._work / "excluded.txt"
        (target := own / "packages").mkdir()
        has_a_token = any(without_credentials(requirement) != requirement for requirement in requirements)
        uvs_cache = cache.root() / "uv" if only_wheels and not has_a_token else own / "cache"  # It keeps URLs.
        uvs_cache.mkdir(exist_ok=True)
        command = [uv, "pip", "install", "--quiet", "--color=never", *settings.arguments]
        command += ["--cache-dir", str(uvs_cache), "--excludes", str(excluded), "--python", sys.executable]
        command += ["--prefix", str(target)] if as_prefix else ["--target", str(target), "--compile-bytecode"]
        command += [*(["--no-build"] if only_wheels else []), "--", *requirements]
        paths = [uv, str(excluded), *readable, *settings.paths]
        if failure := self._run(command, own, settings.variables, paths, own, [str(uvs_cache)], not only_wheels):
            if not only_wheels:  # Otherwise an attempt with source packages follows.
                self._raise_if_the_machine_failed()
            raise InstallError(failure)
        _remove_links(target)
        for origin in filter(Path.is_file, target.glob("*.dist-info/direct_url.json")):
            origin.write_text(without_credentials(origin.read_text("latin-1")), "latin-1")
        return target

    def _raise_if_the_machine_failed(self) -> None:
        """Examine the machine itself after a failed step. The step's output proves nothing: a package wrote it."""
        if shutil.disk_usage(self._work).free < LEAST_FREE_BYTES:
            raise MachineError(f"arena's cache, {cache.root()}, is on a full disk. {LACKS_ROOM}")
        if usage.out_of_memory_kills() > self._memory_kills:
            raise MachineError("the machine ran out of memory during a build. Free some memory.")
        self._indexes.raise_if_unreachable()

    def _new_folder(self) -> Path:
        self._steps += 1
        (self._work / f"step-{self._steps}/tmp").mkdir(parents=True)
        return self._work / f"step-{self._steps}"

    def _run(
        self,
        command: Sequence[str],
        folder: Path,
        variables: Mapping[str, str],
        readable: Sequence[str],
        own: Path,
        writable: Sequence[str],
        runs_strangers: bool = True,
    ) -> str:
        """Return why the command failed, which is empty if it succeeded."""
        budget = self._building if runs_strangers else self._downloading
        grants = confinement.Grants(tuple(self._granted), network=True)
        usual = confinement.environment(grants) | {"HOME": str(own), "TMPDIR": str(own / "tmp")}
        usual["GIT_CONFIG_NOSYSTEM"] = "1"  # git stops if it cannot read /etc/gitconfig.
        guards = one_off.Guards(
            confinement.readable_paths(
                tuple(readable), grants, privacy.hidden(self._intake.secrets, self._intake.private)
            ),
            [str(own), *writable],
            runs_strangers,
        )
        if self._intake.confined:
            status, output = one_off.run(command, folder, usual | dict(variables), guards, budget)
        else:
            status, output = one_off.run(command, folder, os.environ | dict(variables), None, budget)
        if status is None and runs_strangers:
            raise BuildFailed(
                f"its build took over {budget.seconds:g} s. Submit a wheel, or have the organiser raise "
                "build_seconds."
            )
        if status is None:
            self._raise_if_the_machine_failed()
            raise _SlowDownload(f"downloading its dependencies took over {budget.seconds:g} s. Use smaller ones.")
        one_off.raise_if_killed(status, "a build")
        if not status:
            return ""
        cause = without_credentials(TOOLS_FRAMES.sub("", output.replace(f"{own}/source/", ""))).strip()[-2000:]
        return "\n".join([FAILED, cause, *([GUARD] if "Permission denied" in cause else [])])


class _SlowDownload(InstallError):
    pass


def _packages_in(tools: Path) -> str:
    """For the tools' own scripts, which start arena's Python."""
    return sysconfig.get_path("purelib", "venv", {"base": str(tools)})


def _copy(root: Path, target: Path, project: Path, secrets: Sequence[str]) -> None:
    """Without what an earlier build left, which setuptools would pack in place of newer files."""
    hidden = set(map(os.path.realpath, secrets))

    def left_out(folder: str, names: list[str]) -> set[str]:
        paths = {name: Path(folder, name) for name in names}
        return {
            *shutil.ignore_patterns(*NOT_COPIED)(folder, names),
            *(name for name in STALE if Path(folder) == project and (project / name).is_dir()),
            *(
                name
                for name, path in paths.items()
                if fingerprints.is_apart(path) or os.path.realpath(path) in hidden
            ),
            *(name for name, path in paths.items() if not (path.is_file() or path.is_dir())),
        }

    shutil.copytree(root, target, symlinks=True, ignore=left_out)
    for folder, _, names in os.walk(target):  # The original may be read-only.
        for path in (Path(folder, name) for name in [".", *names]):
            if not path.is_symlink():
                path.chmod(path.stat().st_mode | stat.S_IWUSR)


def _remove_links(target: Path) -> None:
    """A wheel has none. One that a build left would be followed when the bot is granted its own files."""
    if target.is_symlink():
        raise BuildFailed(f"{FAILED}\nIts build replaced the folder of packages.")
    for folder, folders, names in os.walk(target):
        for path in (Path(folder, name) for name in [*folders, *names]):
            if path.is_symlink():
                path.unlink()


def _drop_byte_order_mark(path: Path) -> None:
    """Notepad writes one, and build tools refuse it."""
    if path.is_file() and not path.is_symlink():
        path.write_bytes(path.read_bytes().removeprefix(codecs.BOM_UTF8))
