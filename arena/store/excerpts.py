"""A results file with one entrant's games, for its author.

It is built up from what they may see, and never cut down from the league's file, so nothing is left over in it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.store import folders, schema, serializers
from arena.store.nights import Excerpt
from arena.store.reader import Store, StoredBlock
from arena.store.records import GameRecord, game_id
from arena.store.versions import SubmissionStatus
from arena.store.writer import StoreWriter, writing


def latest_blocks(store: Store, owners: Mapping[str, str], games: int) -> dict[str, list[StoredBlock]]:
    """For each entrant, oldest first: as many as hold that many games. `owners` has each stored name's entrant."""
    entrants = [owners[name] for name in store.names()]
    blocks, counts = defaultdict(list), Counter[str]()
    for block in store.blocks_latest_first():
        for bot in (entrants[number] for number in block.entrants):
            if counts[bot] < games:
                blocks[bot].append(block)
                counts[bot] += block.games
    return {bot: own[::-1] for bot, own in blocks.items()}


def write(
    league: Store,
    folder: Path,
    excerpt: Excerpt,
    blocks: Sequence[StoredBlock],
    boards: Mapping[int, dict[str, Any]],
    seed_of: Callable[[GameRecord, int], int],
) -> None:
    """`boards` are by night, and `seed_of` gives the seed that the bot in a seat was sent."""
    own, settings, seeds = league.names_of(excerpt.bot), league.settings, {}
    source = league.folder / folders.DATABASE  # The file that is written is new, so any damage is in this one.
    with writing(folder, replace(settings, seed=0)) as store, store.transaction(), schema.reporting_damage(source):
        _copy_entrants(league, store, excerpt.bot, own)
        for block in blocks:
            numbers = (
                game_id(block.first_game, block.stride, index, settings.players) for index in range(block.games)
            )
            records = [league.game(number).as_seen_by(own) for number in numbers]
            store.add_games(records, block.stage, block.stride)
            for record in records:
                seat = next(seat for seat, name in enumerate(record.seats) if name in own)
                seeds[str(record.id)] = seed_of(record, seat)
        for night in league.nights():
            earlier = [block.games for block in blocks if block.id <= night.start.block]
            store.set_night(night._replace(start=night.start._replace(block=len(earlier), played=sum(earlier))))
            store.set_board(night.number, boards[night.number])
        store.set_metadata(arena=league.metadata("arena"), disqualified=league.disqualified, finished=True)
        store.set_metadata(excerpt=serializers.dump_excerpt(excerpt._replace(seeds=seeds)))


def _copy_entrants(league: Store, store: StoreWriter, bot: str, own: list[str]) -> None:
    for entrant in league.entrants():
        store.set_entrant(entrant if entrant.name in own else entrant._replace(identity={}))
    for (name, game), report in league.all_reports(own).items():
        store.set_report(name, game, report)
    receipts = [
        _for_its_author(receipt)
        if receipt.bot == bot
        else SubmissionStatus(receipt.bot, receipt.version, receipt.state)
        for receipt in league.receipts()
        if receipt.bot == bot or receipt.version
    ]
    store.add_submissions([version for version in league.versions() if version.bot == bot], receipts)


def _for_its_author(receipt: SubmissionStatus) -> SubmissionStatus:
    """A failure of the machine may name the organiser's folders and servers."""
    reason = (
        "The organiser has been told the cause. There is no need to submit it again."
        if receipt.machine_failed
        else receipt.reason
    )
    return receipt._replace(refused="", reason=reason)
