"""Before the first game: under what conditions bots run, and which games each one plays."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.entrants.program import Program
from arena.errors import InputError
from arena.formats import round_robin
from arena.games import GAMES
from arena.league.entries import Say
from arena.league.file import Tournament
from arena.referee.players import Conditions
from arena.sandbox import confinement, scratch
from arena.store import folders
from arena.workers.pool import Pool
from arena.workers.units import Claim, Probe


def conditions_for(tournament: Tournament, results: Path, pool: Pool, say: Say) -> Conditions:
    place = f"{tournament.source}: " if tournament.source else ""
    if tournament.confinement == "off":
        say("Confinement is off: bots can do whatever you can.")
    elif shortfall := confinement.shortfall():
        if tournament.confinement == "required":
            fresh = " and add --fresh" if (results / tournament.name / folders.DATABASE).exists() else ""
            raise InputError(f'{place}confinement: {shortfall}. Run elsewhere, or set confinement = "auto"{fresh}.')
        say(f'Bots are not fully confined: {shortfall}. confinement = "required" refuses to run like this.')
    elif hindrance := confinement.hindrance():
        say(hindrance)
    for program in tournament.bots:
        for name in set(program.env) - set(os.environ):
            hint = " `env` takes a name alone, and its value comes from your environment." * ("=" in name)
            say(f"{program.name} is granted the variable {name.partition('=')[0]}, which is not set.{hint}")
    secrets = tuple(os.path.abspath(path) for path in (results, tournament.source) if path)
    conditions = Conditions(
        tournament.limits, tournament.confinement != "off", secrets, pool.share(tournament.players)
    )
    for remark in scratch.remarks(conditions.room):
        say(remark)
    return conditions


def ask_games(programs: Sequence[Program], conditions: Conditions, pool: Pool, say: Say) -> dict[str, Claim]:
    """A bot that does not load is entered for every game, and forfeits."""
    claims = {}
    for program, claim in zip(programs, pool.run_all([Probe((p,), conditions) for p in programs]), strict=True):
        if claim.error:
            say(f"{program.name} does not start, and will forfeit: {claim.error.splitlines()[-1]}")
        claims[program.name] = claim._replace(games=claim.games or list(GAMES))
    return claims


def field_of(tournament: Tournament, claims: Mapping[str, Sequence[str]], say: Say) -> round_robin.Field:
    games = list(tournament.setups)
    field = {bot.name: [game for game in games if game in claims[bot.name]] for bot in tournament.bots}
    empty = [
        game
        for game in games
        if not any(round_robin.tables(field, [game], tournament.players, tournament.challengers))
    ]
    problem = f"too few of the bots play {' or '.join(empty)} for a table of {tournament.players}"
    if empty == games:
        place = f"{tournament.source}: bots: " if tournament.source else ""
        if len(field) == tournament.players:
            problem += "".join(f"; {bot} plays {' and '.join(claims[bot])}" for bot in field)
        raise InputError(f"{place}{problem}. Enter other bots, or choose other games.")
    if empty:
        say(f"Left out: {problem}.")
    return field
