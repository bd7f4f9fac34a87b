"""Measures how far a league's scores stray from its ratings, and turns that into the uncertainty of the skills.

TrueSkill assumes that every game is equally noisy, and that one skill per bot explains every pair's score. Neither
is quite true. This module measures three things:

- The *saving*: how many plain games one adjusted game is worth.
- The bots whose scores are noisier than that, such as a bot that forfeits now and then.
- The *misfit*: how much a pair's true score differs from what the two skills predict, as in a cycle. More games
  between the same pairs never remove that error. Only meeting every opponent equally often does.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from arena.stats.pairs import PairTotals
from arena.stats.update import GAME_SPREAD, cdf, pdf
from arena.store.outcomes import Array

SAVING_PRIOR = 0.125
"""The squares of two pseudo-deals, 25 points from the mean. They keep a few lucky deals from proving a saving."""
BORROWED_DEALS = 5
"""A bot's or a pair's own variance is blended with the league's, which counts as this many deals."""
MIN_GAME_VARIANCE = 0.02
"""The variance of a game at a score of 98%. A more one-sided pair is treated like that."""

# The misfit is the variance of a pair's true score, as a share of the variance of one game. So 0.001 is 1.6 points.
USUAL_MISFIT = 0.001
PRIOR_MISFIT_WEIGHT = 0.1
"""The weight of USUAL_MISFIT. A pair whose score is known exactly has a weight of 1."""
MISFIT_MARGIN = 2.5
"""The misfit is often measured from few pairs. Its effect is multiplied by this, to be safe."""


class NoiseSums(NamedTuple):
    """Sums that can be added over nights. They are stored by position."""

    degrees: Array
    """The degrees of freedom of the next three sums."""
    plain: Array
    adjusted: Array
    """`plain` and `adjusted` are the squared deviations of the deals' scores."""
    assumed: Array
    """What those squares would be if the games of a deal were independent."""
    misfit: Array
    misfit_weight: Array


@dataclass(frozen=True)
class Noise:
    by_bot: Array
    """A row for each field of NoiseSums, and a column for each bot."""
    league: Array
    """The same sums over all pairs, including those of bots that are not in `by_bot`."""

    @classmethod
    def of_bots(cls, by_bot: Array) -> Self:
        return cls(by_bot, by_bot.sum(axis=1) / 2)

    @classmethod
    def empty(cls, size: int) -> Self:
        return cls.of_bots(np.zeros((len(NoiseSums._fields), size)))

    def __add__(self, other: "Noise") -> "Noise":
        return Noise(self.by_bot + other.by_bot, self.league + other.league)

    @property
    def saving(self) -> float:
        """How many plain games one adjusted game is worth. It is 1 if no luck has been measured."""
        sums = NoiseSums(*self.league)
        return max(float((sums.plain + SAVING_PRIOR) / (sums.adjusted + SAVING_PRIOR)), 1.0)

    @property
    def misfit(self) -> float:
        sums = NoiseSums(*self.league)
        total = sums.misfit + USUAL_MISFIT * PRIOR_MISFIT_WEIGHT
        return max(float(total / (sums.misfit_weight + PRIOR_MISFIT_WEIGHT)), 0.0)

    def covariance(self, mu: Array, information: Array) -> Array:
        """Return the joint covariance of the skills, with the error of the model itself."""
        inverse, extra = np.linalg.inv(information), _pair_information(information) * self._extra_variance()
        return inverse + inverse @ laplacian(extra) @ inverse + self.model_error(mu, information, inverse)

    def _extra_variance(self) -> Array:
        """Return, for each pair, the share by which its variance exceeds what the ratings assume."""
        bots, league = NoiseSums(*self.by_bot), NoiseSums(*self.league)
        if not league.assumed:
            return np.zeros(())
        usual, prior = league.adjusted / league.assumed, BORROWED_DEALS * league.assumed / league.degrees
        own = (bots.adjusted + usual * prior) / (bots.assumed + prior)
        return np.maximum(self.saving * (own[:, None] + own[None, :] - usual) - 1, 0)

    def model_error(self, mu: Array, information: Array, inverse: Array) -> Array:
        """Return the covariance of the gap between these ratings and those of an endless round-robin.

        Each pair's misfit pulls on the ratings in proportion to the pair's games. So the result is 0 if every pair
        has played equally often. `inverse` is the inverse of `information`.
        """
        played, per_game = _pair_information(information), _information_per_game(mu)
        has_played = played.any(axis=1)
        prior = np.diag(information.sum(axis=1).clip(min=1e-6))
        round_robin = np.linalg.inv(laplacian(per_game * np.outer(has_played, has_played)) + prior)
        uneven = inverse @ laplacian(played**2 / per_game) @ inverse
        shared = inverse @ laplacian(played) @ round_robin
        even = round_robin - round_robin @ prior @ round_robin
        return MISFIT_MARGIN * self.misfit * (uneven - shared - shared.T + even)

    def usable_information(self, mu: Array, information: Array, more: Array) -> Array:
        """Return how much of `more` information about each pair's gap would be about skill, and not misfit."""
        played, scale = _pair_information(information), self.misfit / _information_per_game(mu)
        return more / ((1 + scale * played) * (1 + scale * (played + more)))


def measure_noise(pairs: PairTotals, players: int, mu: Array, leverage: Array) -> Noise:
    """Compare the pairs' scores with what the ratings `mu` predict.

    `leverage` says, for each pair of bots, how much of their rating gap comes from their own games: 0 to 1.
    """
    if not len(pairs.keys):
        return Noise.empty(pairs.size)
    sums, (merged, pair_of) = pairs.sums, pairs.over_games()
    chances = _fitted_chances(merged, mu)
    game_variance = np.maximum(chances * (1 - chances), MIN_GAME_VARIANCE)
    freedom = np.clip(1 - leverage[merged.bots], 1e-3, 1)

    # Many pairs have one deal. So a mean's distance from its prediction counts too, but only as one deal.
    degrees = sums.deals - 1 + freedom[pair_of] / sums.deals
    plain = sums.deviations + (sums.scores / sums.deals - chances[pair_of]) ** 2
    adjusted = sums.adjusted_deviations + (sums.adjusted / sums.deals - chances[pair_of]) ** 2
    assumed = degrees * game_variance[pair_of] / players

    usual = game_variance / players * adjusted.sum() / assumed.sum()
    own_squares, own_degrees = (np.bincount(pair_of, each) for each in (sums.adjusted_deviations, sums.deals - 1))
    deal_variance = (own_squares + BORROWED_DEALS * usual) / (own_degrees + BORROWED_DEALS)
    sampling = deal_variance / merged.sums.deals / game_variance
    misfit = (merged.sums.adjusted / merged.sums.deals - chances) ** 2 / freedom / game_variance - sampling
    misfit *= players - 1  # A bot's pairs at one table share its misfit there, so they do not average it out.
    weight = freedom * (2 * USUAL_MISFIT / (2 * USUAL_MISFIT + sampling)) ** 2
    by_row, by_pair = (degrees, plain, adjusted, assumed), (weight * misfit, weight)
    return Noise.of_bots(np.array([*map(pairs.by_bot, by_row), *map(merged.by_bot, by_pair)]))


def _fitted_chances(pairs: PairTotals, mu: Array) -> Array:
    """Return each pair's expected score. The number of draws changes TrueSkill's scale a little, so refit that."""
    one, other = pairs.bots
    leads, deals = (mu[one] - mu[other]) / GAME_SPREAD, pairs.sums.deals
    slopes, errors = leads * pdf(leads), pairs.sums.adjusted / deals - cdf(leads)
    stretch = (deals * slopes) @ errors / ((deals * slopes) @ slopes + 1)
    return cdf(leads * (1 + stretch))


def _information_per_game(mu: Array) -> Array:
    """Approximate `RatingModel.information_per_game` by a bell curve that is fitted to it, which is quicker.

    One-sided pairs get a floor, so that a single upset cannot dominate.
    """
    leads = (mu[:, None] - mu[None, :]) / GAME_SPREAD
    return np.maximum(np.exp(-0.38 * leads**2), 4 * MIN_GAME_VARIANCE) * 2 / np.pi / GAME_SPREAD**2


def _pair_information(information: Array) -> Array:
    """Return what each pair's own games say about its gap. The diagonal is 0."""
    return np.maximum(-information, 0)


def laplacian(weights: Array) -> Array:
    """Turn a weight for each pair into a matrix over the bots. The diagonal of `weights` makes no difference."""
    return np.diag(weights.sum(axis=1)) - weights


def of_differences(matrix: Array) -> Array:
    """Return the matrix's quadratic form at each difference of two unit vectors, such as each gap's variance."""
    diagonal = np.diag(matrix)
    return np.maximum(diagonal[:, None] + diagonal[None, :] - 2 * matrix, 0)
