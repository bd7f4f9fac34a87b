"""A league that the first release finished keeps the ratings that it showed, which took the games in one pass."""

from typing import Any

from arena import toml_input
from arena.errors import InputError
from arena.stats.ratings import Rating, in_one_pass
from arena.store.folders import STANDINGS
from arena.store.reader import Store
from arena.store.writer import StoreWriter

MARK = "converged"
"""A run sets this on any league that it finds unfinished, or adds games to."""
RANGES = "first_ranges"


def are_kept(store: Store) -> bool:
    return bool(store.metadata("finished") and not store.metadata(MARK) and not store.disqualified)


def ratings(store: Store, scope: str) -> dict[str, Rating]:
    """They were saved as it ran, but not as a ladder's time ran out."""
    saved = store.metadata("ratings", {"block": 0, "ratings": {}})
    later = store.outcomes(saved["block"]).of(scope).in_schedule_order()
    seats = ([later.names[bot] for bot in bots] for bots in later.seats.tolist())
    return in_one_pass(saved["ratings"].get(scope, {}), zip(seats, later.ranks.tolist(), strict=True))


def _ranges(store: Store) -> dict[str, list[int]]:
    """It wrote them only to its standings file."""
    if (preserved := store.metadata(RANGES)) is not None:
        return dict(preserved)
    try:
        written = toml_input.read(store.folder / STANDINGS)["standings"]
        return {_identity(row): [int(row["rank_low"]), int(row["rank_high"])] for row in written}
    except (InputError, LookupError, TypeError, ValueError):
        return {}


def preserve_ranges(store: StoreWriter) -> None:
    """Before a run writes that file anew."""
    if are_kept(store):
        store.set_metadata(**{RANGES: _ranges(store)})


def restore_ranges(store: Store, rows: list[dict[str, Any]]) -> None:
    """Where they are lost, or a place has been corrected since, today's stay."""
    ranges = _ranges(store)
    if all(_identity(row) in ranges for row in rows):
        for row in rows:
            row["rank_low"], row["rank_high"] = ranges[_identity(row)]


def _identity(row: dict[str, Any]) -> str:
    return f"{row['game']} {row['bot']} {row['rank']} {row['games']} {row['mu']:.4f}"
