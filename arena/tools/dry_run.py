"""How many games a league has and, from a short trial, about how long it will take."""

import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from arena.config import entries, tournament_file
from arena.config.tournament_file import Tournament
from arena.errors import Say
from arena.formats.format import Field, Results
from arena.league import admission, schedule, seeding
from arena.league.dispatcher import Dispatcher
from arena.league.intake import rehearsal
from arena.league.intake.examining import Examiner
from arena.referee.sandbox_config import SandboxConfig
from arena.store.records import UnitResult
from arena.store.stages import Stage, Table
from arena.workers.pool import Pool, cores

TRIAL_SECONDS = 20
TRIAL_DEALS = 4
# What arena itself costs for each process and each decision. A trial is too short to tell the two apart.
FORK_SECONDS, REFEREE_SECONDS = 0.005, 10e-6


@dataclass(frozen=True)
class Forecast:
    tournament: Tournament
    """With its entrants."""
    games: int | None
    seconds_a_game: float | None
    """On the clock, with all workers playing. None if no trial game ended in time."""


def _trial_tables(tournament: Tournament, field: Field) -> list[Table]:
    """Each bot beside the next ones in the list."""
    tables = []
    for game in tournament.setups:
        bots = [bot for bot in field if game in field[bot]]
        starts = range(len(bots)) if len(bots) >= tournament.plan.players else ()
        tables += [
            Table(game, tuple(sorted((bots * 2)[start : start + tournament.plan.players]))) for start in starts
        ]
    return list(dict.fromkeys(tables))


def forecast(tournament: Tournament, results: Path, pool: Pool, say: Say, local: bool) -> Forecast:
    conditions = admission.conditions_for(tournament, results, pool, say)
    if not tournament.awaits_entrants:
        return _forecast(tournament, conditions, pool, say, local)
    with rehearsal.taken_in(Examiner(tournament, conditions, pool, 0, say)) as (_, taken):
        for receipt in taken.receipts.values():
            if receipt.reason:
                say(f"{receipt.bot} is left out of this forecast. {receipt.reason.splitlines()[0]}")
        bots = [entries.renamed(entered.entrant, name) for name, entered in sorted(taken.entered.items())]
        return _forecast(
            tournament_file.seated(tournament, bots[: seeding.top_of(tournament.seeding)], ()),
            conditions,
            pool,
            say,
            local,
        )


def _forecast(tournament: Tournament, conditions: SandboxConfig, pool: Pool, say: Say, local: bool) -> Forecast:
    loaded = admission.load_all(tournament.playing, tournament, conditions, pool, say)
    field = admission.field_of(tournament, {bot: result.games for bot, result in loaded.items()}, say)
    dispatcher, tables = Dispatcher(tournament, 0, conditions, pool), _trial_tables(tournament, field)
    for table in tables:
        pool.submit(table, dispatcher.unit(0, table, range(1, TRIAL_DEALS + 1)))
    trial: dict[Table, UnitResult] = {}
    deadline = time.monotonic() + TRIAL_SECONDS
    while len(trial) < len(tables) and time.monotonic() < deadline:
        trial.update(pool.collect(0.25))
    games = tournament.format.planned_games(tournament.plan, Results(tournament.plan, field))
    if not trial:
        return Forecast(tournament, games, None)

    one_table = Stage(1, tuple(tables[:1]), range(tournament.plan.deals), tournament.plan.block_size)
    block = fmean(len(block.deals) for block in one_table.blocks())
    costs: dict[tuple[str, str], list[float]] = {}
    for table, result in trial.items():
        for bot, report in result.reports.items():
            cost = (report.seconds + report.total_waited) / TRIAL_DEALS
            cost += (report.start_seconds + FORK_SECONDS) / block
            cost += report.decisions * REFEREE_SECONDS / TRIAL_DEALS
            costs.setdefault((table.game, bot), []).append(cost)
    slowest = [max(map(fmean, costs.values()))]  # For a bot whose trial did not end.
    first = schedule.next_stage(tournament, Results(tournament.plan, field))
    typical = first.tables if isinstance(first, Stage) and first.games == games else tables
    seats = Counter((table.game, bot) for table in typical for bot in table.bots)
    a_seat = fmean([fmean(costs.get(seat, slowest)) for seat in seats], list(seats.values()))
    workers = min(pool.size, len(cores())) if local else pool.size
    return Forecast(tournament, games, a_seat * tournament.plan.players / workers)
