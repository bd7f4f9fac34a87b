"""The losses from which an author has most to learn."""

from typing import NamedTuple

import numpy as np

from arena.store.outcomes import Outcomes

MOST = 5


class Loss(NamedTuple):
    game: int
    winner: str
    is_a_clean_sweep: bool
    """Whether it lost that deal from every seat, so that the cards are not to blame."""


def losses_worth_a_look(outcomes: Outcomes, bot: str, ranks: dict[str, int]) -> list[Loss]:
    """One for each winner, the lowest in `ranks` first: a clean sweep if there is one, and else the latest."""
    own = outcomes.where(outcomes.has_any([bot]) & ~outcomes.faults.any(axis=1))
    lost = own.where(own.ranks[own.seats == own.names.index(bot)] > 1)
    _, deal, seatings = np.unique(lost.deals, return_inverse=True, return_counts=True)
    sweeps = seatings[deal] == own.players
    winners = lost.seats[np.arange(len(lost)), lost.ranks.argmin(axis=1)]
    chosen = {}
    for row in np.lexsort((lost.ids, sweeps)).tolist():
        winner = own.names[winners[row]]
        chosen[winner] = Loss(int(lost.ids[row]), winner, bool(sweeps[row]))
    return sorted(chosen.values(), key=lambda loss: (-ranks.get(loss.winner, 0), -loss.game))[:MOST]
