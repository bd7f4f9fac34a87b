"""Chooses the games to publish. It reads the games in parts, to limit the memory used.

A bot gets a win and a loss in each game by turns. It gets its nearest rivals first, each once before any twice,
and the latest game with each. Its first loss is to the opponent against which it scores worst.
A game with a forfeit comes last, since it shows the least play.
A match gets wins by different bots, so that the choice does not give away its result.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from arena import advice, spelling
from arena.errors import InputError
from arena.reports.rounds import RoundsReport
from arena.store.outcomes import Array, Outcomes
from arena.store.reader import Store

FIELDS = ("bot", "kind", "faulted", "rival", "distance", "age", "repeat", "turn")
UNRANKED = 10**6
REPLAYS_PER_MATCH = 2
MAX_INCLUDED_GAMES = 5000
Candidates = dict[str, Array]
"""By field, with an entry for each seat of each game. `kind` combines the game id and whether the bot won."""


def _candidates(games: Outcomes, ranks: Array, hardest: Array) -> Candidates:
    """`hardest` has the hardest opponent, by bot and game."""
    bots, rivals = games.seats, np.roll(games.seats, 1, axis=1)
    has_lost = (games.ranks > 1) | (games.faults > 0)
    is_to_hardest = has_lost & (rivals == hardest[bots, games.games[:, None]])
    fields = {
        "bot": bots,
        "kind": has_lost * len(games.game_ids) + games.games[:, None],
        "faulted": games.faults.any(axis=1)[:, None],
        "rival": rivals,
        "distance": np.where(is_to_hardest, -1, np.abs(ranks[bots] - ranks[rivals])),
        "age": -games.ids[:, None],
    }
    is_ranked = ranks[bots] != UNRANKED
    return {name: np.broadcast_to(fields.get(name, 0), bots.shape)[is_ranked].astype(np.int32) for name in FIELDS}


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


def choose_replays(
    parts: Iterable[Outcomes], rank_of: Mapping[str, int], hardest: Mapping[tuple[str, str], str], per_bot: int
) -> dict[str, list[int]]:
    """Return the ids of each ranked bot's replays, the latest first. `hardest` is by bot and game."""
    pool = {name: np.empty(0, np.int32) for name in FIELDS}
    names: Sequence[str] = ()
    for part in filter(len, parts if per_bot else ()):
        names = part.names
        indexes = {name: index for index, name in enumerate(names)}
        rivals = [[indexes[hardest.get((name, game), name)] for game in part.game_ids] for name in names]
        more = _candidates(part, np.array([rank_of.get(name, UNRANKED) for name in names]), np.array(rivals))
        pool = _keep_best({name: np.concatenate([pool[name], more[name]]) for name in FIELDS}, per_bot)
    is_chosen = _ranks_in_groups(pool, ["bot"], ["faulted", "turn", "kind"]) < per_bot
    chosen = defaultdict(list)
    for age, bot in sorted(zip(pool["age"][is_chosen].tolist(), pool["bot"][is_chosen].tolist(), strict=True)):
        chosen[names[bot]].append(-age)
    return chosen


def choose_match_replays(parts: Iterable[Outcomes], per_match: int) -> Iterator[int]:
    """Yield the ids of each match's replays. If possible, they differ in their winner and in their card game."""
    by_match = defaultdict(list)
    for part in filter(len, parts if per_match else ()):
        winners = part.seats[np.arange(len(part)), part.ranks.argmin(axis=1)]
        rows = np.column_stack([part.faults.any(axis=1), winners, part.games, part.rounds, np.sort(part.seats)])
        kinds, firsts = np.unique(rows, axis=0, return_index=True)
        for (is_forfeit, winner, game, *match), number in zip(
            kinds.tolist(), part.ids[firsts].tolist(), strict=True
        ):
            by_match[tuple(match)].append((is_forfeit, number, winner, game))
    for games in by_match.values():
        (_, first, first_winner, first_game), *others = sorted(games)
        yield first
        if others and per_match >= REPLAYS_PER_MATCH:
            yield min(
                (forfeit, winner == first_winner, game == first_game, id) for forfeit, id, winner, game in others
            )[-1]


def included_games(store: Store, rounds: RoundsReport | None, wanted: Sequence[range | str]) -> set[int]:
    """Return the ids of the games that the organiser has asked for. A round may have no games yet."""
    if not wanted:
        return set()
    games, chosen = store.outcomes().without(store.disqualified), set()
    listing = advice.arena_command("replay", store.folder.parent, store.name)
    for item in wanted:
        if isinstance(item, range):
            ids = games.ids[(games.ids >= item.start) & (games.ids < item.stop)].tolist()
            if not ids:
                span = str(item.start) if len(item) == 1 else f"from {item.start} to {item[-1]}"
                raise InputError(f"{store.name} has no game {span} that counts. `{listing}` lists its games.")
        elif rounds:
            ids = rounds.games_of_round(games, item).ids.tolist()
        else:
            raise InputError(
                f"{spelling.quote(item)} is not a game's id, and {store.name} has no rounds. "
                f"`{listing}` lists the ids."
            )
        chosen.update(ids)
        if len(chosen) > MAX_INCLUDED_GAMES:
            raise InputError(f"these are more than {MAX_INCLUDED_GAMES:,} games. Choose fewer.")
    return chosen
