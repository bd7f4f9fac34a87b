"""Writes the results file of a feedback folder, which has only one entrant's games.

The file is built from what that entrant may see. It is never cut down from the league's file, so no private data
can be left behind in it.
"""

import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from arena.store import folders, schema
from arena.store.reader import Store, StoredBlock
from arena.store.records import GameRecord, block_game_ids
from arena.store.state import FeedbackData
from arena.store.submissions import SubmissionState, SubmissionStatus, Version
from arena.store.writer import StoreWriter, writing


def latest_blocks(store: Store, games: int) -> dict[str, list[StoredBlock]]:
    """Return, for each bot, enough of its latest blocks to hold that many games. The oldest block is first."""
    bots = [entrant.bot for entrant in store.entrants.values()]
    blocks, counts = defaultdict(list), Counter[str]()
    for block in store.blocks_latest_first():
        for bot in (bots[number] for number in block.entrants):
            if counts[bot] < games:
                blocks[bot].append(block)
                counts[bot] += block.games
    return {bot: latest_first[::-1] for bot, latest_first in blocks.items()}


class FeedbackStores:
    """Writes the file of each entrant. What they all share is written once, to a template that each one copies."""

    def __init__(self, league: Store, work: Path, latest_board: dict[str, Any]) -> None:
        """The template is kept in the folder `work`."""
        self._league, self._template, self._nights = league, work / folders.DATABASE, league.nights()
        self._settings = msgspec.structs.replace(league.settings, seed=0)
        self._statuses, self._entries = league.state.submissions, league.state.entries
        self.versions: dict[str, list[Version]] = defaultdict(list)
        for version in league.versions():
            self.versions[version.bot].append(version)
        self._roster_names = {row.name for row in league.state.roster}
        with writing(work, self._settings) as store, store.transaction():
            for entrant in league.entrants.values():
                store.set_entrant(entrant._replace(identity={}))
            store.set_board(league.latest_night.number, latest_board)
            store.state.arena_version = league.state.arena_version
            store.state.is_finished = True

    def write(
        self,
        folder: Path,
        feedback: FeedbackData,
        blocks: Sequence[StoredBlock],
        earlier_boards: Mapping[int, dict[str, Any]],
        seed_of: Callable[[GameRecord, int], int],
    ) -> None:
        """Write one entrant's file into `folder`.

        `earlier_boards` are by night. `seed_of` returns the seed that the bot in a seat was sent.
        """
        league, own_keys, seeds = self._league, self._league.keys_of(feedback.bot), {}
        shutil.copyfile(self._template, folder / folders.DATABASE)
        source = league.folder / folders.DATABASE  # The file that is written is new, so any damage is in this one.
        with writing(folder, self._settings) as store, store.transaction(), schema.reporting_damage(source):
            self._add_own_entrant(store, feedback.bot, own_keys)
            for block in blocks:
                ids = block_game_ids(block.first_game, block.stride, block.games, self._settings.players)
                records = [league.game(number).as_seen_by(own_keys) for number in ids]
                store.add_games(records, block.stage, block.stride, block.luck)
                for record in records:
                    seat = next(seat for seat, key in enumerate(record.seats) if key in own_keys)
                    seeds[str(record.id)] = seed_of(record, seat)
            for night in self._nights:
                earlier = [block.games for block in blocks if block.id <= night.start.block]
                store.set_night(night._replace(start=night.start._replace(block=len(earlier), played=sum(earlier))))
            for number, board in earlier_boards.items():
                store.set_board(number, board)
            store.state.feedback = feedback._replace(seeds=seeds)

    def _add_own_entrant(self, store: StoreWriter, bot: str, own_keys: list[str]) -> None:
        for key in own_keys:
            store.set_entrant(self._league.entrants[key])
        for (key, game), report in self._league.all_reports(own_keys).items():
            store.set_report(key, game, report)
        statuses = [
            _for_author(status) if status.bot == bot else SubmissionStatus(status.bot, status.version, status.state)
            for status in self._statuses
            if status.bot == bot or status.version
        ]
        if self._roster_names:  # An upload's name shows who sent it, and a whole team reads this file.
            statuses = [status._replace(source="") for status in statuses]
        if bot in self._roster_names and all(status.bot != bot for status in statuses):
            statuses.append(SubmissionStatus(bot, None, SubmissionState.MISSING))
        store.add_submissions(self.versions[bot], statuses)
        entry = self._entries.get(bot)
        if entry and entry.keys() <= {"name", "bot", "settings"}:  # Any other key could hold the organiser's paths.
            store.state.entries = {bot: entry}


def _for_author(status: SubmissionStatus) -> SubmissionStatus:
    """Hide the cause of a machine failure, since it may name the organiser's folders and servers."""
    if status.machine_failed:
        status = status._replace(reason="The organiser knows the cause. There is no need to submit it again.")
    return status._replace(rejected_hash="")
