"""Opens a stored league. This is where a season, or a feedback folder, gets its special behaviour."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from arena.errors import InputError
from arena.league.season.ratings import SeasonRatings
from arena.referee import seeds
from arena.standings.building import build_leaderboard, scopes_for
from arena.standings.leaderboard import Leaderboard
from arena.standings.ratings import RatingMethod
from arena.store import schema
from arena.store.reader import Store, reading
from arena.store.records import GameRecord
from arena.store.state import ADJUSTED, FeedbackData, Night


class StoredLeague:
    """A store together with its rating method. The reports are built from this."""

    owner: str | None = None
    """If only one entrant's games are stored, as in a feedback folder: that entrant."""

    def __init__(self, store: Store) -> None:
        self.store, self.name, self.folder = store, store.name, store.folder
        self.has_versions = store.settings.is_season
        self.ratings = SeasonRatings(store) if self.has_versions else RatingMethod(store)

    def with_adjusted_ratings(self) -> "StoredLeague":
        """Return the league as if it had always had `rate_by = "adjusted"`. Fill in its luck before reading it."""
        self.require_all_games("--luck")
        return _AdjustedLeague(self.store.using_luck())

    def require_all_games(self, purpose: str) -> None:
        """Raise if only some of the league's games are stored here."""

    def night(self, number: int | None = None) -> Night:
        """Return that night, or the latest one."""
        latest = self.store.latest_night
        if not (night := self.store.night(number) if number else latest):
            raise InputError(f"{self.name} has no night {number}. Its nights are 1 to {latest.number}.")
        return night

    def leaderboard(
        self, game: str | None = None, night: int | None = None, all_versions: bool = False
    ) -> Leaderboard:
        """Return the standings at the end of that night, or at this moment. `game` selects one table."""
        if (night or all_versions) and not self.has_versions:
            raise InputError(f"{self.name} has no nights and no versions. Leave out --night and --all-versions.")
        chosen, scopes = self.night(night), scopes_for(self.store, game)
        board = self.leaderboard_of(chosen, scopes)
        if all_versions and isinstance(self.ratings, SeasonRatings):
            self.require_all_games("--all-versions")
            return board.with_changes(tables=self.ratings.rate_all_versions(chosen, scopes), has_all_versions=True)
        return board

    def leaderboard_of(self, night: Night, scopes: Sequence[str] = ()) -> Leaderboard:
        """Return the night's stored leaderboard. If there is none, or it is damaged, build it from the games."""
        scopes = scopes or scopes_for(self.store, None)
        if stored := self.store.board(night.number):
            return Leaderboard.from_stored(stored, self.store, scopes)
        return self._build_leaderboard(night, scopes)

    def _build_leaderboard(self, night: Night, scopes: Sequence[str]) -> Leaderboard:
        return build_leaderboard(self.ratings, night, scopes)

    def night_seed(self, night: int) -> int:
        return seeds.night_seed(self._seed, night if self.has_versions else 0)

    def night_of(self, game: GameRecord) -> int:
        return bisect_left(self._last_ids_before_nights, game.id)

    def bot_seed(self, game: GameRecord, seat: int) -> int:
        """Return the seed that the bot in that seat was sent."""
        table_seed = seeds.table_seed(self.night_seed(self.night_of(game)), game.game, game.round, game.seats)
        return seeds.bot_seed(table_seed, game.deal, seat)

    @cached_property
    def _seed(self) -> int:
        return self.store.settings.seed

    @cached_property
    def _last_ids_before_nights(self) -> list[int]:
        return [night.start.scheduled for night in self.store.nights()]


class _AdjustedLeague(StoredLeague):
    def leaderboard_of(self, night: Night, scopes: Sequence[str] = ()) -> Leaderboard:
        board = super().leaderboard_of(night, scopes)
        return board if board.rate_by == ADJUSTED else self._build_leaderboard(night, list(board.tables))


class FeedbackLeague(StoredLeague):
    """What `arena feedback` writes: one entrant's games, the leaderboards, and no league seed."""

    def __init__(self, store: Store, feedback: FeedbackData) -> None:
        super().__init__(store)
        self.owner, self.feedback = feedback.bot, feedback

    def require_all_games(self, purpose: str) -> None:
        raise InputError(
            f"{purpose} needs the whole league, and {self.folder} is feedback, with only the games of "
            f"{self.owner}. Ask the organiser, or give another --results DIR."
        )

    def _build_leaderboard(self, night: Night, scopes: Sequence[str]) -> Leaderboard:
        raise schema.Damage("its leaderboard cannot be read")

    def bot_seed(self, game: GameRecord, seat: int) -> int:
        if self.store.entrants[game.seats[seat]].bot != self.owner:
            raise InputError(
                f"this feedback has only the seeds of {self.owner}, which is not in seat {seat}. "
                "Leave out --seat, and give --bot only a bot of your own."
            )
        return self.feedback.seeds[str(game.id)]


@contextmanager
def read_league(folder: Path) -> Iterator[StoredLeague]:
    with reading(folder) as store:
        feedback = store.state.feedback
        yield FeedbackLeague(store, feedback) if feedback else StoredLeague(store)


def known_bots(folder: Path | None) -> list[str]:
    """Return the bots of a stored league, including the disqualified. Return none if it cannot be read."""
    if folder:
        with suppress(InputError), reading(folder) as store:
            never_entered = [name for name in store.disqualified if name not in store.entrants]
            return [*(entrant.bot for entrant in store.entrants.values()), *never_entered]
    return []
