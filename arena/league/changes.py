"""What must stay the same for results to be comparable, and what has not."""

import os
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from arena.entrants import fingerprints
from arena.entrants.program import Program
from arena.errors import ArenaError, InputError
from arena.league import typed_toml
from arena.league.file import Tournament
from arena.spelling import quote
from arena.store.reader import Entrant, Store


def terms(tournament: Tournament, seed: int) -> dict[str, Any]:
    games = {
        game: {"rules_version": setup.game.rules_version, "options": dict(setup.options)}
        for game, setup in tournament.setups.items()
    }
    plain = {key: getattr(tournament, key) for key in ("format", "players", "deals", "rounds", "confinement")}
    plain["challengers"] = sorted(tournament.challengers)
    return {**plain, "seed": seed, "limits": asdict(tournament.limits), "games": games}


def identity(program: Program) -> dict[str, Any]:
    """With no paths, so that a league's folder can move."""
    command = [os.path.basename(word) if os.path.isabs(word) else word for word in program.command]
    return {
        "code": program.fingerprint,
        "class": program.target,
        "command": command,
        "settings": program.settings,
    }


def _differences(before: dict[str, Any], now: dict[str, Any], prefix: str) -> Iterator[str]:
    for key in before:
        if key in now and before[key] != now[key]:
            yield f"{prefix}{key} was {quote(before[key])} and is now {quote(now[key])}"


def _format_1_terms(store: Store) -> dict[str, Any]:
    """The two that format 1 kept only in the resolved tournament file."""
    if "confinement" in store.terms:
        return {}
    try:
        written = typed_toml.read(store.folder / "tournament.toml")
        return {"confinement": written["confinement"], "challengers": sorted(written.get("challengers", []))}
    except (InputError, KeyError, TypeError):
        return {}


def _changes_to(entrant: Entrant, program: Program) -> Iterator[str]:
    before = dict(entrant.identity)
    if program.fingerprint == fingerprints.HOUSE and before["class"] == program.target:
        before["code"] = fingerprints.HOUSE  # Format 1 stored a hash of all the house bots' files.
    if before["code"] != program.fingerprint:
        yield f"the code of {quote(entrant.name)} has changed"
    else:
        yield from _differences(before, identity(program), f"for {quote(entrant.name)}, ")


def find(tournament: Tournament, store: Store) -> Iterator[str]:
    """Each change that would mix unlike results."""
    before = _format_1_terms(store) | store.terms
    now = terms(tournament, before["seed"] if tournament.seed is None else tournament.seed)
    swiss = before["format"] == "swiss"
    fixed = ("format", "players", "challengers", "confinement")
    yield from _differences({key: before[key] for key in fixed if key in before}, now, "")
    yield from _differences(before["limits"], now["limits"], "limits.")
    if before["seed"] != now["seed"]:
        yield "the seed has changed"
    lowered = now["deals"] < before["deals"] and before["format"] != "ladder"
    if lowered or (swiss and now["deals"] != before["deals"]):
        yield f"deals was {before['deals']} and is now {now['deals']}"
    if swiss and now["rounds"] and now["rounds"] < len(store.stages()):
        yield f"rounds is {now['rounds']}, and {len(store.stages())} have begun"
    for game, rules in before["games"].items():
        if game not in now["games"]:
            yield f"{game} is no longer among the games"
            continue
        if rules["rules_version"] != now["games"][game]["rules_version"]:
            yield f"the rules of {game} have changed"
        yield from _differences(rules["options"], now["games"][game]["options"], f"options.{game}.")

    programs = {program.name: program for program in tournament.bots}
    for entrant in store.entrants():
        if (program := programs.pop(entrant.name, None)) is None:
            yield f"{quote(entrant.name)} is no longer among the bots"
        else:
            yield from _changes_to(entrant, program)
    if swiss and store.stages():
        added = [*map(quote, programs), *(game for game in now["games"] if game not in before["games"])]
        yield from (f"{name} cannot join a Swiss league that has begun" for name in added)


class CodeWatch:
    """Bots are imported anew for each unit, so an upgrade in the night would otherwise go unseen."""

    def __init__(self, programs: tuple[Program, ...]) -> None:
        watched = [program for program in programs if program.fingerprint != fingerprints.HOUSE]
        self._programs = {program.own_files: program for program in watched if program.own_files}
        self._stamps: dict[tuple[str, ...], int] = {}
        self._next_look = 0.0

    def check(self) -> None:
        if (began := time.monotonic()) < self._next_look:
            return
        for files, program in self._programs.items():
            paths = list(map(Path, files))
            stamp = fingerprints.stamp(paths)
            if stamp != self._stamps.get(files) and fingerprints.of_paths(paths) != program.fingerprint:
                raise ArenaError(f"the code of {quote(program.name)} changed during the run. Put it back.")
            self._stamps[files] = stamp
        self._next_look = began + 100 * (time.monotonic() - began)  # At most 1% of the time goes on this.
