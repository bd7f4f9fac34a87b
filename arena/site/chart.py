"""Ratings over the nights, in the coordinates of a chart: percentages from its top left corner."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.wording import round_steps

History = Mapping[int, float]
"""A rating for each night on which a bot had one."""


class Chart(NamedTuple):
    paths: dict[str, str]
    """For each bot, as SVG has them."""
    nights: list[tuple[int, float]]
    ratings: list[tuple[int, float]]
    """Each mark of that axis, and where it lies."""


def chart(histories: Mapping[str, History], bots: Sequence[str], last_night: int) -> Chart | None:
    """None until there is a line to draw."""
    ratings = [rating for bot in bots for rating in histories.get(bot, {}).values()]
    if last_night < 2 or not ratings:
        return None
    low, high = math.floor(min(ratings) - 0.1), math.ceil(max(ratings) + 0.1)

    def across(night: int) -> float:
        return round(100 * (night - 1) / (last_night - 1), 1)

    def down(rating: float) -> float:
        return round(100 * (high - rating) / (high - low), 1)

    def path(history: History) -> str:
        """A gap breaks the line, and `h0` draws a night that stands alone as a dot."""
        points = ((night, f"{across(night):g} {down(rating):g}") for night, rating in history.items())
        return "".join(f"L{point}" if night - 1 in history else f"M{point}h0" for night, point in points)

    return Chart(
        paths={bot: path(histories.get(bot, {})) for bot in bots},
        nights=[(night, across(night)) for night in round_steps(1, last_night, 8)],
        ratings=[(rating, down(rating)) for rating in round_steps(low, high)],
    )
