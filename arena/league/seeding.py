"""The entrants of a final, in the order of their seeds."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena import saved_toml, typed
from arena.entrants.entrant import Entrant, Intake
from arena.errors import InputError
from arena.league import entries
from arena.league.reports.leaderboard import leaderboard
from arena.store import folders
from arena.store.outcomes import OVERALL
from arena.store.reader import reading

NOT_SET = "not set"
RESOLVED = "tournament.toml"


def _league_name(value: object) -> str:
    if isinstance(value, list):
        raise InputError("this names a stored league. List bots under `bots`, whose order gives the seeds.")
    return Path(typed.text(value)).name.removesuffix(".toml")


def read(given: typed.Keys, players: int) -> dict[str, Any]:
    """Empty if the file has neither key."""
    keys = {"seeding": given.read("seeding", _league_name), "top": given.whole("top", players, 10**6)}
    return {key: value or NOT_SET for key, value in keys.items()} if any(keys.values()) else {}


def entrants(
    keys: dict[str, Any],
    listed: Callable[[], Sequence[Entrant]] | None,
    results: Path,
    begun: Path | None,
    intake: Intake,
) -> tuple[Entrant, ...]:
    """`listed` gives the file's own bots. A league that has `begun` keeps its seeds."""
    top = None if keys["top"] == NOT_SET else keys["top"]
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
    bots = listed() if listed else entries.parse_all(None, Path(), intake)
    if begun and top and len(seeds) >= top:  # Nobody moves up when one of them is taken out.
        bots = [bot for bot in bots if bot.name in places]
    return tuple(sorted(bots, key=lambda bot: places.get(bot.name, len(places)))[:top])


def _stored_seeds(folder: Path) -> list[str]:
    with reading(folder) as store:
        return [entrant.name for entrant in store.entrants()]


def names_known_to(folder: Path | None) -> list[str]:
    """A stored league's entrants, with any that it has only as disqualified. None if it cannot be read."""
    if folder is None:
        return []
    with suppress(InputError), reading(folder) as store:
        return [*(entrant.name for entrant in store.entrants()), *store.disqualified]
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
    written = typed.several(saved_toml.read(folder / RESOLVED).get("bots", []))
    by_name = {entry.get("name"): entry for entry in written if isinstance(entry, dict)}
    if missing := [name for name in names if name not in by_name]:
        raise InputError(f"it no longer has {missing[0]}. List the entrants under `bots`.")
    return entries.parse_all([by_name[name] for name in names], folder, intake)
