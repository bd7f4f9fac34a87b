"""Runs a league to its end, from wherever it stands."""

import time
from pathlib import Path
from typing import NamedTuple

import tomli_w

import arena
from arena.league import admission, changes, resuming, schedule
from arena.league.bench import anyone_could_play
from arena.league.dispatcher import Dealer
from arena.league.file import Tournament
from arena.league.leaderboard import Leaderboard, leaderboard
from arena.store import folders
from arena.store.reader import Entrant
from arena.store.records import UnitResult
from arena.store.stages import Stage
from arena.store.writer import Writer, writing
from arena.workers.pool import Pool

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
        in_doubt = [program for program in tournament.bots if past.is_in_doubt(program.name)]
        claims = admission.ask_games(in_doubt, conditions, pool, observer.say)
        review = resuming.review(tournament, past, claims, conditions)
        newcomers = [program for program in in_doubt if program.name not in past.games]
        games = past.games | {entrant.name: entrant.games for entrant in review.entrants}
        games |= {program.name: claims[program.name].games for program in newcomers}
        field = admission.field_of(tournament, games, observer.say)
        terms = changes.terms(tournament, past.seed)
        with writing(folder, terms) as store:
            planned = schedule.planned_games(tournament, field, store.stages())
            with store.transaction():
                for program in newcomers:
                    store.set_entrant(Entrant(program.name, games[program.name], changes.identity(program)))
                store.set_facts(terms=terms, planned=planned, arena=arena.__version__)
            _write_tournament(tournament, past.seed, folder)
            earlier_blocks = store.last_block()
            run = _Run(tournament, store, Dealer(tournament, past.seed, conditions, pool), observer, planned)
            ending = run.play(schedule.Schedule(tournament, field, store, review.mended), review)
            store.set_facts(finished=True, ending=ending)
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
        self, tournament: Tournament, store: Writer, dealer: Dealer, observer: Observer, planned: int | None
    ) -> None:
        self._store, self._dealer, self._observer, self._planned = store, dealer, observer, planned
        self._budget = tournament.hours * 3600 if tournament.hours else None
        self._has_fixed_tables = tournament.format in ("round-robin", "gauntlet")
        self._code = changes.CodeWatch(tournament.bots)
        self._played = store.played()
        self._seconds: float = store.fact("seconds", 0.0)
        self._looked = self._rated = time.monotonic()

    def play(self, plan: schedule.Schedule, review: resuming.Review) -> str:
        """Gives the reason for stopping, where there is more than one possible."""
        store = self._store
        self._observer.progress(self._played, self._planned, self._seconds_left())
        unfinished = store.stages(only_last=True)[0] if store.played() < store.scheduled() else None
        stage = unfinished or plan.next_stage()
        if stage and self._seconds_left() != 0:
            self._begin(review, plan)
        elif review.mended:
            more = "Raise deals to give it more games, or add" if self._has_fixed_tables else "Add"
            self._observer.say(
                f"Things have changed for {', '.join(review.mended)}, but no game is left to play, and stored "
                f"forfeits stand. {more} --fresh to play the league again."
            )
        while stage:
            if self._seconds_left() == 0:
                return schedule.OUT_OF_TIME
            if stage is not unfinished:
                store.add_stage(stage)
            if ending := self._play_stage(stage):
                return ending
            stage = plan.next_stage()
        store.save_ratings()
        return plan.ending

    def _begin(self, review: resuming.Review, plan: schedule.Schedule) -> None:
        """The pardon is stored, so that a resume counts faults from the same game."""
        with self._store.transaction():
            self._store.set_facts(
                finished=False, circumstances=review.circumstances, fresh_starts=plan.fresh_starts
            )
            for entrant in review.entrants:
                self._store.set_entrant(entrant)
            if review.pardoned:
                self._store.set_facts(pardon=self._store.last_block())
        if review.pardoned:
            self._observer.say(f"Off the bench, for a new chance: {', '.join(review.pardoned)}.")
        for remark in review.remarks:
            self._observer.say(remark)
        self._dealer.recall(self._store)

    def _seconds_left(self) -> float | None:
        now = time.monotonic()
        self._seconds += min(now - self._looked, LONGEST_PAUSE)
        self._looked = now
        return None if self._budget is None else max(self._budget - self._seconds, 0)

    def _play_stage(self, stage: Stage) -> str:
        for done in self._dealer.play(stage, self._store.blocks_done()):
            left = self._seconds_left()
            if done:
                block, rotations = done
                self._code.check()
                self._store.add_block(stage, block, rotations, self._seconds)
                self._played += len(block.deals) * len(rotations)
                self._observer.stored(stage.tables[block.table].game, rotations)
                if block.table == len(stage.tables) - 1:
                    if self._looked > self._rated + RATE_EVERY_SECONDS:
                        self._store.save_ratings()
                        self._rated = self._looked
                    if self._observer.has_seen_enough():
                        return "it had its answer"
            self._observer.progress(self._played + self._dealer.unstored, self._planned, left)
            if left == 0:
                self._store.set_facts(seconds=self._seconds)
                return schedule.OUT_OF_TIME
        return ""
