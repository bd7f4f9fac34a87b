"""Chooses the replays for each bot's page. It reads the games in parts, to limit the memory used.

A bot gets a win and a loss in each game by turns. It gets its nearest rivals first, each once before any twice,
and the latest game with each. A game with a forfeit comes last, since it shows the least play.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from arena.store.outcomes import Array, Outcomes

FIELDS = ("bot", "kind", "faulted", "rival", "distance", "age", "repeat", "turn")
Candidates = dict[str, Array]
"""By field, with an entry for each seat of each game. `kind` combines the game id and whether the bot won."""


def _candidates(games: Outcomes, ranks: Array) -> Candidates:
    bots, rivals = games.seats, np.roll(games.seats, 1, axis=1)
    has_lost = (games.ranks > 1) | (games.faults > 0)
    fields = {
        "bot": bots,
        "kind": has_lost * len(games.game_ids) + games.games[:, None],
        "faulted": games.faults.any(axis=1)[:, None],
        "rival": rivals,
        "distance": np.abs(ranks[bots] - ranks[rivals]),
        "age": -games.ids[:, None],
    }
    return {name: np.broadcast_to(fields.get(name, 0), bots.shape).ravel().astype(np.int32) for name in FIELDS}


def _ranks_in_groups(pool: Candidates, group: Sequence[str], order: Sequence[str]) -> Array:
    """Number the candidates from 0 within each group, sorted by the `order` fields."""
    in_order = np.lexsort([pool[name] for name in reversed([*group, *order])])
    begins_a_group = np.any([np.diff(pool[name][in_order], prepend=-1) for name in group], axis=0)
    counted, places = np.arange(len(in_order)), np.empty(len(in_order), np.int32)
    places[in_order] = counted - np.maximum.accumulate(counted * begins_a_group)
    return places


def _keep_best(pool: Candidates, per_bot: int) -> Candidates:
    pool["repeat"] = _ranks_in_groups(pool, ["bot", "kind", "rival"], ["faulted", "age"])
    pool["turn"] = _ranks_in_groups(pool, ["bot", "kind"], ["faulted", "repeat", "distance", "age"])
    is_kept = pool["turn"] < per_bot
    return {name: values[is_kept] for name, values in pool.items()}


def choose_replays(parts: Iterable[Outcomes], rank_of: Mapping[str, int], per_bot: int) -> dict[str, list[int]]:
    """Return the ids of each bot's replays, the latest first."""
    pool = {name: np.empty(0, np.int32) for name in FIELDS}
    names: Sequence[str] = ()
    for part in filter(len, parts if per_bot else ()):
        names = part.names
        more = _candidates(part, np.array([rank_of[name] for name in names]))
        pool = _keep_best({name: np.concatenate([pool[name], more[name]]) for name in FIELDS}, per_bot)
    is_chosen = _ranks_in_groups(pool, ["bot"], ["faulted", "turn", "kind"]) < per_bot
    chosen = defaultdict(list)
    for age, bot in sorted(zip(pool["age"][is_chosen].tolist(), pool["bot"][is_chosen].tolist(), strict=True)):
        chosen[names[bot]].append(-age)
    return chosen
