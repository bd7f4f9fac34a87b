"""Uses the installed `arena` command in a folder of its own, as a person would."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
import zipfile
from pathlib import Path

import psutil
from uv import find_uv_bin

from arena.config.loading import load_config
from arena.league.resolving import resolve
from arena.store.reader import reading
from tests import runs, warm_start

ROOT = Path(__file__).parent.parent
BRIEF = {"four-armies": {"max_rounds": 4}, "reinforcements": {"max_turns": 8}}
"""The options for a test that needs many games, and not whole ones."""


PORTABLE = sys.platform != "linux" or os.environ.get("ARENA_BACKEND") == "portable"
"""Whether the tests run on the portable backend. A league of files then needs confinement = "off"."""
UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")


def bot_source(choose="", top="", body=""):
    """A bot that runs `choose` and then, unless that returned, plays at random."""
    return (
        f"import os, sys, time\nfrom arena import Bot\n{textwrap.dedent(top)}\nclass Test(Bot):\n"
        f"{textwrap.indent(textwrap.dedent(body), '    ')}\n"
        f"    def choose(self, view):\n{textwrap.indent(textwrap.dedent(choose), '        ')}\n"
        "        return self.rng.choice(view.legal_moves)\n"
    )


def resolved(path, results=None, fresh=False):
    """Loads a tournament file and finds its bots, as a run does before it plays."""
    return resolve(load_config(path), results or path.parent / "results", print, fresh)


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Organiser:
    def __init__(self, folder, real_processes=True, portable=PORTABLE):
        """Without `real_processes`, house bots and plain ones play inside the workers: see in_process.py."""
        self.folder, self.real_processes = folder, real_processes
        self.starts_cold = self.is_portable = portable
        self.env = {
            **{name: value for name, value in os.environ.items() if name not in ("FORCE_COLOR", "NO_COLOR")},
            "COLUMNS": "80",
            "PIP_NO_COMPILE": "0",  # pip reads this as `--no-compile`, whatever it seems to say.
            "PYTHONPATH": str(folder / "site"),
            "XDG_CACHE_HOME": str(folder / "cache"),
        }
        if portable:
            self.env |= {"ARENA_BACKEND": "portable", "PYTHONUTF8": "1"}

    def start(self, *arguments, cold=False, **options):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        arguments, options = list(map(str, arguments)), {"cwd": self.folder, "env": self.env, **streams} | options
        if cold or self.starts_cold or "preexec_fn" in options:
            return subprocess.Popen([runs.ARENA, *arguments], **{"encoding": "utf-8"} | options)
        return warm_start.WarmArena(arguments, real_processes=self.real_processes, text=True, **options)

    def arena(self, *arguments, status=0, **options):
        with self.start(*arguments, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=warm_start.LONGEST_SECONDS)
            finally:
                process.kill()
        assert process.returncode == status, stdout + stderr
        assert "--debug" in arguments or "Traceback" not in stderr
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def customise(self, source):
        """Runs at the start of each of arena's Python processes."""
        (self.folder / "site").mkdir(exist_ok=True)
        (self.folder / "site/sitecustomize.py").write_text(textwrap.dedent(source))

    def share_installed_packages(self):
        """Makes the folder that `install` fills count as site-packages, which every bot may read."""
        folder = self.folder / "site"
        self.customise(
            f"import site; site.getsitepackages = lambda real=site.getsitepackages(): [*real, '{folder}']"
        )

    def copy_arena(self):
        """As an install of its own, ahead of the checkout."""
        self.starts_cold = True
        site = self.folder / "site"
        shutil.copytree(ROOT / "arena", site / "arena")
        shutil.copytree(ROOT / "bots/arena_bots", site / "arena_bots")
        (about,) = Path(sys.prefix).glob("lib/*/site-packages/cardbot_arena-*.dist-info")
        shutil.copytree(about, site / about.name)
        return site

    def environment_without_pip(self, python):
        """Its Python has arena and no extra, when it is run with `self.env`."""
        uv, own = find_uv_bin(), self.folder / "venv/bin/python"
        self.env["UV_CACHE_DIR"] = subprocess.check_output([uv, "cache", "dir"], text=True).strip()
        subprocess.run([uv, "venv", "-q", "--python", python, self.folder / "venv"], check=True)
        subprocess.run([uv, "pip", "install", "-q", "--python", own, "-r", ROOT / "pyproject.toml"], check=True)
        self.copy_arena()
        return own

    def json(self, *arguments):
        return json.loads(self.arena(*arguments, "--format", "json").stdout)

    def json_lines(self, *arguments):
        return list(map(json.loads, self.arena(*arguments).stdout.splitlines()))

    def bot(self, name, choose="", top="", body=""):
        (self.folder / f"{name}.py").write_text(bot_source(choose, top, body), encoding="utf-8")
        return f"{name}.py"

    def files(self, files):
        """A file that starts with #! is executable."""
        for name, text in files.items():
            (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(textwrap.dedent(text), encoding="utf-8")
            path.chmod(0o755 if text.startswith("#!") else 0o644)

    def check(self, bot, *more, status=0):
        """A short check. Gives all that it says, on one line."""
        ran = self.arena("check", bot, "--game", "four-armies", "--players", 2, "--deals", 1, *more, status=status)
        return " ".join((ran.stdout + ran.stderr).split())

    def faults(self, *bots, **keys):
        """Of a short league of those bots and `random`."""
        games = self.play(
            **{"bots": ["random", *bots], "games": "four-armies", "deals": 1, "options": BRIEF, **keys}
        )
        assert games
        return [fault["detail"] for game in games for fault in game["faults"]]

    def log(self, bot, stem="league"):
        with reading(self.folder / "results" / stem) as store:
            return "".join(report.log for report in store.reports(bot).values())

    def league(self, stem="league", **keys):
        if self.is_portable:
            keys.setdefault("confinement", "off")
        return runs.write(self.folder, stem, **{"seed": 7, "deals": 2, "bots": ["random", "greedy"], **keys})

    def play(self, stem="league", workers=1, **keys):
        self.ran = self.arena("run", self.league(stem, **keys), "--workers", workers)
        return self.export(stem)

    def export(self, stem="league"):
        return self.json_lines("export", stem, "--details")

    def stored(self, stem="league"):
        if not (self.folder / "results" / stem / "league.sqlite").exists():
            return 0
        with reading(self.folder / "results" / stem) as store:
            return store.state.played

    def wheel(self, name, version, modules, bots=None, requires=(), group="arena.bots"):
        stem = f"{name.replace('-', '_')}-{version}"
        path = self.folder / f"{stem}-py3-none-any.whl"
        needs = "".join(f"Requires-Dist: {requirement}\n" for requirement in requires)
        about = {
            "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "entry_points.txt": f"[{group}]\n" + "".join(f"{bot} = {at}\n" for bot, at in (bots or {}).items()),
        }
        files = {**modules, **{f"{stem}.dist-info/{file}": text for file, text in about.items()}}
        files[f"{stem}.dist-info/RECORD"] = "".join(f"{file},,\n" for file in [*files, f"{stem}.dist-info/RECORD"])
        with zipfile.ZipFile(path, "w") as archive:
            for file, text in files.items():
                archive.writestr(file, text)
        return path

    def plugin(self, distribution, bot, source, version="1.0"):
        """Really installed, in a folder that only this organiser's commands see."""
        module = distribution.replace("-", "_")
        self.install(self.wheel(distribution, version, {f"{module}.py": source}, {bot: f"{module}:Test"}))

    def hooks(self, group, name, source):
        """Likewise, with an entry point that names the module."""
        module = f"cardbot_{name}"
        self.install(self.wheel(f"cardbot-{name}", "1.0", {f"{module}.py": source}, {name: module}, group=group))

    def install(self, wheel):
        command = [find_uv_bin(), "pip", "install", "--quiet", "--no-cache", "--target", "site", wheel]
        subprocess.run([*command, "--python", sys.executable], cwd=self.folder, check=True)
