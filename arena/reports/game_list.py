"""Lists of games to choose a replay from."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arena.league.stored import StoredLeague
from arena.reports.bot_page import find_bot
from arena.reports.rounds import build_rounds
from arena.standings.building import scopes_for
from arena.store.outcomes import FAULT_KINDS, Array
from arena.store.reader import Store
from arena.store.state import Night

RESULTS = WON, DRAWN, LOST = "won", "drawn", "lost"
OWN_FAULT, OPPONENT_FAULT, NO_FAULT = "its own", "an opponent's", "none"
FAULTS = (OWN_FAULT, OPPONENT_FAULT, NO_FAULT)


class GameFilter(NamedTuple):
    """An empty field lets every game through."""

    opponent: str = ""
    result: str = ""
    fault: str = ""
    game: str = ""


class GameListRow(NamedTuple):
    id: int
    game: str
    seat: int
    opponents: list[str]
    result: str
    fault: str


class GameList:
    """The games of one entrant, up to the end of a night, or in one round."""

    def __init__(self, store: Store, key: str, night: Night, in_round: int | None = None) -> None:
        outcomes = store.outcomes_through(night).without(night.disqualified)
        if in_round:
            outcomes = outcomes.where(outcomes.rounds == in_round)
        self.games = games = outcomes.where(outcomes.has_any([key]))
        self._is_own_seat = games.seats == games.names.index(key)
        self._has_faulted = ((games.faults > 0) & self._is_own_seat).any(axis=1)
        firsts = (games.ranks == 1) & (games.faults == 0)
        is_first = (firsts & self._is_own_seat).any(axis=1)
        self._results = np.where(is_first, np.where(firsts.sum(axis=1) == 1, 0, 1), 2)

    def opponents(self) -> list[str]:
        return [self.games.names[bot] for bot in np.flatnonzero(self.games.count(~self._is_own_seat)).tolist()]

    def matching(self, wanted: GameFilter) -> Array:
        """Return the indexes of the games that pass the filter, the latest first."""
        games, chosen = self.games, np.full(len(self.games), True)
        if wanted.opponent:
            chosen &= games.has_any([wanted.opponent])
        if wanted.result:
            chosen &= self._results == RESULTS.index(wanted.result)
        if wanted.fault:
            by_others = ((games.faults > 0) & ~self._is_own_seat).any(axis=1)
            by_nobody = ~self._has_faulted & ~by_others
            chosen &= {OWN_FAULT: self._has_faulted, OPPONENT_FAULT: by_others, NO_FAULT: by_nobody}[wanted.fault]
        if wanted.game:
            chosen &= games.games == games.game_ids.index(wanted.game)
        rows = np.flatnonzero(chosen)
        return rows[np.argsort(-games.ids[rows])]

    def rows(self, indexes: Array) -> Iterator[GameListRow]:
        games = self.games
        for row in indexes.tolist():
            seat, faults = int(self._is_own_seat[row].argmax()), games.faults[row]
            yield GameListRow(
                id=int(games.ids[row]),
                game=games.game_ids[games.games[row]],
                seat=seat,
                opponents=[games.names[bot] for bot in games.seats[row][~self._is_own_seat[row]].tolist()],
                result=RESULTS[self._results[row]],
                fault=FAULT_KINDS[faults[seat]] or (OPPONENT_FAULT if faults.any() else ""),
            )


def find_games(
    league: StoredLeague, game: str | None, bot: str | None, lost: bool, faulted: bool, in_round: str | None
) -> list[int]:
    """Return the ids of the games in which the bot, or any bot, lost or faulted as requested."""
    outcomes = league.store.outcomes().of(scopes_for(league.store, game)[-1])
    if in_round and re.fullmatch("[0-9]{1,9}", in_round):
        outcomes = outcomes.where(outcomes.rounds == int(in_round))
    elif in_round:
        outcomes = build_rounds(league).games_of_round(outcomes, in_round)
    keys = find_bot(league, bot)[1] if bot else outcomes.names
    seats = np.array([key in keys for key in outcomes.names], dtype=bool)[outcomes.seats]
    if lost:
        seats &= (outcomes.ranks > 1) | (outcomes.faults > 0)
    if faulted:
        seats &= outcomes.faults > 0
    return sorted(outcomes.ids[seats.any(axis=1)].tolist())
