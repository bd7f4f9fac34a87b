"""Estimates how many games a league has and, from a short trial, how long it will take."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from arena.config.planning import checked_plan
from arena.entrants.entrant import Entrant
from arena.errors import Say
from arena.formats.format import Field, Plan, Results
from arena.league import admission
from arena.league.intake.checks import LoadCheck
from arena.league.stage_scheduler import next_stage
from arena.league.tournament import RunContext, Tournament
from arena.sandbox.backend import current_backend
from arena.store.records import UnitResult
from arena.store.stages import Stage, Table
from arena.tools.rehearsal import rehearse_intake
from arena.workers.batch import Batch
from arena.workers.pool import Pool

TRIAL_SECONDS = 20
TRIAL_DEALS = 4
# What arena itself costs for each process and each decision. A trial is too short to measure these.
FORK_SECONDS, REFEREE_SECONDS = 0.005, 10e-6


class Forecast(NamedTuple):
    plan: Plan
    games: int | None
    """None if the format does not know."""
    seconds_per_game: float | None
    """Wall time, with all workers playing. None if no trial game ended in time."""


def forecast(tournament: Tournament, pool: Pool, say: Say, is_local: bool) -> Forecast:
    run = admission.trial_context(tournament, pool, say)
    workers = min(pool.size, current_backend().cpu_count()) if is_local else pool.size
    if not (run.config.submissions or tournament.intake.accepts_updates):
        return _forecast(run, tournament.listed, run.config.disqualified, workers)
    with rehearse_intake(LoadCheck(run)) as intake:
        for status in intake.statuses.values():
            if status.reason:
                say(f"{status.bot} is left out of this forecast. {status.reason.splitlines()[0]}")
        entrants = [ready.entrant.renamed(bot) for bot, ready in intake.accepted.items()]
        return _forecast(run, entrants[: run.config.top], (), workers)


def _forecast(run: RunContext, entrants: Sequence[Entrant], disqualified: Sequence[str], workers: int) -> Forecast:
    league_format = run.config.format
    plan = checked_plan(run.config, [entrant.name for entrant in entrants], disqualified)
    playing = {entrant.name: entrant for entrant in entrants if entrant.name in plan.bots}
    loaded = admission.load_entrants(list(playing.values()), run)
    supported = {bot: result.games for bot, result in loaded.items()}
    field = admission.checked_field(run, plan, supported, may_be_empty=bool(disqualified))
    games = league_format.planned_games(plan, Results(plan, field))
    tables = _trial_tables(plan, field)
    if not (trial := _play_trial(run, playing, tables)):
        return Forecast(plan, games, None)

    costs = _seconds_per_seat(trial, plan)
    slowest = max(costs.values())  # This stands for a bot whose trial did not end.
    first_stage = next_stage(league_format, plan, Results(plan, field))
    typical = first_stage.tables if isinstance(first_stage, Stage) and first_stage.games == games else tables
    seconds_per_seat = fmean(costs.get((table.game, bot), slowest) for table in typical for bot in table.bots)
    return Forecast(plan, games, seconds_per_seat * plan.players / workers)


def _trial_tables(plan: Plan, field: Field) -> list[Table]:
    """Seat each bot with the next ones in the list."""
    tables = []
    for game in plan.games:
        bots = [bot for bot in field if game in field[bot]]
        starts = range(len(bots)) if len(bots) >= plan.players else ()
        tables += [Table(game, tuple(sorted((bots * 2)[start : start + plan.players]))) for start in starts]
    return list(dict.fromkeys(tables))


def _play_trial(run: RunContext, entrants: Mapping[str, Entrant], tables: list[Table]) -> dict[Table, UnitResult]:
    for table in tables:
        seated = tuple(entrants[bot] for bot in table.bots)
        setup = run.config.rules.setups[table.game]
        batch = Batch(setup=setup, entrants=seated, sandbox=run.sandbox, seed=b"dry run", deals=TRIAL_DEALS)
        batch = replace(batch, measures_luck=table.game in run.config.rules.adjusted_games)
        run.pool.submit(table, batch.units()[0][0])
    results: dict[Table, UnitResult] = {}
    deadline = time.monotonic() + TRIAL_SECONDS
    while len(results) < len(tables) and time.monotonic() < deadline:
        results.update(run.pool.collect(0.25))
    return results


def _seconds_per_seat(trial: Mapping[Table, UnitResult], plan: Plan) -> dict[tuple[str, str], float]:
    """Return, by game and bot, the time for one seat of one game. This includes its share of starting a process."""
    one_table = Stage(1, (next(iter(trial)),), range(plan.deals), plan.block_size)
    deals_per_process = fmean(len(block.deals) for block in one_table.blocks())
    costs = defaultdict(list)
    for table, result in trial.items():
        for bot, report in result.reports.items():
            playing = report.seconds + report.total_waited + report.decisions * REFEREE_SECONDS
            playing += result.luck_seconds / plan.players
            starting = report.start_seconds + FORK_SECONDS
            costs[table.game, bot].append(playing / TRIAL_DEALS + starting / deals_per_process)
    return {seat: fmean(seconds) for seat, seconds in costs.items()}
