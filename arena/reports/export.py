"""Every game of a league, as `arena export` writes it."""

from collections.abc import Iterator
from typing import Any

from arena.engine import json_view
from arena.league.stored import StoredLeague
from arena.plugins.games import get_game
from arena.store.records import GameRecord

COLUMNS = ("id", "game", "round", "deal", "seats", "ranks", "ending", "decisions", "figures", "faults", "moves")


def export_columns(league: StoredLeague, events: bool) -> list[str]:
    columns = list(COLUMNS)
    if league.has_versions:
        columns += ["night", "versions"]
    return [*columns, "events"] if events else columns


def export_games(league: StoredLeague, events: bool = False, details: bool = False) -> Iterator[dict[str, Any]]:
    """Yield a dict for each game. `details` adds the text of each fault, which can show a bot's code."""
    store = league.store
    # This raises an error if a game's rules have changed, so it must come before any output.
    setups = {game: store.setup(game) for game in store.game_ids}

    def export(record: GameRecord) -> dict[str, Any]:
        line = game_to_dict(record if details else record.as_seen_by(()))
        if league.has_versions:
            entrants = [store.entrants[key] for key in record.seats]
            line["seats"], line["night"] = [entrant.bot for entrant in entrants], league.night_of(record)
            line["versions"] = [entrant.version for entrant in entrants]
        if events:
            line["events"] = list(json_view.full_event_log(setups[record.game], record.seed, record.codes))
        return line

    return map(export, store.games())


def game_to_dict(record: GameRecord) -> dict[str, Any]:
    move_texts = get_game(record.game).catalogue.texts
    return {
        "id": record.id,
        "game": record.game,
        "round": record.round,
        "deal": record.deal,
        "seats": list(record.seats),
        "ranks": list(record.ranks),
        "ending": record.ending,
        "decisions": record.decisions,
        "figures": record.figures,
        "faults": [{"seat": fault.seat, "kind": fault.kind, "detail": fault.detail} for fault in record.faults],
        "moves": list(map(move_texts.__getitem__, record.codes)),
    }
