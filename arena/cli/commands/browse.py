"""`arena browse`: opens the full-screen reader."""

import os
import sys

import typer

from arena import advice
from arena.cli import params
from arena.errors import InputError
from arena.store import folders


def command(name: params.League = None, results: params.Results = params.DEFAULT_RESULTS) -> None:
    folder = folders.find(results, name)
    if problem := _terminal_problem():
        alternatives = (advice.arena_command(verb, results, folder.name) for verb in ("leaderboard", "replay"))
        raise InputError("\n  ".join([f"{problem}. These print the standings, and the games:", *alternatives]))
    from arena.cli.tui.app import Browser  # Textual is slow to import.

    browser = Browser(folder)
    browser.run()
    raise typer.Exit(browser.return_code or 0)


def _terminal_problem() -> str:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() and sys.stderr.isatty()):
        return "the reader needs a terminal"
    if os.environ.get("TERM") in ("dumb", "unknown"):
        return "the reader needs a terminal that can move its cursor"
    if not sys.stdout.encoding.lower().startswith("utf"):
        return "the reader needs a terminal that is set to UTF-8"
    return ""
