"""Runs of the installed `arena` command, seen from outside."""

import json
import random
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import tomli_w

ARENA = str(Path(sys.executable).with_name("arena"))


def write(folder: Path, stem: str, **keys: Any) -> Path:
    path = folder / f"{stem}.toml"
    path.write_text(tomli_w.dumps(keys), encoding="utf-8")
    return path


def family(root: int) -> list[int]:
    found = [root]
    for pid in found:
        try:
            found += [int(c) for f in Path(f"/proc/{pid}/task").glob("*/children") for c in f.read_text().split()]
        except OSError:
            continue
    return found


def exported(league: Path) -> list[dict[str, Any]]:
    lines = subprocess.check_output([ARENA, "export", league.stem], cwd=league.parent).splitlines()
    return list(map(json.loads, lines))


def kill_and_resume(league: Path, kills: int, seed: int) -> int:
    """Kills runs at random moments until that many have died, and checks each league that then finishes.

    Gives the number of leagues that were finished and compared.
    """
    quiet = {"cwd": league.parent, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    began = time.monotonic()
    subprocess.run([ARENA, "run", league], check=True, **quiet)
    longest = time.monotonic() - began
    expected, rng, compared = exported(league), random.Random(seed), 0
    while kills:
        (league.parent / "results" / league.stem).rename(league.parent / f"finished-{league.stem}-{compared}")
        while True:
            with subprocess.Popen([ARENA, "run", league], **quiet) as run:
                try:
                    assert run.wait(rng.uniform(0, longest / 2) if kills else None) == 0
                    break
                except subprocess.TimeoutExpired:
                    run.kill()
                    kills -= 1
        assert exported(league) == expected
        compared += 1
    return compared
