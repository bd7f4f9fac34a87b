"""`arena browse`."""

import os
import sys
from pathlib import Path

from arena import advice
from arena.errors import InputError


def _obstacle() -> str:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() and sys.stderr.isatty()):
        return "the reader needs a terminal"
    if os.environ.get("TERM") in ("dumb", "unknown"):
        return "the reader needs a terminal that can move its cursor"
    return (
        "" if sys.stdout.encoding.lower().startswith("utf") else "the reader needs a terminal that is set to UTF-8"
    )


def browse(folder: Path) -> None:
    if obstacle := _obstacle():
        plain = (advice.command(verb, folder.parent, folder.name) for verb in ("leaderboard", "replay"))
        raise InputError("\n  ".join([f"{obstacle}. These print the standings, and the games:", *plain]))
    from arena.cli.tui.app import Browser

    reader = Browser(folder)
    reader.run()
    if reader.return_code:
        sys.exit(reader.return_code)
