"""A ladder for a whole term. Each night has a budget, and a new version is the greatest doubt."""

from arena.formats.format import Format, Results, Traffic
from arena.formats.ladder import Ladder
from arena.formats.ladder_choice import EVEN, seat_the_idle
from arena.hooks import hookimpl
from arena.stats.ratings import Model


class Season(Ladder):
    name = "season"
    is_season = True

    def _meetings(
        self, model: Model, results: Results, games_a_table: int, traffic: Traffic = EVEN
    ) -> list[tuple[str, ...]]:
        """Even in a settled field, every author has some new games to look at in the morning."""
        in_doubt = super()._meetings(model, results, games_a_table, traffic)
        return in_doubt or seat_the_idle(model, results.entrants, results.field, traffic)


@hookimpl
def arena_format() -> type[Format]:
    return Season
