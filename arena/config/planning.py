"""Validates the parts of a tournament file that depend on who the entrants are."""

import json
from collections.abc import Sequence
from dataclasses import replace

from arena import spelling, validation
from arena.config.model import TournamentConfig
from arena.errors import InputError
from arena.formats import registry
from arena.formats.format import MAX_GAMES, Plan

MAX_TABLES = 300_000


def read_plan(config: TournamentConfig, bots: Sequence[str] = ()) -> Plan:
    """Return the plan for those bots, with the format's own keys read and their defaults filled in."""
    plan = Plan(tuple(bots), config.rules.games, config.rules.players, config.deals)
    typed = validation.Keys({key: config.raw_keys[key] for key in config.format.keys if key in config.raw_keys})
    format_keys = config.format.read_keys(typed, plan)
    for key, value in format_keys.items():
        with validation.at(key):
            validation.check_json_value([] if value is None else list(value) if isinstance(value, tuple) else value)
    # Going through JSON turns tuples into lists, as storing does. A resumed run would otherwise see a change.
    return replace(plan, keys=json.loads(json.dumps(format_keys)))


def checked_plan(config: TournamentConfig, bots: Sequence[str], disqualified: Sequence[str] = ()) -> Plan:
    """Return the plan for these bots, without the disqualified. Raise if there are too few or too many."""
    everyone, players = list(dict.fromkeys([*bots, *disqualified])), config.rules.players
    if len(everyone) < players:
        alternative = ", or lower players" if len(bots) >= 2 else ""
        raise InputError(f"bots: {len(bots)} are too few for a table of {players}. Add bots{alternative}.")
    plan = replace(read_plan(config, everyone), bots=tuple(bot for bot in everyone if bot not in disqualified))
    tables = config.format.most_tables(plan) * len(plan.games)
    if tables > MAX_TABLES:
        raise InputError(
            f"bots: {tables:,} tables are over the limit of {MAX_TABLES:,}. Enter fewer bots, or use "
            f"{registry.LARGE_LEAGUE_HINT}."
        )
    if (games := tables * plan.deals * plan.players) > MAX_GAMES:
        raise InputError(f"deals: {games:,} games are over the limit of {MAX_GAMES:,}. Lower deals.")
    return plan


def disqualified_names(config: TournamentConfig, known: Sequence[str]) -> tuple[str, ...]:
    """Match the names under `disqualified` to the `known` entrants.

    An unknown name is an error, unless its entrant may have left the folder of submissions or a resolved file.
    """
    unknown = []
    if config.submissions or config.is_resolved_file:
        unknown = [name for name in config.disqualified if not spelling.find_match(name, set(known))]
    choices = list(dict.fromkeys([*known, *unknown]))
    with validation.at("disqualified"):
        names = [spelling.require_match(name, choices, "entrant") for name in config.disqualified]
        return tuple(dict.fromkeys(names))
