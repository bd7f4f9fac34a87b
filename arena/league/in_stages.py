"""Plays a league one stage after another, so that it repeats exactly."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import takewhile

from arena.config.tournament_file import Tournament
from arena.formats.format import Results
from arena.league import schedule
from arena.league.dispatcher import Dispatcher
from arena.league.progress import OUT_OF_TIME, RunProgress
from arena.store.stages import Block, Stage, StoredStage
from arena.store.writer import StoreWriter


class InStages:
    def __init__(
        self, tournament: Tournament, results: Results, dispatcher: Dispatcher, ledger: RunProgress
    ) -> None:
        self._tournament, self._results, self._dispatcher, self._ledger = tournament, results, dispatcher, ledger
        self._left_over = list(_left_over(ledger.store, set(tournament.plan.bots)))
        self._first = None if self._left_over else schedule.next_stage(tournament, results)

    def has_work(self) -> bool:
        return not isinstance(self._first, str)

    def play(self) -> str:
        """Gives the reason for stopping, where there is more than one possible."""
        for stored, blocks in self._left_over:
            if ending := self._play(stored, blocks):
                return ending
        stage = schedule.next_stage(self._tournament, self._results) if self._first is None else self._first
        while isinstance(stage, Stage):
            if self._ledger.seconds_left() == 0:
                return OUT_OF_TIME
            if ending := self._play(self._add(stage), stage.blocks()):
                return ending
            stage = schedule.next_stage(self._tournament, self._results)
        return stage

    def _add(self, stage: Stage) -> StoredStage:
        ledger = self._ledger
        stored = ledger.store.add_stage(stage)
        if ledger.planned and ledger.played + stage.games > ledger.planned:  # As after a tied match.
            ledger.planned = planned_games(self._tournament, self._results, ledger.store)
            ledger.store.set_metadata(planned=ledger.planned)
        return stored

    def _play(self, stored: StoredStage, blocks: Iterable[Block]) -> str:
        ledger, tables = self._ledger, stored.stage.tables
        # Blocks that have begun are finished. Dropping them would let a bot stall to escape its losses.
        in_time = takewhile(lambda _: ledger.seconds_left() != 0, blocks)
        for done in self._dispatcher.play(stored.stage, in_time):
            if done:
                block, rotations = done
                ledger.enter(tables[block.table].game, rotations, partial(ledger.store.add_block, stored, *done))
                if block.table == len(tables) - 1 and ledger.observer.has_seen_enough():
                    return "it had its answer"
            ledger.show_progress(self._dispatcher.unstored)
        return OUT_OF_TIME if ledger.seconds_left() == 0 else ""


def _left_over(store: StoreWriter, playing: set[str]) -> Iterator[tuple[StoredStage, list[Block]]]:
    """By earlier runs. A disqualified bot's blocks wait, in case that is undone."""
    for stored, blocks in store.unplayed():
        if playable := [block for block in blocks if playing.issuperset(stored.stage.tables[block.table].bots)]:
            yield stored, playable


def planned_games(tournament: Tournament, results: Results, store: StoreWriter) -> int | None:
    planned = tournament.format.planned_games(tournament.plan, results)
    if not planned or not tournament.disqualified or tournament.format.is_open_ended:
        return planned
    return planned - sum(
        len(block.deals) * tournament.plan.players
        for stored, blocks in store.unplayed()
        for block in blocks
        if stored.stage.tables[block.table].has_any(tournament.disqualified)
    )
