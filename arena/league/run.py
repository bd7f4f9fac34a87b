"""Plays one night of a league, from wherever it stands. A league that is not a season has only one night.

The lineup is stored in one transaction before the first game, and the end of the night in another. A run can
therefore be killed at any moment and resumed.
"""

import secrets
from datetime import datetime
from typing import NamedTuple

import arena
from arena import paths
from arena.analysis.analyzer import GameAnalyzer
from arena.analysis.stored_luck import fill_in_luck
from arena.config.entries import to_entry
from arena.league import admission
from arena.league.dispatcher import Dispatcher
from arena.league.intake.roster_matching import match_uploads
from arena.league.output_files import write_resolved_file, write_standings_file
from arena.league.progress import RunObserver, RunProgress
from arena.league.stage_scheduler import StageScheduler, planned_games
from arena.league.stored import StoredLeague
from arena.league.timed_scheduler import TimedScheduler
from arena.league.tournament import Lineup, RunContext, SecondChances, Tournament, league_settings, seeding_keys
from arena.standings.bench import anyone_could_play
from arena.standings.leaderboard import Leaderboard
from arena.standings.results import RunningResults
from arena.store import folders
from arena.store.reader import reading
from arena.store.state import Night
from arena.store.submissions import UnmatchedUpload
from arena.store.writer import StoreWriter, writing
from arena.wording import count
from arena.workers.pool import Pool


class RunResult(NamedTuple):
    board: Leaderboard
    lineup: Lineup
    anyone_could_play: bool
    """False if all the bots forfeited."""


def run_league(tournament: Tournament, pool: Pool, observer: RunObserver) -> RunResult:
    sandbox = admission.sandbox_for(tournament, pool, observer.say)
    with folders.locked(tournament.folder):
        run = RunContext(tournament, sandbox, pool, _league_seed(tournament), observer.say)
        lineup = tournament.intake.admit(run)
        settings = league_settings(run.config, lineup.plan, run.seed)
        with writing(tournament.folder, settings) as store:
            league = StoredLeague(store)
            _measure_earlier_luck(run, store)
            with store.transaction():
                store.state.settings = settings
                store.state.unmatched = _unmatched_uploads(tournament)
                night = _store_lineup(store, lineup)
                results = league.ratings.begin_night(store, lineup.field, lineup.second_chances.repaired)
                store.state.planned = planned_games(lineup, results, store)
            write_resolved_file(lineup, run.seed, tournament.folder)

            earlier_blocks = store.last_block()
            dispatcher = Dispatcher(run, lineup, league.night_seed(night.number))
            progress = RunProgress(lineup, store, observer, sandbox.secrets)
            stop_reason = _play(lineup, results, dispatcher, progress) if lineup.has_a_table else ""

            with store.transaction():
                store.state.is_finished, store.state.stop_reason = True, stop_reason
                board = league.leaderboard_of(night)
                league.ratings.end_night(store, board)
            tonight = store.outcomes(night.start.block)
            could_play = anyone_could_play(tonight, store.outcomes(earlier_blocks) or tonight)
        write_standings_file(board)
    return RunResult(board, lineup, could_play)


def _league_seed(tournament: Tournament) -> int:
    if tournament.is_stored():
        with reading(tournament.folder) as store:
            return store.settings.seed
    return secrets.randbits(63) if tournament.config.seed is None else tournament.config.seed


def _unmatched_uploads(tournament: Tournament) -> list[UnmatchedUpload]:
    config = tournament.config
    return (
        match_uploads(config.submissions, tournament.secrets, config.roster)[1]
        if config.submissions and config.roster
        else []
    )


def _measure_earlier_luck(run: RunContext, store: StoreWriter) -> None:
    """Measure the games that were stored while the league was rated by results, or had no evaluation."""
    if blocks := [block for game in run.config.rules.adjusted_games for block in store.unmeasured_blocks(game)]:
        run.say(f"Measuring the luck of {count(sum(block.games for block in blocks), 'earlier game')}.")
        fill_in_luck(GameAnalyzer(store, run.pool), blocks)


def _store_lineup(store: StoreWriter, lineup: Lineup) -> Night:
    state, config = store.state, lineup.config
    for entrant in lineup.to_store:
        store.set_entrant(entrant)
    store.add_submissions(lineup.new_versions, lineup.statuses)
    latest_keys = set({entrant.bot: key for key, entrant in store.entrants.items()}.values())
    kept_inputs = {key: fingerprints for key, fingerprints in state.inputs.items() if key in latest_keys}
    state.inputs = kept_inputs | {key: inputs.fingerprints for key, inputs in lineup.inputs.items()}
    state.entries = {entrant.name: to_entry(entrant, store.folder) for entrant in lineup.entered}
    state.arena_version = arena.__version__
    state.seeding = seeding_keys(config) or state.seeding
    state.baselines, state.roster = config.baselines, list(config.roster)
    state.limit_changes = list(lineup.limit_changes)
    if config.submissions:
        state.inbox = paths.relative_path(config.submissions.resolve(), store.folder.resolve())

    if not (night := store.night(lineup.night)):
        night = Night(lineup.night, f"{datetime.now():%Y-%m-%d %H:%M}", store.next_night_start(), [], [])
        # Each night has its own time budget, and its own count of faults.
        state.is_finished, state.stop_reason, state.seconds, state.seconds_by_bot = False, "", 0, {}
        state.pardon_block = night.start.block
    playing = [key for key in store.entrants if key in lineup.field]
    store.set_night(night := night._replace(playing=playing, disqualified=list(lineup.disqualified_keys)))
    return night


def _play(lineup: Lineup, results: RunningResults, dispatcher: Dispatcher, progress: RunProgress) -> str:
    """Play until the format or the time budget ends the night. Return the reason for stopping, if there is one."""
    league_format, repaired = lineup.config.format, lineup.second_chances.repaired
    progress.show()
    kind = TimedScheduler if league_format.plays_against_the_clock(lineup.plan) else StageScheduler
    scheduler = kind(lineup, results, dispatcher, progress)
    if scheduler.has_work() and progress.seconds_left() != 0:
        _give_second_chances(lineup.second_chances, results, progress)
        dispatcher.restore_bench(progress.store)
    elif repaired:
        how = league_format.way_to_more_games
        advice = f"{how} to give it more games, or add" if how else "Add"
        progress.observer.say(
            f"Things have changed for {', '.join(repaired)}, but no game is left to play, and stored "
            f"forfeits stand. {advice} --fresh to play the league again."
        )
    stop_reason = scheduler.play()
    if progress.seconds_left() == 0:
        progress.save_time_used()
    return stop_reason


def _give_second_chances(chances: SecondChances, results: RunningResults, progress: RunProgress) -> None:
    """The pardon is stored, so that a resumed run counts faults from the same game."""
    store = progress.store
    with store.transaction():
        store.state.is_finished = False
        store.state.circumstances, store.state.repaired_at = chances.circumstances, results.repaired_at
        for entrant in chances.reloaded:
            store.set_entrant(entrant)
        if chances.pardoned:
            store.state.pardon_block = store.last_block()
    if chances.pardoned:
        progress.observer.say(f"Off the bench, for a new chance: {', '.join(chances.pardoned)}.")
