"""Plays a league one stage after another, so that the same seed always gives the same games."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import takewhile

from arena.errors import ArenaError
from arena.formats.format import Format, Plan, Results
from arena.league.dispatcher import Dispatcher
from arena.league.progress import OUT_OF_TIME, TOO_FEW_BOTS, RunProgress
from arena.league.tournament import Lineup
from arena.plugins import bug_reports
from arena.store.stages import Block, Stage, StoredStage
from arena.store.writer import StoreWriter

MAX_EMPTY_ROUNDS = 500


class StageScheduler:
    def __init__(self, lineup: Lineup, results: Results, dispatcher: Dispatcher, progress: RunProgress) -> None:
        self._lineup, self._results, self._dispatcher, self._progress = lineup, results, dispatcher, progress
        self._unfinished = list(_unfinished_stages(progress.store, set(lineup.plan.bots)))
        self._first = None if self._unfinished else self._next_stage()

    def has_work(self) -> bool:
        return not isinstance(self._first, str)

    def play(self) -> str:
        """Return the reason for stopping. It is empty if the format has only one."""
        for stored, blocks in self._unfinished:
            if stop_reason := self._play_blocks(stored, blocks):
                return stop_reason
        stage = self._next_stage() if self._first is None else self._first
        while isinstance(stage, Stage):
            if self._progress.seconds_left() == 0:
                return OUT_OF_TIME
            if stop_reason := self._play_blocks(self._store_stage(stage), stage.blocks()):
                return stop_reason
            stage = self._next_stage()
        return stage

    def _next_stage(self) -> Stage | str:
        return next_stage(self._lineup.config.format, self._lineup.plan, self._results)

    def _store_stage(self, stage: Stage) -> StoredStage:
        progress = self._progress
        stored = progress.store.add_stage(stage)
        if progress.planned and progress.played + stage.games > progress.planned:  # As after a tied match.
            progress.planned = planned_games(self._lineup, self._results, progress.store)
            progress.store.state.planned = progress.planned
        return stored

    def _play_blocks(self, stored: StoredStage, blocks: Iterable[Block]) -> str:
        progress, tables = self._progress, stored.stage.tables
        # Blocks that have begun are finished. Dropping them would let a bot stall to escape its losses.
        in_time = takewhile(lambda _: progress.seconds_left() != 0, blocks)
        for done in self._dispatcher.play(stored.stage, in_time):
            if done:
                block, rotations = done
                write = partial(progress.write_block, stored, block, rotations)
                progress.record_block(tables[block.table].game, rotations, write)
                if block.table == len(tables) - 1 and progress.observer.should_stop():
                    return "it had its answer"
            progress.show(self._dispatcher.unstored_games)
        return OUT_OF_TIME if progress.seconds_left() == 0 else ""


def _unfinished_stages(store: StoreWriter, playing: set[str]) -> Iterator[tuple[StoredStage, list[Block]]]:
    """Yield the blocks that earlier runs left. A disqualified bot's blocks wait, in case the bot comes back."""
    for stored, blocks in store.unplayed():
        if playable := [block for block in blocks if playing.issuperset(stored.stage.tables[block.table].bots)]:
            yield stored, playable


def planned_games(lineup: Lineup, results: Results, store: StoreWriter) -> int | None:
    """Return the format's estimate, without the scheduled games of disqualified bots."""
    planned = lineup.config.format.planned_games(lineup.plan, results)
    if not planned or not lineup.disqualified_keys or lineup.config.format.is_open_ended:
        return planned
    return planned - sum(
        len(block.deals) * lineup.plan.players
        for stored, blocks in store.unplayed()
        for block in blocks
        if stored.stage.tables[block.table].has_any(lineup.disqualified_keys)
    )


def next_stage(league_format: Format, plan: Plan, results: Results) -> Stage | str:
    """Ask the format for the next stage, and check it. At the end, return the reason for stopping."""
    stage = TOO_FEW_BOTS if len(plan.bots) < plan.players else league_format.next_stage(plan, results)
    if stage is None or isinstance(stage, str):
        return stage or ""
    if problem := _stage_problem(stage, plan.players, results):
        raise ArenaError(f"the format {league_format.name} {problem}. {bug_reports.FIX_HINT}")
    return stage


def _stage_problem(stage: object, players: int, results: Results) -> str:
    if not isinstance(stage, Stage):
        return "gave no stage: next_stage must return plan.next_round(...), or None"
    for table in stage.tables:
        if len(table.bots) != players or len(set(table.bots)) != players:
            return f"seated {', '.join(table.bots)} at a table for {players} different bots"
    if not stage.tables and results.rounds > results.games_played + MAX_EMPTY_ROUNDS:
        return "gives round after round with no game in it"
    seated = [bot for meeting in stage.meetings for bot in meeting]
    if unknown := set(seated) - set(results.field):
        return f"seated {min(unknown)}, which is not an entrant"
    if len(set(seated)) < len(seated):
        return "gave a bot two meetings in one round"
    return ""
