"""Runs one night: carries on the last if it is unfinished, and otherwise takes in new versions and begins the next.

A night's versions are stored with its start, in one transaction, and its leaderboard with its end.
"""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

import arena
from arena.config import entries
from arena.config.tournament_file import Tournament
from arena.league import bot_inputs, playing, resuming, summaries, time_shares
from arena.league.dispatcher import Dispatcher
from arena.league.intake import nightly, unplayed
from arena.league.intake.examining import Checker
from arena.league.intake.processor import IntakeResult, Register
from arena.league.playing import RunResult
from arena.league.progress import Observer, RunProgress
from arena.referee import seeds
from arena.referee.sandbox_config import SandboxConfig
from arena.reports import night_table, serializers
from arena.reports.news import news
from arena.standings.bench import anyone_could_play
from arena.standings.results import NightResults
from arena.store import versions
from arena.store.nights import Night
from arena.store.reader import StoredEntrant, reading
from arena.store.writer import StoreWriter, writing
from arena.workers.pool import Pool


def run_night(
    tournament: Tournament, folder: Path, conditions: SandboxConfig, pool: Pool, observer: Observer
) -> RunResult:
    seed = resuming.seed_for(tournament, folder)
    register, number, is_new = _recall(tournament, folder)
    observer.say(f"Night {number} of {tournament.name} {'begins' if is_new else 'carries on'}.")
    checker = Checker(tournament, conditions, pool, seed, observer.say)
    intake = conditions.intake(observer.say)
    tournament, taken = nightly.take_in(tournament, folder, register, number, is_new, checker, intake)
    field = _field(tournament, taken)
    has_a_table = any(
        tournament.format.can_play(tournament.plan, [bot for bot in field if game in field[bot]])
        for game in tournament.setups
    )
    with writing(folder, tournament.settings(seed)) as store:
        with store.transaction():
            store.set_settings(tournament.settings(seed))
            night = _enter(tournament, taken, number, store)
            so_far = NightResults(store, field, summaries.bring_up_to_date(store, night))
            store.set_metadata(planned=tournament.format.planned_games(tournament.plan, so_far))
        by_name = tuple(entries.renamed(entered.entrant, name) for name, entered in sorted(taken.entered.items()))
        playing.write_tournament(replace(tournament, bots=by_name), seed, folder)

        dispatcher = Dispatcher(tournament, seeds.night_seed(seed, number), conditions, pool)
        dispatcher.recall(store)
        ledger = RunProgress(tournament, store, observer, conditions.secrets)
        ending = playing.player_for(tournament, so_far, dispatcher, ledger, pool).play() if has_a_table else ""
        with store.transaction():
            store.set_metadata(finished=True, ending=ending)
            board = night_table.table(store, night)
            store.set_board(number, serializers.dump_board(board))
        tonight = store.outcomes(night.start.block)
        ran = RunResult(
            board,
            anyone_could_play(tonight, tonight),
            news(store, tournament.disqualified),
            lacks_a_table=not has_a_table,
        )
    playing.write_standings(board)
    return ran


def _recall(tournament: Tournament, folder: Path) -> tuple[Register, int, bool]:
    """With the number of the night to play, and whether it has yet to begin."""
    if not resuming.is_stored(tournament, folder):
        return Register(), 1, True
    with reading(folder) as store:
        resuming.insist_on_the_same(tournament, store)
        last = store.night()
        is_new = last is None or store.metadata("finished", False)
        register = Register(store.versions(), store.receipts(), bot_inputs.recall(store))
        return register, (last.number if last else 0) + is_new, is_new


def _field(tournament: Tournament, taken: IntakeResult) -> dict[str, list[str]]:
    claims = {entered.version.key: entered.games for entered in taken.entered.values()}
    return {key: [game for game in tournament.setups if game in claims[key]] for key in tournament.plan.bots}


def _enter(tournament: Tournament, taken: IntakeResult, number: int, store: StoreWriter) -> Night:
    for _, (version, entrant, games) in sorted(taken.entered.items()):
        store.set_entrant(StoredEntrant(version.key, games, entrant.identity()))
    store.add_submissions(taken.new, list(taken.receipts.values()))
    latest = {version.bot: version.key for version in store.versions()}
    bot_inputs.remember(store, tournament.inputs, set(latest.values()))
    unplayed.remember_inbox(store, tournament.submissions)
    out = [key for key in store.names() if versions.split(key)[0] in tournament.disqualified]
    store.set_metadata(arena=arena.__version__, disqualified=out)
    if not (night := store.night(number)):
        night = Night(number, f"{datetime.now():%Y-%m-%d %H:%M}", store.next_start(), [], [])
        # Each night has its own time, and its own count of faults.
        store.set_metadata(finished=False, ending="", seconds=0, pardon=night.start.block)
        store.set_metadata(**{time_shares.METADATA: {}})
    store.set_night(night := night._replace(playing=list(tournament.plan.bots), disqualified=out))
    return night
