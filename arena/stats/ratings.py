"""TrueSkill ratings.

The package's factor graph costs too much to keep up with a league, so the same messages are passed here
with plain numbers, through the package's own V and W functions. Tests hold the two equal.
"""

import warnings
from collections.abc import Sequence
from math import sqrt

from arena.store.outcomes import OVERALL, Outcomes

with warnings.catch_warnings(action="ignore"):  # Python warns of a backslash in one of its docstrings.
    import trueskill

# A bot's skill does not drift, so tau is 0. Capped games are draws, so their probability is above 0.
ENVIRONMENT = trueskill.TrueSkill(tau=0, draw_probability=0.10)
NOISE: float = ENVIRONMENT.beta**2
DRAW_MARGIN: float = trueskill.calc_draw_margin(ENVIRONMENT.draw_probability, 2, ENVIRONMENT)
MOST_SWEEPS = 10
CHUNK = 10_000

Rating = list[float]
"""mu and the variance, updated in place."""

Ratings = dict[str, dict[str, Rating]]
"""By game or OVERALL, then by bot."""


def new_rating() -> Rating:
    return [ENVIRONMENT.mu, ENVIRONMENT.sigma**2]


def conservative(rating: Rating) -> float:
    return rating[0] - 3 * sqrt(rating[1])


def _corrections(difference: float, margin: float, drawn: bool) -> tuple[float, float]:
    if drawn:
        return ENVIRONMENT.v_draw(difference, margin), ENVIRONMENT.w_draw(difference, margin)
    v = ENVIRONMENT.v_win(difference, margin)
    w = v * (v + (difference - margin))
    if not 0 < w < 1:
        raise FloatingPointError
    return v, w


def rate(ratings: Sequence[Rating], ranks: Sequence[int]) -> None:
    """Updates the ratings of one game's seats."""
    try:
        if len(ranks) == 2:
            better, worse = ratings if ranks[0] <= ranks[1] else ratings[::-1]
            _rate_two(better, worse, ranks[0] == ranks[1])
        else:
            order = sorted(range(len(ranks)), key=ranks.__getitem__)
            _rate_chain([ratings[seat] for seat in order], sorted(ranks))
    except (ArithmeticError, ValueError):
        pass  # A result too extreme for floating point leaves the ratings as they were.


def _rate_two(better: Rating, worse: Rating, drawn: bool) -> None:
    total = better[1] + worse[1] + 2 * NOISE
    spread = sqrt(total)
    v, w = _corrections((better[0] - worse[0]) / spread, DRAW_MARGIN / spread, drawn)
    better[0] += better[1] / spread * v
    worse[0] -= worse[1] / spread * v
    better[1] *= 1 - better[1] / total * w
    worse[1] *= 1 - worse[1] / total * w


def _rate_chain(ratings: list[Rating], ranks: list[int]) -> None:
    """Expectation propagation over neighbours in rank. A message is a precision and a precision times mean."""
    links = len(ratings) - 1
    priors = [(1 / (variance + NOISE), mu / (variance + NOISE)) for mu, variance in ratings]
    from_above, from_below = [(0.0, 0.0)] * (links + 1), [(0.0, 0.0)] * (links + 1)
    truncations = [(0.0, 0.0)] * links

    def ends(link: int) -> tuple[float, float, float, float]:
        upper = 1 / (priors[link][0] + from_above[link][0])
        lower = 1 / (priors[link + 1][0] + from_below[link + 1][0])
        upper_mean = (priors[link][1] + from_above[link][1]) * upper
        return upper_mean, upper, (priors[link + 1][1] + from_below[link + 1][1]) * lower, lower

    def truncate(link: int) -> float:
        upper_mean, upper, lower_mean, lower = ends(link)
        pi = 1 / (upper + lower)
        tau, root = (upper_mean - lower_mean) * pi, sqrt(pi)
        v, w = _corrections(tau / root, DRAW_MARGIN * root, ranks[link] == ranks[link + 1])
        new_pi, new_tau = pi / (1 - w), (tau + root * v) / (1 - w)
        old_pi, old_tau = truncations[link]
        truncations[link] = new_pi - pi, new_tau - tau
        return max(abs(new_tau - tau - old_tau), sqrt(abs(new_pi - pi - old_pi)))

    def send(link: int, downward: bool) -> None:
        upper_mean, upper, lower_mean, lower = ends(link)
        pi, tau = truncations[link]
        if downward:
            from_above[link + 1] = pi / (1 + pi * upper), (pi * upper_mean - tau) / (1 + pi * upper)
        else:
            from_below[link] = pi / (1 + pi * lower), (pi * lower_mean + tau) / (1 + pi * lower)

    sweep = [(link, True) for link in range(links - 1)] + [(link, False) for link in range(links - 1, 0, -1)]
    for _ in range(MOST_SWEEPS):
        change = 0.0
        for link, downward in sweep:
            change = max(change, truncate(link))
            send(link, downward)
        if change <= trueskill.DELTA:
            break
    send(0, False)
    send(links - 1, True)
    for rating, above, below in zip(ratings, from_above, from_below, strict=True):
        damping = 1 + NOISE * (above[0] + below[0])
        variance = 1 / (1 / rating[1] + (above[0] + below[0]) / damping)
        rating[:] = (rating[0] / rating[1] + (above[1] + below[1]) / damping) * variance, variance


def rate_all(ratings: Ratings, outcomes: Outcomes) -> Ratings:
    """Carries `ratings` on through the games, in schedule order."""

    def column(scope: str) -> list[Rating]:
        table = ratings.setdefault(scope, {})
        return [table.setdefault(name, new_rating()) for name in outcomes.names]

    overall, by_game = column(OVERALL), [column(game) for game in outcomes.game_ids]
    ordered = outcomes.in_schedule_order()
    for start in range(0, len(ordered), CHUNK):
        chunk = (array[start : start + CHUNK].tolist() for array in (ordered.games, ordered.seats, ordered.ranks))
        for game, seats, ranks in zip(*chunk, strict=True):
            for table in (overall, by_game[game]):
                rate([table[bot] for bot in seats], ranks)
    return ratings
