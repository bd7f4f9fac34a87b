"""Before the first game: under what conditions bots run, and which games each one plays."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.checking import diagnosis
from arena.config.tournament_file import Tournament, private_folders, secrets_of
from arena.entrants.entrant import Entrant
from arena.errors import InputError, Say
from arena.formats.format import Field
from arena.games import DEFAULT_GAMES
from arena.plugins.games import game_ids
from arena.plugins.vetting import vet
from arena.referee.sandbox_config import SandboxConfig
from arena.sandbox import confinement, scratch
from arena.workers.pool import Pool
from arena.workers.units import LoadResult, Probe


def conditions_for(tournament: Tournament, results: Path, pool: Pool, say: Say) -> SandboxConfig:
    for setup in tournament.setups.values():
        vet(setup)
    if tournament.confinement == "off":
        say("Confinement is off: bots can do whatever you can.")
    elif shortfall := confinement.unsupported_reason():
        say(f"Bots are not fully confined: {shortfall}.")
    elif hindrance := confinement.hindrance():
        say(hindrance)
    for entrant in tournament.playing:
        for name in set(entrant.grants.env) - set(os.environ):
            hint = " `env` takes a name alone, and its value comes from your environment." * ("=" in name)
            say(f"{entrant.name} is granted the variable {name.partition('=')[0]}, which is not set.{hint}")
    secrets = secrets_of(results, tournament.source)
    confined, share = tournament.confinement != "off", pool.share(tournament.plan.players)
    private = (*private_folders(tournament), *(path for bot in tournament.bots for path in bot.private_paths()))
    conditions = SandboxConfig(
        tournament.limits, confined, secrets, share, tuple(tournament.setups), private=private
    )
    for remark in scratch.remarks(conditions.room):
        say(remark)
    return conditions


def load_all(
    entrants: Sequence[Entrant], tournament: Tournament, conditions: SandboxConfig, pool: Pool, say: Say
) -> dict[str, LoadResult]:
    """A bot that does not load is entered for every game, and forfeits."""
    every_game, loaded = game_ids([*DEFAULT_GAMES, *tournament.setups]), {}
    results = pool.run_all([Probe((entrant,), conditions) for entrant in entrants])
    for entrant, result in zip(entrants, results, strict=True):
        if result.fault:
            say(f"{entrant.name} does not start, and will forfeit: {diagnosis.summary(result.fault)}")
            if guard := diagnosis.hint(result.fault):
                say(guard)
        elif result.obstacle:
            say(f"{entrant.name} is imported anew for each seating, since {result.obstacle}.")
        loaded[entrant.name] = result._replace(games=result.games or every_game)
    return loaded


def field_of(tournament: Tournament, claimed: Mapping[str, Sequence[str]], say: Say) -> Field:
    plan, games = tournament.plan, list(tournament.setups)
    field = {bot: [game for game in games if game in claimed[bot]] for bot in plan.bots}
    empty = [
        game for game in games if not tournament.format.can_play(plan, [bot for bot in field if game in field[bot]])
    ]
    problem = f"too few of the bots play {' or '.join(empty)} for a table of {tournament.plan.players}"
    if empty == games and not tournament.disqualified:
        place = f"{tournament.source}: bots: " if tournament.source else ""
        if len(field) == tournament.plan.players:
            problem += "".join(f"; {bot} plays {' and '.join(claimed[bot])}" for bot in field)
        raise InputError(f"{place}{problem}. Enter other bots, or choose other games.")
    if empty:
        say(f"Left out: {problem}.")
    return field
