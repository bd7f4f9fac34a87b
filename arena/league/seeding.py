"""The entrants of a final, in the order of their seeds."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from arena import typed
from arena.entrants.entrant import Entrant, Intake
from arena.errors import InputError
from arena.league import entries
from arena.league.reports.leaderboard import leaderboard
from arena.store import folders
from arena.store.folders import RESOLVED
from arena.store.outcomes import OVERALL
from arena.store.reader import reading

NOT_SET = "not set"


def _league_name(value: object) -> str:
    if isinstance(value, list):
        raise InputError("this names a stored league. List bots under `bots`, whose order gives the seeds.")
    return Path(typed.text(value)).name.removesuffix(".toml")


def read(given: typed.Keys, players: int) -> dict[str, Any]:
    """Empty if the file has neither key."""
    keys = {"seeding": given.read("seeding", _league_name), "top": given.whole("top", players, 10**6)}
    return {key: value or NOT_SET for key, value in keys.items()} if any(keys.values()) else {}


def top_of(keys: dict[str, Any]) -> int | None:
    return None if keys.get("top", NOT_SET) == NOT_SET else int(keys["top"])


def entrants(
    keys: dict[str, Any],
    listed: Callable[[], Sequence[Entrant]] | None,
    results: Path,
    begun: Path | None,
    intake: Intake,
) -> tuple[Entrant, ...]:
    """`listed` gives the file's own bots. A league that has `begun` keeps its seeds."""
    top = top_of(keys)
    seeds = _stored_seeds(begun) if begun else []
    source = begun if begun and seeds and (begun / RESOLVED).exists() else None
    if keys["seeding"] != NOT_SET and not source:
        with typed.at("seeding"):
            source = folders.find(results, keys["seeding"])
            seeds = seeds or _standings(source, intake)[: None if listed else top]
    if listed is None and source:
        with typed.at(f"seeding: {source / RESOLVED}"):
            return _as_entered(source, seeds, intake)
    places = {name: place for place, name in enumerate(seeds)}
    find = partial(entries.found, intake=intake)
    bots = listed() if listed else entries.parse_all(entries.every_installed(seeds), Path(), find)
    if begun and top and len(seeds) >= top:  # Nobody moves up when one of them is taken out.
        bots = [bot for bot in bots if bot.name in places]
    return tuple(sorted(bots, key=lambda bot: places.get(bot.name, len(places)))[:top])


def _stored_seeds(folder: Path) -> list[str]:
    with reading(folder) as store:
        return store.names()


def names_known_to(folder: Path | None) -> list[str]:
    """A stored league's entrants, with any that it has only as disqualified. None if it cannot be read."""
    if folder is None:
        return []
    with suppress(InputError), reading(folder) as store:
        return [*store.names(), *store.disqualified]
    return []


def _standings(folder: Path, intake: Intake) -> list[str]:
    """Best first, then those with no game. The disqualified are left out."""
    with reading(folder) as store:
        board = leaderboard(store, OVERALL)
    if not board.rows:
        raise InputError(f"{folder.name} has no game yet. Run that league first.")
    if board.progress.state != "finished":
        intake.say(f"{folder.name} is not finished, so the seeds are its standings so far.")
    rows = sorted(board.rows, key=lambda row: row.get("place", 0))
    return [*(row["bot"] for row in rows), *board.idle]


def _as_entered(folder: Path, names: list[str], intake: Intake) -> tuple[Entrant, ...]:
    try:
        listed = entries.as_entered(folder, names)
    except InputError as error:
        raise InputError(f"{error} List the entrants under `bots`.") from None
    return entries.parse_all(listed, folder, partial(entries.found, intake=intake))
