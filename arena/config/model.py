"""The configuration that a tournament file describes. `loading.py` creates it.

To add a top-level key with a simple value, declare it in TournamentConfig with `simple_key`. It is then read,
validated, spell-checked and written to the resolved file.
"""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from arena import validation
from arena.config import game_options
from arena.config.site import SiteConfig
from arena.engine.evaluation import evaluation_of
from arena.engine.setup import Setup
from arena.entrants.entrant import Entrant
from arena.formats.format import Format
from arena.games import DEFAULT_GAMES
from arena.plugins.games import get_game
from arena.plugins.limits import Limits
from arena.store.state import ADJUSTED, BY_RESULTS, Baselines, LeagueSettings
from arena.store.submissions import RosterRow


@dataclass(frozen=True)
class LeagueRules:
    """The conditions under which bots play. Finals inherit them from the league that seeds them."""

    games: tuple[str, ...] = DEFAULT_GAMES
    players: int = 2
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The game options, by game id."""
    limits: Limits = field(default_factory=Limits)
    confinement: str = "auto"
    rate_by: str = BY_RESULTS

    @classmethod
    def of_league(cls, settings: LeagueSettings) -> "LeagueRules":
        return cls(
            games=tuple(settings.games),
            players=settings.players,
            options={game: game_options.of_league(settings, game) for game in settings.games},
            limits=Limits(**settings.limits),
            confinement=settings.confinement or "auto",
            rate_by=settings.rate_by,
        )

    @cached_property
    def setups(self) -> dict[str, Setup]:
        return {game: get_game(game).setup(self.players, self.options.get(game, {})) for game in self.games}

    @cached_property
    def adjusted_games(self) -> list[str]:
        """The games whose luck is measured as they are played."""
        return [game for game in self.games if self.rate_by == ADJUSTED and evaluation_of(get_game(game))]


def simple_key(read: Callable[[Any], Any], default: Any) -> Any:
    """Declare a field that is read from the key of the same name. `read` validates the value."""
    return field(default=default, metadata={"read": read})


@dataclass(frozen=True, kw_only=True)
class TournamentConfig:
    """A validated tournament file. Its entrants are only descriptions: nothing has been fetched or installed."""

    name: str
    format: Format
    deals: int
    rules: LeagueRules
    bots: tuple[Entrant, ...] | None
    """None if the file has no `bots`."""
    source: Path | None = None
    """The file, if the configuration came from one."""
    submissions: Path | None = None
    roster: tuple[RosterRow, ...] = ()
    roster_file: Path | None = None
    baselines: Baselines = field(default_factory=Baselines)
    """Each of them is among the `bots` too."""
    site: SiteConfig | None = None
    seeding: str | None = None
    """The name of the stored league that gives the seeds."""
    top: int | None = None
    is_resolved_file: bool = False
    """Whether a run wrote the file into a league's folder."""
    raw_keys: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The file's top-level keys. A format's own keys can be read only once the entrants are known."""

    seed: int | None = simple_key(lambda value: validation.whole_number(value, 0, 2**63 - 1), None)
    disqualified: tuple[str, ...] = simple_key(validation.text_list, ())
    build_seconds: float = simple_key(lambda value: validation.positive_number(value, 86400), 90.0)

    @property
    def folder(self) -> Path:
        """Where the file's relative paths start."""
        return self.source.parent if self.source else Path()

    def error_context(self) -> AbstractContextManager[None]:
        """Put the file's path in front of any InputError that the block raises."""
        place = self.source or self.submissions
        return validation.at(place) if place else nullcontext()


SIMPLE_KEYS = {key.name: key for key in fields(TournamentConfig) if key.metadata}
