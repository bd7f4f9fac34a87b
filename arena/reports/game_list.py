"""One bot's games, as a list to choose from."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from arena.store.outcomes import FAULT_KINDS, Array, Outcomes

RESULTS = WON, DRAWN, LOST = "won", "drawn", "lost"
OWN, OTHERS, NO_FAULT = "its own", "an opponent's", "none"
FAULTS = (OWN, OTHERS, NO_FAULT)


class Filter(NamedTuple):
    """An empty field lets every game through."""

    opponent: str = ""
    result: str = ""
    fault: str = ""
    game: str = ""


class Line(NamedTuple):
    id: int
    game: str
    seat: int
    opponents: list[str]
    result: str
    fault: str


class GameList:
    """`names` are those that the bot is stored under. Two of them never meet."""

    def __init__(self, outcomes: Outcomes, names: Collection[str]) -> None:
        self.games = games = outcomes.where(outcomes.has_any(names))
        self._own = np.array([name in names for name in games.names], dtype=bool)[games.seats]
        self._has_faulted = ((games.faults > 0) & self._own).any(axis=1)
        firsts = (games.ranks == 1) & (games.faults == 0)
        is_first = (firsts & self._own).any(axis=1)
        self._results = np.where(is_first, np.where(firsts.sum(axis=1) == 1, 0, 1), 2)

    def opponents(self) -> list[str]:
        return [self.games.names[bot] for bot in np.flatnonzero(self.games.count(~self._own)).tolist()]

    def rows(self, wanted: Filter) -> Array:
        """The places of those games, the latest first."""
        games, chosen = self.games, np.full(len(self.games), True)
        if wanted.opponent:
            chosen &= games.has_any([wanted.opponent])
        if wanted.result:
            chosen &= self._results == RESULTS.index(wanted.result)
        if wanted.fault:
            by_others = ((games.faults > 0) & ~self._own).any(axis=1)
            kinds = {OWN: self._has_faulted, OTHERS: by_others, NO_FAULT: ~self._has_faulted & ~by_others}
            chosen &= kinds[wanted.fault]
        if wanted.game:
            chosen &= games.games == games.game_ids.index(wanted.game)
        rows = np.flatnonzero(chosen)
        return rows[np.argsort(-games.ids[rows])]

    def lines(self, rows: Array) -> Iterator[Line]:
        games = self.games
        for row in rows.tolist():
            seat, faults = int(self._own[row].argmax()), games.faults[row]
            yield Line(
                id=int(games.ids[row]),
                game=games.game_ids[games.games[row]],
                seat=seat,
                opponents=[games.names[bot] for bot in games.seats[row][~self._own[row]].tolist()],
                result=RESULTS[self._results[row]],
                fault=FAULT_KINDS[faults[seat]] or (OTHERS if faults.any() else ""),
            )
