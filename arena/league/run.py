"""Runs a league to its end, from wherever it stands."""

from dataclasses import replace
from pathlib import Path

import arena
from arena import advice
from arena.config.tournament_file import Tournament
from arena.errors import ArenaError, MachineError
from arena.league import admission, bot_inputs, nights, playing, resuming
from arena.league.dispatcher import Dispatcher
from arena.league.in_stages import planned_games
from arena.league.intake import once, unplayed
from arena.league.intake.examining import Examiner
from arena.league.intake.processor import IntakeResult
from arena.league.playing import RunResult
from arena.league.progress import Observer as Observer
from arena.league.progress import RunProgress
from arena.referee.sandbox_config import SandboxConfig
from arena.reports.leaderboard import leaderboard
from arena.reports.news import news
from arena.standings.bench import anyone_could_play
from arena.standings.results import RunningResults
from arena.store import folders
from arena.store.reader import StoredEntrant
from arena.store.writer import StoreWriter, writing
from arena.wording import count
from arena.workers.pool import Pool


def run_league(tournament: Tournament, results: Path, pool: Pool, observer: Observer) -> RunResult:
    folder = results / tournament.name
    conditions = admission.conditions_for(tournament, results, pool, observer.say)
    with folders.locked(folder):
        run = nights.run_night if tournament.format.is_season else _run
        return run(tournament, folder, conditions, pool, observer)


def raise_if_nothing_was_played(tournament: Tournament, ran: RunResult) -> None:
    board = ran.board
    if ran.lacks_a_table:
        raise_if_the_machine_failed(ran)
        raise ArenaError(
            f"Night {board.night} had no game: too few entrants play one of the league's games, for a table "
            f"of {tournament.plan.players}. Add submissions, or list house bots under `bots`."
        )
    if not board.progress.played and tournament.format.hours(tournament.plan):
        raise ArenaError("No game ended in the time allowed. Raise hours, and run again.")
    if not ran.anyone_could_play and board.misconduct:
        show = advice.command("show", board.folder.parent, board.misconduct[0].bot, tournament.name)
        raise ArenaError(f"No bot could play: all forfeited. To see why:\n  {show}")


def raise_if_the_machine_failed(ran: RunResult) -> None:
    if postponed := ran.news.postponed:
        causes = dict.fromkeys(receipt.reason for receipt in postponed)
        names = ", ".join(receipt.bot for receipt in postponed)
        raise MachineError(
            "\n".join(f"This machine failed: {cause}" for cause in causes)
            + f"\nNight {ran.board.night} of {ran.board.name} played {count(ran.board.progress.played, 'game')}, "
            f"without the latest submissions of: {names}. "
            "They are not rejected, and the next night tries them again."
        )


def _run(
    tournament: Tournament, folder: Path, conditions: SandboxConfig, pool: Pool, observer: Observer
) -> RunResult:
    seed, taken = resuming.seed_for(tournament, folder), IntakeResult()
    if tournament.submissions:
        examiner = Examiner(tournament, conditions, pool, seed, observer.say)
        tournament, taken = once.take_in(tournament, folder, examiner, conditions.intake(observer.say))
    if not tournament.is_match:
        reader = bot_inputs.InputReader(conditions.secrets)
        tournament = replace(tournament, inputs={bot.name: reader.read(bot) for bot in tournament.playing})
    past = resuming.recall(tournament, folder, seed)
    in_doubt = [entrant for entrant in tournament.playing if past.is_in_doubt(entrant.name)]
    loaded = admission.load_all(in_doubt, tournament, conditions, pool, observer.say)
    review = resuming.review(tournament, past, loaded, conditions)
    newcomers = [
        StoredEntrant(bot.name, loaded[bot.name].games if bot.name in loaded else [], bot.identity())
        for bot in tournament.bots
        if bot.name not in past.games
    ]
    games = past.games | {stored.name: stored.games for stored in [*review.entrants, *newcomers]}
    field = admission.field_of(tournament, games, observer.say)
    settings = tournament.settings(seed)
    with writing(folder, settings) as store:
        with store.transaction():
            for entrant in [*newcomers, *(back for back in review.entrants if not past.games[back.name])]:
                store.set_entrant(entrant)
            store.set_settings(settings)
            if tournament.submissions:
                store.add_submissions(taken.new, list(taken.receipts.values()))
            _note_the_terms(tournament, store, past)
            so_far = RunningResults(store, field, review.mended)
            store.set_metadata(planned=planned_games(tournament, so_far, store))
        playing.write_tournament(tournament, seed, folder)
        earlier_blocks = store.last_block()
        dispatcher = Dispatcher(tournament, seed, conditions, pool)
        ending = _play(
            tournament,
            so_far,
            review,
            dispatcher,
            RunProgress(tournament, store, observer, conditions.secrets),
            pool,
        )
        store.set_metadata(finished=True, ending=ending)
        league = store.outcomes()
        could_play = anyone_could_play(league, store.outcomes(earlier_blocks) or league)
        ran = RunResult(leaderboard(store), could_play, news(store, tournament.disqualified))
    playing.write_standings(ran.board)
    return ran


def _note_the_terms(tournament: Tournament, store: StoreWriter, past: resuming.Past) -> None:
    store.set_metadata(arena=arena.__version__, disqualified=tournament.disqualified)
    bot_inputs.remember(store, tournament.inputs, store.names())
    unplayed.remember_inbox(store, tournament.submissions)
    if tournament.seeding:
        store.set_metadata(seeding=tournament.seeding)


def _play(
    tournament: Tournament,
    so_far: RunningResults,
    review: resuming.Review,
    dispatcher: Dispatcher,
    ledger: RunProgress,
    pool: Pool,
) -> str:
    """Gives the reason for stopping, where there is more than one possible."""
    player = playing.player_for(tournament, so_far, dispatcher, ledger, pool)
    if player.has_work() and ledger.seconds_left() != 0:
        _begin(review, so_far, ledger)
        dispatcher.recall(ledger.store)
    elif review.mended:
        way = tournament.format.way_to_more_games
        more = f"{way} to give it more games, or add" if way else "Add"
        ledger.observer.say(
            f"Things have changed for {', '.join(review.mended)}, but no game is left to play, and stored "
            f"forfeits stand. {more} --fresh to play the league again."
        )
    ending = player.play()
    if ledger.seconds_left() == 0:
        ledger.save_the_time()
    return ending


def _begin(review: resuming.Review, so_far: RunningResults, ledger: RunProgress) -> None:
    """The pardon is stored, so that a resume counts faults from the same game."""
    store = ledger.store
    with store.transaction():
        circumstances = {bot: [own.grants, own.loads] for bot, own in review.circumstances.items()}
        store.set_metadata(finished=False, circumstances=circumstances, fresh_starts=so_far.fresh_starts)
        for entrant in review.entrants:
            store.set_entrant(entrant)
        if review.pardoned:
            store.set_metadata(pardon=store.last_block())
    if review.pardoned:
        ledger.observer.say(f"Off the bench, for a new chance: {', '.join(review.pardoned)}.")
