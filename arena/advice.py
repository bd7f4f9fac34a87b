"""Commands for messages, written so that they work when they are copied."""

import shlex
import sys
from pathlib import Path


def command(verb: str, results: Path, *names: object, flags: tuple[str, ...] = ()) -> str:
    options = [*flags, *([] if results == Path("results") else ["--results", str(results)])]
    words = list(map(str, names))
    looks_like_a_flag = any(word.startswith("-") for word in words)
    return shlex.join(["arena", verb, *([*options, "--", *words] if looks_like_a_flag else [*words, *options])])


def flag(name: str, value: str) -> tuple[str, ...]:
    return (f"{name}={value}",) if value.startswith("-") else (name, value)


def install(requirement: str) -> str:
    """Return the command that installs a package into the environment that arena runs in."""
    return shlex.join([sys.executable, "-m", "pip", "install", requirement])
