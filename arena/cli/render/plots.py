"""Draws a line over whole numbers, such as games or decisions."""

from collections.abc import Sequence

import plotext

from arena.cli.terminal import out
from arena.wording import axis_ticks


def show_plot(points: Sequence[tuple[int, float]], height: int = 12, levels: Sequence[float] = ()) -> None:
    """`levels` fix the vertical axis and its ticks."""
    steps, values = map(list, zip(*points, strict=True))
    figure = plotext.figure
    figure.clear()
    figure.plot_size(min(out.width, 100), height)
    line = figure.signal(steps, values)
    line.lines()
    figure.draw(line)
    figure.ruler("x").ticks(axis_ticks(steps[0], steps[-1]))
    if levels:
        figure.ruler("y").lim(levels[0], levels[-1])
        figure.ruler("y").ticks(list(levels))
    out.print(str(figure.build().string(colorless=True)).rstrip(), soft_wrap=True)
