"""Draws the pictures in docs/pictures from real commands. It needs the `dev` extra, and Chromium for the last.

    .venv-dev/bin/python scripts/draw_pictures.py

That takes a few minutes, or half a minute with a compiled arena.
"""

import asyncio
import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from rich.console import Console
from rich.text import Text

from arena.cli.tui.app import Browser

ROOT = Path(__file__).parent.parent
PICTURES = ROOT / "docs/pictures"
ARENA = Path(sys.executable).with_name("arena")
SEASON = """
format = "season"
submissions = "inbox"
bots = ["random", "greedy", "tactician"]
games = "four-armies"
max_games = 600
seed = 1
"""


def save(name, svg):
    (PICTURES / name).write_text(re.sub(r"(?s)@font-face \{.*?\}\s*", "", svg))  # No web fonts.


def arena(command):
    """Run an arena command, and return its output with colours."""
    env = os.environ | {"FORCE_COLOR": "1", "COLUMNS": "80", "TERM": "xterm-256color", "TTY_INTERACTIVE": "0"}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run([ARENA, *command.split()], env=env, text=True, check=True, **streams).stdout


def draw_commands(name, title, *commands):
    console = Console(record=True, width=80, file=io.StringIO())
    for command in commands:
        lines = (
            line for line in arena(command).splitlines() if not re.match(r"\d{4}-\d\d-\d\d ", line)
        )  # Progress.
        console.print(Text(f"$ arena {command}", "bold green"), Text.from_ansi("\n".join(lines)), sep="\n")
    save(name, console.export_svg(title=title))


async def draw_the_reader(league):
    async with Browser(league).run_test(size=(80, 24)) as pilot:
        for key in ["enter"] * 3 + ["down"] * 8 + ["right", "s"]:
            await pilot.press(key)
            await pilot.pause()
            await pilot.app.workers.wait_for_complete()
            await pilot.pause()
        save("reader.svg", pilot.app.export_screenshot(title="arena browse"))


def draw_the_site():
    arena("publish --out site")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 700}, reduced_motion="reduce")
        page.goto(Path("site/index.html").absolute().as_uri())
        page.click("tbody a")
        page.click(".replays a")
        page.wait_for_selector("#status:not(:empty)")
        for key in ["Shift+ArrowRight"] * 8 + ["ArrowRight"] * 2:
            page.keyboard.press(key)
        page.screenshot(path=PICTURES / "site.png")


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        shutil.copytree(ROOT / "tournaments/inbox", "inbox")
        shutil.copy("inbox/stork.py", ".")
        draw_commands("submit.svg", "Submit a bot", "check stork.py", "versus stork.py random --seed 1")
        Path("autumn.toml").write_text(SEASON)
        late = Path("inbox/stork.py").rename("stork.py")
        arena("run autumn.toml")
        late.rename("inbox/stork.py")
        draw_commands("season.svg", "Run a season", "run autumn.toml")
        asyncio.run(draw_the_reader(Path("results/autumn")))
        draw_the_site()
