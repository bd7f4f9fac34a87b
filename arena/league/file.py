"""A tournament file, checked and with its defaults filled in."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from arena import spelling
from arena.engine.game import Setup
from arena.entrants.program import Program
from arena.errors import InputError
from arena.games import ALIASES, GAMES, game_id, get_game
from arena.league import entries, keys
from arena.league import typed_toml as toml
from arena.plugins.limits import Limits
from arena.store import folders

FORMATS = ("round-robin", "swiss", "gauntlet", "ladder")
CONFINEMENTS = ("auto", "required", "off")
MOST_GAMES = 100_000_000
MOST_TABLES = 300_000
BLOCK_SIZE = 250
LADDER_DEALS = 10
LIMITS: dict[str, Callable[[Any], Any]] = {
    "move_seconds": lambda value: toml.positive(value, 3600),
    "start_seconds": lambda value: toml.positive(value, 3600),
    "memory_mb": lambda value: toml.whole(value, 32, 2**20),
}


@dataclass(frozen=True)
class Tournament:
    name: str
    format: str
    players: int
    deals: int
    setups: dict[str, Setup]
    bots: tuple[Program, ...]
    limits: Limits
    confinement: str
    seed: int | None
    rounds: int | None
    challengers: tuple[str, ...]
    hours: float | None
    max_games: int | None
    source: Path | None = None
    block_size: int = BLOCK_SIZE

    def written(self, seed: int, folder: Path) -> dict[str, Any]:
        """As a file in that folder that plays the same league."""
        plain = {key: getattr(self, key) for key in ("name", "format", "players", "deals", "confinement")}
        return {
            **plain,
            **{key: getattr(self, key) for key in keys.ONLY_FOR if getattr(self, key)},
            "games": list(self.setups),
            "seed": seed,
            "bots": [entries.written(program, folder) for program in self.bots],
            "limits": asdict(self.limits),
            "options": {game: dict(setup.options) for game, setup in self.setups.items()},
        }


def load(path: Path, say: entries.Say, name: str | None = None) -> Tournament:
    with toml.at(path):
        return parse(toml.read(path), say, source=path, name=name)


def parse(
    document: dict[str, Any],
    say: entries.Say,
    *,
    source: Path | None = None,
    name: str | None = None,
    bots: tuple[Program, ...] = (),
) -> Tournament:
    """`name` and `bots`, where given, take the place of the document's."""
    given = keys.section(document, keys.TOP)

    def value(key: str, default: Any, read: Callable[[Any], Any]) -> Any:
        with toml.at(key):
            return read(given[key]) if key in given else default

    form = value("format", FORMATS[0], lambda typed: spelling.choose(toml.text(typed), FORMATS, "format"))
    for key, owner in keys.ONLY_FOR.items():
        if key in given and form != owner:
            raise InputError(f'{key}: this key is for format = "{owner}". Remove it, or change the format.')
    name = name or value("name", source.stem if source else "league", toml.text)
    with toml.at("name"):
        name = folders.check_name(name)
    players = value("players", 2, lambda typed: toml.whole(typed, 2, 4))
    games = value("games", list(GAMES), lambda typed: [game_id(toml.text(game)) for game in toml.several(typed)])
    options = value("options", {}, _options)
    value("versions", None, _check_versions)
    checked = {
        "deals": value("deals", LADDER_DEALS if form == "ladder" else 100, lambda n: toml.whole(n, 1, 10**7)),
        "seed": value("seed", None, lambda typed: toml.whole(typed, 0, 2**63 - 1)),
        "limits": value("limits", Limits(), read_limits),
        "confinement": value("confinement", "auto", lambda t: spelling.choose(toml.text(t), CONFINEMENTS, "mode")),
        "hours": value("hours", None, lambda typed: toml.positive(typed, 10_000)),
        "max_games": value("max_games", None, lambda typed: toml.whole(typed, players, MOST_GAMES)),
    }
    rounds = value("rounds", None, lambda typed: toml.whole(typed, 1, entries.MOST_ENTRANTS))
    if form == "ladder" and not (checked["hours"] or checked["max_games"]):
        raise InputError("hours: a ladder needs a budget. Add hours = 8, or max_games = 100000.")
    if form == "gauntlet" and "challengers" not in given:
        raise InputError('challengers: a gauntlet needs some. Add challengers = ["NAME"], with the entrant to try.')

    bots = bots or entries.parse_all(given.get("bots"), source.parent if source else Path(), say)
    names = [program.name for program in bots]
    if len(bots) < players:
        lower = ", or lower players" if len(bots) >= 2 else ""
        raise InputError(f"bots: {len(bots)} are too few for a table of {players}. Add bots{lower}.")
    if rounds and rounds >= len(bots):
        raise InputError(f"rounds: {rounds} are more than each bot's {len(bots) - 1} opponents. Lower it.")
    tournament = Tournament(
        name=name,
        format=form,
        players=players,
        setups={game: get_game(game).setup(players, options.get(game, {})) for game in GAMES if game in games},
        bots=bots,
        rounds=rounds or (math.ceil(math.log2(len(bots))) if form == "swiss" else None),
        challengers=value(
            "challengers",
            (),
            lambda typed: tuple({spelling.choose(toml.text(t), names, "entrant"): 1 for t in toml.several(typed)}),
        ),
        source=source,
        **checked,
    )
    _check_size(tournament)
    return tournament


def _check_versions(value: object) -> None:
    """It ends the resolved file and is not read, so a key added below it would be lost in silence."""
    if isinstance(value, dict):
        keys.refuse_misplaced(value, ("arena", "bots"))
        if isinstance(bots := value.get("bots"), dict):
            keys.refuse_misplaced(bots, [name for name, version in bots.items() if "code " in str(version)])


def read_limits(value: object) -> Limits:
    limits = {}
    for key, typed in keys.section(value, keys.LIMITS).items():
        with toml.at(key):
            limits[key] = LIMITS[key](typed)
    return Limits(**limits)


def _options(value: object) -> dict[str, dict[str, Any]]:
    options: dict[str, dict[str, Any]] = {}
    keys.refuse_misplaced(value, [*GAMES, *ALIASES])
    for typed, chosen in toml.section(value).items():
        game = get_game(typed)
        with toml.at(game.id):
            if game.id in options:
                raise InputError("it is given twice. Keep only one.")
            options[game.id] = game.resolve_options(keys.section(chosen, game.options))
    return options


def _check_size(tournament: Tournament) -> None:
    field, players = len(tournament.bots), tournament.players
    if tournament.format == "ladder":
        return
    tables = math.comb(field, players)
    if tournament.rounds:
        tables = tournament.rounds * (field // players)
    elif tournament.challengers:
        tables -= math.comb(field - len(tournament.challengers), players)
    tables *= len(tournament.setups)
    if tables > MOST_TABLES:
        raise InputError(
            f"bots: {tables:,} tables are over the limit of {MOST_TABLES:,}. Enter fewer bots, or use "
            'format = "ladder" with hours = 8.'
        )
    if (games := tables * tournament.deals * players) > MOST_GAMES:
        raise InputError(f"deals: {games:,} games are over the limit of {MOST_GAMES:,}. Lower deals.")
