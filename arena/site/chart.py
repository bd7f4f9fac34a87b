"""Lays out a line chart of ratings. Its coordinates are percentages from the top left corner."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.wording import axis_ticks, rating_axis


class Chart(NamedTuple):
    paths: dict[str, str]
    """The SVG path of each bot."""
    nights: list[tuple[int, float]]
    ratings: list[tuple[int, float]]
    """Both lists hold the ticks of an axis, each with its coordinate."""


def line_chart(histories: Mapping[str, Sequence[tuple[int, float]]], last_night: int) -> Chart | None:
    """`histories` has each bot's rating by night. Return None if there is no line to draw yet."""
    ratings = [rating for history in histories.values() for _, rating in history]
    if last_night < 2 or not ratings:
        return None
    low, high = rating_axis(ratings)

    def x_of(night: int) -> float:
        return round(100 * (night - 1) / (last_night - 1), 1)

    def y_of(rating: float) -> float:
        return round(100 * (high - rating) / (high - low), 1)

    def path(history: Mapping[int, float]) -> str:
        """A gap breaks the line, and `h0` draws a night that stands alone as a dot."""
        points = ((night, f"{x_of(night):g} {y_of(rating):g}") for night, rating in history.items())
        return "".join(f"L{point}" if night - 1 in history else f"M{point}h0" for night, point in points)

    return Chart(
        paths={bot: path(dict(history)) for bot, history in histories.items()},
        nights=[(night, x_of(night)) for night in axis_ticks(1, last_night, 8)],
        ratings=[(rating, y_of(rating)) for rating in axis_ticks(low, high)],
    )
