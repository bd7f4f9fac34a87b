"""Writes the results file of a feedback folder, which has only one entrant's games.

The file is built from what that entrant may see. It is never cut down from the league's file, so no private data
can be left behind in it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from arena.store import folders, schema
from arena.store.reader import Store, StoredBlock
from arena.store.records import GameRecord, block_game_ids
from arena.store.state import FeedbackData
from arena.store.submissions import SubmissionStatus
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


def write_store(
    league: Store,
    folder: Path,
    feedback: FeedbackData,
    blocks: Sequence[StoredBlock],
    boards: Mapping[int, dict[str, Any]],
    seed_of: Callable[[GameRecord, int], int],
) -> None:
    """`boards` has the leaderboard of each night. `seed_of` returns the seed that the bot in a seat was sent."""
    own_keys, settings, seeds = league.keys_of(feedback.bot), league.settings, {}
    source = league.folder / folders.DATABASE  # The file that is written is new, so any damage is in this one.
    without_seed = msgspec.structs.replace(settings, seed=0)
    with writing(folder, without_seed) as store, store.transaction(), schema.reporting_damage(source):
        _copy_entrants(league, store, feedback.bot, own_keys)
        for block in blocks:
            ids = block_game_ids(block.first_game, block.stride, block.games, settings.players)
            records = [league.game(number).as_seen_by(own_keys) for number in ids]
            store.add_games(records, block.stage, block.stride)
            for record in records:
                seat = next(seat for seat, key in enumerate(record.seats) if key in own_keys)
                seeds[str(record.id)] = seed_of(record, seat)
        for night in league.nights():
            earlier = [block.games for block in blocks if block.id <= night.start.block]
            store.set_night(night._replace(start=night.start._replace(block=len(earlier), played=sum(earlier))))
            store.set_board(night.number, boards[night.number])
        store.state.arena_version = league.state.arena_version
        store.state.is_finished = True
        store.state.feedback = feedback._replace(seeds=seeds)


def _copy_entrants(league: Store, store: StoreWriter, bot: str, own_keys: list[str]) -> None:
    for entrant in league.entrants.values():
        store.set_entrant(entrant if entrant.bot == bot else entrant._replace(identity={}))
    for (key, game), report in league.all_reports(own_keys).items():
        store.set_report(key, game, report)
    statuses = [
        _for_author(status) if status.bot == bot else SubmissionStatus(status.bot, status.version, status.state)
        for status in league.state.submissions
        if status.bot == bot or status.version
    ]
    store.add_submissions([version for version in league.versions() if version.bot == bot], statuses)
    entry = league.state.entries.get(bot)
    if entry and entry.keys() <= {"name", "bot", "settings"}:  # Any other key could hold the organiser's paths.
        store.state.entries = {bot: entry}


def _for_author(status: SubmissionStatus) -> SubmissionStatus:
    """Hide the cause of a machine failure, since it may name the organiser's folders and servers."""
    if status.machine_failed:
        status = status._replace(reason="The organiser knows the cause. There is no need to submit it again.")
    return status._replace(rejected_hash="")
