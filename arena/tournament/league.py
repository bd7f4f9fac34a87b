"""Runs a league to its end, from wherever it stands."""

import secrets
import time
from pathlib import Path

import tomli_w

import arena
from arena.errors import InputError
from arena.results import folders
from arena.results.leaderboard import Leaderboard, conduct_of, leaderboard
from arena.results.records import UnitResult
from arena.results.stages import Stage
from arena.results.store import Entrant, reading
from arena.results.writer import Writer, writing
from arena.runner.pool import Pool
from arena.tournament import admission, changes, schedule
from arena.tournament.dealer import Dealer
from arena.tournament.file import Tournament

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


def run_league(tournament: Tournament, results: Path, pool: Pool, observer: Observer) -> Leaderboard:
    folder = results / tournament.name
    conditions = admission.conditions_for(tournament, results, observer.say)
    with folders.locked(folder):
        seed, claims = _stored_so_far(tournament, folder)
        newcomers = [program for program in tournament.bots if program.name not in claims]
        claims |= admission.ask_games(newcomers, conditions, pool, observer.say)
        field = admission.field_of(tournament, claims, observer.say)
        terms = changes.terms(tournament, seed)
        with writing(folder, terms) as store:
            planned = schedule.planned_games(tournament, field, store.stages())
            with store.transaction():
                for program in newcomers:
                    store.set_entrant(Entrant(program.name, claims[program.name], changes.identity(program)))
                store.set_facts(terms=terms, planned=planned, arena=arena.__version__, finished=False)
            _write_tournament(tournament, seed, folder)
            dealer = Dealer(tournament, seed, conditions, pool, conduct_of(store.outcomes()))
            ending = _Run(tournament, store, dealer, observer, planned).play(
                schedule.Schedule(tournament, field, store)
            )
            store.set_facts(finished=True, ending=ending)
            board = leaderboard(store)
        standings = {"name": board.name, "games": board.progress.played, "standings": board.rows}
        folders.write_whole(folder / "standings.toml", tomli_w.dumps(standings))
    return board


def _stored_so_far(tournament: Tournament, folder: Path) -> tuple[int, dict[str, list[str]]]:
    """The league's seed, and the games of each entrant that it knows."""
    if not (folder / folders.DATABASE).exists():
        if (folder / "tournament.toml").exists() and not folder.samefile((tournament.source or Path()).parent):
            raise InputError(f"{folder / folders.DATABASE} is missing. Restore it, or add --fresh to start again.")
        return secrets.randbits(63) if tournament.seed is None else tournament.seed, {}
    with reading(folder) as store:
        store.verify()
        if found := list(changes.find(tournament, store)):
            more = f"; and {len(found) - 5} more" if len(found) > 5 else ""
            raise InputError(
                f"{tournament.source or tournament.name}: this no longer matches the league in {folder}: "
                f"{'; '.join(found[:5])}{more}. Unlike results are never mixed. Undo that, or add --fresh to "
                "start again (the old league is kept under another name), or add --name to start a second one."
            )
        return store.terms["seed"], {entrant.name: entrant.games for entrant in store.entrants()}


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
        self._code = changes.CodeWatch(tournament.bots)
        self._played = store.played()
        self._seconds: float = store.fact("seconds", 0.0)
        self._looked = self._rated = time.monotonic()

    def play(self, plan: schedule.Schedule) -> str:
        """Gives the reason for stopping, where there is more than one possible."""
        store = self._store
        self._observer.progress(self._played, self._planned, self._seconds_left())
        unfinished = store.stages(only_last=True)[0] if store.played() < store.scheduled() else None
        while stage := unfinished or plan.next_stage():
            if self._seconds_left() == 0:
                return schedule.OUT_OF_TIME
            if not unfinished:
                store.add_stage(stage)
            if ending := self._play_stage(stage):
                return ending
            unfinished = None
        store.save_ratings()
        return plan.ending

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
