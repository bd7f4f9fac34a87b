"""Keeps each game's luck in its league's store, and measures it for the games that have none yet.

Stored luck is never measured again. Luck has a mean of 0 under any evaluation, so games that were measured by two
versions can be mixed without bias. Only the learnt blend of styles starts afresh with a new version.
"""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import islice

from arena.analysis.analyzer import GameAnalyzer
from arena.entrants.kinds.installed import plays_at_random
from arena.stats.blend import StyleBlend
from arena.store.outcomes import LUCK_TYPE
from arena.store.reader import BlockLuck, Store, StoredBlock
from arena.store.records import GameRecord, MeasuredLuck, block_game_ids
from arena.workers.units import measure_luck


def record_luck(
    store: Store, block: StoredBlock, games: Sequence[GameRecord], measured: Sequence[MeasuredLuck]
) -> None:
    """Blend the luck of a block's games and store it. Call this inside a transaction."""
    evaluation = measured[0].evaluation
    if any(luck.evaluation != evaluation for luck in measured):
        return  # The evaluation was upgraded between two rotations. The next run measures this block again.
    blend = StyleBlend(partial(store.style_mix, block.game, evaluation))
    blended = blend.blend(games, [luck.by_pair for luck in measured])
    mixes = {key: belief.packed() for key, belief in blend.beliefs.items()}
    store.add_luck(block, BlockLuck(evaluation, blended.astype(LUCK_TYPE).tobytes()), mixes)


def unmeasured_blocks(analyzer: GameAnalyzer) -> list[StoredBlock]:
    """Return the blocks that have no luck, although their game has an evaluation. The oldest is first."""
    store = analyzer.store
    return [
        block for game in filter(analyzer.has_evaluation, store.game_ids) for block in store.unmeasured_blocks(game)
    ]


def blocks_among(
    store: Store, blocks: Sequence[StoredBlock], keys: Collection[str], least: int
) -> list[StoredBlock]:
    """Return the blocks that seat at least that many of those entrants."""
    numbers = {number for number, key in enumerate(store.entrants) if key in keys}
    return [block for block in blocks if len(numbers.intersection(block.entrants)) >= least]


def fill_in_luck(analyzer: GameAnalyzer, blocks: Sequence[StoredBlock]) -> None:
    """Measure the luck of those blocks. A StoreWriter saves it, and any other Store keeps it in memory."""
    store, players = analyzer.store, analyzer.store.settings.players
    random_bots = [key for key, entrant in store.entrants.items() if plays_at_random(entrant.identity)]
    for game in dict.fromkeys(block.game for block in blocks):
        ids = {
            block: block_game_ids(block.first_game, block.stride, block.games, players)
            for block in blocks
            if block.game == game
        }
        every_id = [number for numbers in ids.values() for number in numbers]
        measured = analyzer.analyze(game, every_id, partial(measure_luck, random_bots))
        for block, numbers in ids.items():
            games, lucks = list(map(store.game, numbers)), list(islice(measured, len(numbers)))
            store.commit(partial(record_luck, store, block, games, lucks))
