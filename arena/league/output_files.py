"""Writes the two TOML files in a league's folder. They are for people, and arena does not read them back."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli_w

import arena
from arena.config.entries import to_entry
from arena.config.model import SIMPLE_KEYS
from arena.league.tournament import Lineup
from arena.standings.leaderboard import Leaderboard
from arena.store import folders


def write_resolved_file(lineup: Lineup, seed: int, folder: Path) -> None:
    """Write a tournament file that plays the same league again, with every default filled in.

    `publish` is left out, so that a copy of the league does not replace the site.
    """
    config, rules = lineup.config, lineup.config.rules
    values = replace(config, seed=seed, disqualified=tuple(lineup.disqualified))
    bot_versions = {
        entrant.name: f"{entrant.version} code {entrant.fingerprint}".strip() for entrant in lineup.entered
    }
    document = {
        "name": config.name,
        "format": config.format.name,
        "players": rules.players,
        "deals": config.deals,
        "confinement": rules.confinement,
        "rate_by": rules.rate_by,
        **_without_none(lineup.plan.keys),
        "games": rules.games,
        **{key: value for key, field in SIMPLE_KEYS.items() if (value := getattr(values, key)) != field.default},
        **(
            {"baselines": config.baselines.names, "baseline_share": config.baselines.share}
            if config.baselines.names
            else {}
        ),
        "bots": [to_entry(entrant, folder) for entrant in lineup.entered],
        "limits": rules.limits.to_dict(),
        "options": {game: dict(setup.options) for game, setup in rules.setups.items()},
        "versions": {"arena": arena.__version__, "bots": bot_versions},
    }
    folders.write_atomically(folder / folders.RESOLVED, tomli_w.dumps(document))


def write_standings_file(board: Leaderboard) -> None:
    document = {
        "name": board.name,
        "games": board.earlier_games + board.progress.played,
        "standings": [_without_none(row.to_dict()) for row in board.rows],
    }
    folders.write_atomically(board.folder / folders.STANDINGS, tomli_w.dumps(document))


def _without_none(table: Mapping[str, Any]) -> dict[str, Any]:
    """TOML has no null."""
    return {key: value for key, value in table.items() if value is not None}
