"""The season format: a ladder that runs over many nights, each with its own budget and new versions of bots."""

from arena.formats.format import Format, Results, Workload
from arena.formats.ladder import Ladder
from arena.formats.ladder_pairing import NO_WORKLOAD, seat_idle_bots
from arena.hooks import hookimpl
from arena.stats.ratings import RatingModel


class Season(Ladder):
    name = "season"
    is_season = True
    way_to_more_games = ""  # The next night plays more.

    def _meetings(
        self, model: RatingModel, results: Results, games_per_table: int, workload: Workload = NO_WORKLOAD
    ) -> list[tuple[str, ...]]:
        """Give idle bots a table even if the ranking is settled, so that every author has new games."""
        in_doubt = super()._meetings(model, results, games_per_table, workload)
        return in_doubt or seat_idle_bots(model, results.entrants, results.field, workload)


@hookimpl
def arena_format() -> type[Format]:
    return Season
