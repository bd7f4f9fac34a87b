"""The stored form of a leaderboard. A season stores one for each night, and a feedback folder has copies.

As in `arena.store.serializers`, every key and position is written out, so the code's own names are free to change.
A leaderboard's rows are stored as they are: their keys are the public columns of `arena leaderboard`.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arena.formats.format import Column
from arena.standings.leaderboard import Leaderboard, Misconduct
from arena.store.reader import Progress


def dump_board(board: Leaderboard) -> dict[str, Any]:
    return {
        "format": board.format,
        "progress": [board.progress.state, board.progress.played, board.progress.planned],
        "ending": board.ending,
        "tables": board.tables,
        "misconduct": [
            {"bot": found.bot, "game": found.game, "kinds": found.kinds, "benched": found.benched}
            for found in board.misconduct
        ],
        "idle": board.idle,
        "waiting": board.waiting,
        "hanging": board.hanging,
        "columns": [[column.name, column.heading, column.meaning] for column in board.columns],
        "way_to_more_games": board.way_to_more_games,
        "disqualified": board.disqualified,
        "uncounted": board.uncounted,
        "format_error": board.format_error,
        "night": board.night,
        "earlier_games": board.earlier_games,
        "has_all_versions": board.has_all_versions,
        "restarts": board.restarts,
        "slow": board.slow,
    }


def load_board(stored: dict[str, Any], folder: Path, scopes: Sequence[str]) -> Leaderboard:
    """Return the stored leaderboard, with the tables and the faults of those scopes only."""
    state, played, planned = stored["progress"]
    return Leaderboard(
        folder=folder,
        format=stored["format"],
        progress=Progress(state=state, played=played, planned=planned),
        ending=stored["ending"],
        tables={scope: stored["tables"].get(scope, []) for scope in scopes},
        misconduct=[
            Misconduct(bot=found["bot"], game=found["game"], kinds=found["kinds"], benched=found["benched"])
            for found in stored["misconduct"]
            if found["game"] in scopes
        ],
        idle=stored["idle"],
        waiting=stored["waiting"],
        hanging=stored["hanging"],
        columns=[
            Column(name=name, heading=heading, meaning=meaning) for name, heading, meaning in stored["columns"]
        ],
        way_to_more_games=stored["way_to_more_games"],
        disqualified=stored["disqualified"],
        uncounted=stored["uncounted"],
        format_error=stored["format_error"],
        night=stored["night"],
        earlier_games=stored["earlier_games"],
        has_all_versions=stored["has_all_versions"],
        restarts=stored.get("restarts", {}),  # Results format 2 did not count them.
        slow={bot: (seconds, games) for bot, (seconds, games) in stored.get("slow", {}).items()},
    )
