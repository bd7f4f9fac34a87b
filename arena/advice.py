"""Builds the shell commands that messages suggest, quoted so that they can be copied and run."""

import shlex
import sys
from pathlib import Path


def arena_command(verb: str, results: Path, *names: object, flags: tuple[str, ...] = ()) -> str:
    options, words = list(flags), list(map(str, names))
    if results != Path("results"):
        options += ["--results", str(results)]
    if any(word.startswith("-") for word in words):
        return shlex.join(["arena", verb, *options, "--", *words])
    return shlex.join(["arena", verb, *words, *options])


def flag_arguments(name: str, value: str) -> tuple[str, ...]:
    return (f"{name}={value}",) if value.startswith("-") else (name, value)


def pip_install_command(requirement: str) -> str:
    """Return the command that installs a package into the environment that arena runs in."""
    return shlex.join([sys.executable, "-m", "pip", "install", requirement])
