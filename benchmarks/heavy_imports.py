"""Measures what warm starts save, in a ladder of four bots that only import a heavy library."""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks import leagues
from tests.organiser import bot_source
from tests.runs import write


def cpu_seconds(folder: Path, module: str, games: int) -> float:
    (folder / "heavy.py").write_text(bot_source(top=f"import {module}"))
    bots = [{"name": name, "file": "heavy.py"} for name in "abcd"]
    return leagues.run(
        write(folder, "heavy", format="ladder", max_games=games, seed=1, bots=bots), "--workers", 1
    ).cpu


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", help="an installed library, such as torch")
    module = parser.parse_args().module
    with tempfile.TemporaryDirectory() as scratch:
        warm = cpu_seconds(Path(scratch), module, 400)
        os.environ["ARENA_WARM_MB"] = "0"
        cold = cpu_seconds(Path(scratch), module, 400)
    print(
        f"400 games take {warm:.1f} CPU seconds with warm starts, and {cold:.1f} without: {warm / cold:.2f} of it."
    )
