"""Runs a league to its end, from wherever it stands."""

import time
from pathlib import Path
from typing import NamedTuple

import tomli_w

import arena
from arena.league import admission, ratings, resuming, schedule
from arena.league.bench import anyone_could_play
from arena.league.code_watch import CodeWatch
from arena.league.dispatcher import Dispatcher
from arena.league.file import Tournament
from arena.league.reports.leaderboard import Leaderboard, leaderboard
from arena.league.results import RunningResults
from arena.store import folders
from arena.store.reader import StoredEntrant
from arena.store.records import UnitResult
from arena.store.stages import Stage
from arena.store.writer import Writer, writing
from arena.workers.pool import Pool

OUT_OF_TIME = "its time is up"
RATE_EVERY_SECONDS = 2.0
LONGEST_PAUSE = 60.0  # A longer gap between two looks at the clock was a suspension.


class Observer:
    """Follows a run. This one does nothing."""

    def say(self, message: str) -> None:
        pass

    def progress(self, played: int, planned: int | None, seconds_left: float | None) -> None:
        pass

    def stored(self, game: str, rotations: list[UnitResult]) -> None:
        pass

    def has_seen_enough(self) -> bool:
        """Asked whenever every table has played equally many deals."""
        return False


class Ran(NamedTuple):
    board: Leaderboard
    anyone_could_play: bool
    """In this run's games or, if it had none to play, in the league's."""


def run_league(tournament: Tournament, results: Path, pool: Pool, observer: Observer) -> Ran:
    folder = results / tournament.name
    conditions = admission.conditions_for(tournament, results, pool, observer.say)
    with folders.locked(folder):
        past = resuming.recall(tournament, folder)
        in_doubt = [entrant for entrant in tournament.bots if past.is_in_doubt(entrant.name)]
        loaded = admission.load_all(in_doubt, tournament, conditions, pool, observer.say)
        review = resuming.review(tournament, past, loaded, conditions)
        newcomers = [
            StoredEntrant(entrant.name, loaded[entrant.name].games, entrant.identity())
            for entrant in in_doubt
            if entrant.name not in past.games
        ]
        games = past.games | {stored.name: stored.games for stored in [*review.entrants, *newcomers]}
        field = admission.field_of(tournament, games, observer.say)
        settings = tournament.settings(past.seed)
        with writing(folder, settings) as store:
            with store.transaction():
                for newcomer in newcomers:
                    store.set_entrant(newcomer)
                store.set_settings(settings)
                so_far = RunningResults(store, field, review.mended)
                planned = tournament.format.planned_games(tournament.plan, so_far)
                store.set_metadata(planned=planned, arena=arena.__version__)
            _write_tournament(tournament, past.seed, folder)
            earlier_blocks = store.last_block()
            dispatcher = Dispatcher(tournament, past.seed, conditions, pool)
            ending = _Run(tournament, store, dispatcher, observer, planned).play(so_far, review)
            store.set_metadata(finished=True, ending=ending)
            board = leaderboard(store)
            league = store.outcomes()
            could_play = anyone_could_play(league, store.outcomes(earlier_blocks) or league)
        standings = {"name": board.name, "games": board.progress.played, "standings": board.rows}
        folders.write_whole(folder / "standings.toml", tomli_w.dumps(standings))
    return Ran(board, could_play)


def _write_tournament(tournament: Tournament, seed: int, folder: Path) -> None:
    bots = {bot.name: f"{bot.version} code {bot.fingerprint}".strip() for bot in tournament.bots}
    document = {**tournament.written(seed, folder), "versions": {"arena": arena.__version__, "bots": bots}}
    folders.write_whole(folder / "tournament.toml", tomli_w.dumps(document))


class _Run:
    def __init__(
        self, tournament: Tournament, store: Writer, dispatcher: Dispatcher, observer: Observer, planned: int | None
    ) -> None:
        self._store, self._dispatcher, self._observer, self._planned = store, dispatcher, observer, planned
        self._tournament = tournament
        hours = tournament.format.hours(tournament.plan)
        self._budget = hours * 3600 if hours else None
        self._code = CodeWatch(tournament.bots)
        self._played = store.played()
        self._seconds: float = store.metadata("seconds", 0.0)
        self._looked = self._rated = time.monotonic()

    def play(self, so_far: RunningResults, review: resuming.Review) -> str:
        """Gives the reason for stopping, where there is more than one possible."""
        store = self._store
        self._observer.progress(self._played, self._planned, self._seconds_left())
        unfinished = store.stages(only_last=True)[0] if store.played() < store.scheduled() else None
        stage = unfinished or schedule.next_stage(self._tournament, so_far)
        if isinstance(stage, Stage) and self._seconds_left() != 0:
            self._begin(review, so_far)
        elif review.mended:
            way = self._tournament.format.way_to_more_games
            more = f"{way} to give it more games, or add" if way else "Add"
            self._observer.say(
                f"Things have changed for {', '.join(review.mended)}, but no game is left to play, and stored "
                f"forfeits stand. {more} --fresh to play the league again."
            )
        while isinstance(stage, Stage):
            if self._seconds_left() == 0:
                return OUT_OF_TIME
            if stage is not unfinished:
                store.add_stage(stage)
            if ending := self._play_stage(stage):
                return ending
            stage = schedule.next_stage(self._tournament, so_far)
        ratings.save(store)
        return stage

    def _begin(self, review: resuming.Review, so_far: RunningResults) -> None:
        """The pardon is stored, so that a resume counts faults from the same game."""
        with self._store.transaction():
            self._store.set_metadata(
                finished=False, circumstances=review.circumstances, fresh_starts=so_far.fresh_starts
            )
            for entrant in review.entrants:
                self._store.set_entrant(entrant)
            if review.pardoned:
                self._store.set_metadata(pardon=self._store.last_block())
        if review.pardoned:
            self._observer.say(f"Off the bench, for a new chance: {', '.join(review.pardoned)}.")
        for remark in review.remarks:
            self._observer.say(remark)
        self._dispatcher.recall(self._store)

    def _seconds_left(self) -> float | None:
        now = time.monotonic()
        self._seconds += min(now - self._looked, LONGEST_PAUSE)
        self._looked = now
        return None if self._budget is None else max(self._budget - self._seconds, 0)

    def _play_stage(self, stage: Stage) -> str:
        for done in self._dispatcher.play(stage, self._store.blocks_done()):
            left = self._seconds_left()
            if done:
                block, rotations = done
                self._code.check()
                self._store.add_block(stage, block, rotations, self._seconds)
                self._played += len(block.deals) * len(rotations)
                self._observer.stored(stage.tables[block.table].game, rotations)
                if block.table == len(stage.tables) - 1:
                    if self._looked > self._rated + RATE_EVERY_SECONDS:
                        ratings.save(self._store)
                        self._rated = self._looked
                    if self._observer.has_seen_enough():
                        return "it had its answer"
            self._observer.progress(self._played + self._dispatcher.unstored, self._planned, left)
            if left == 0:
                self._store.set_metadata(seconds=self._seconds)
                return OUT_OF_TIME
        return ""
