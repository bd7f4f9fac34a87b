"""A tournament file, checked and with its defaults filled in."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from arena import saved_toml, spelling, typed
from arena.engine.setup import Setup
from arena.entrants.entrant import Entrant, Intake, Say
from arena.errors import InputError
from arena.formats import registry
from arena.formats.format import MOST_GAMES, Format, Plan
from arena.formats.registry import FORMATS
from arena.games import ALIASES, RELEASED
from arena.league import entries, keys, seeding
from arena.plugins.games import GAMES, game_ids, get_game
from arena.plugins.limits import Limits
from arena.sandbox.confinement import shortfall
from arena.store import folders
from arena.store.settings import Settings

CONFINEMENTS = ("auto", "required", "off")
MOST_TABLES = 300_000
LIMITS: dict[str, Callable[[Any], Any]] = {
    "move_seconds": lambda value: typed.positive(value, 3600),
    "start_seconds": lambda value: typed.positive(value, 3600),
    "game_seconds": lambda value: typed.positive(value, 86400),
    "memory_mb": lambda value: typed.whole(value, 32, 2**20),
}


@dataclass(frozen=True)
class Tournament:
    name: str
    format: Format
    plan: Plan
    setups: dict[str, Setup]
    bots: tuple[Entrant, ...]
    limits: Limits
    confinement: str
    seed: int | None
    source: Path | None = None
    disqualified: tuple[str, ...] = ()
    """They may be among the `bots`, and are not among the plan's."""
    seeding: dict[str, Any] = field(default_factory=dict)
    """The keys by which the bots were chosen and put in order."""

    @property
    def playing(self) -> tuple[Entrant, ...]:
        return tuple(bot for bot in self.bots if bot.name not in self.disqualified)

    def written(self, seed: int, folder: Path) -> dict[str, Any]:
        """As a file in that folder that plays the same league."""
        return {
            "name": self.name,
            "format": self.format.name,
            "players": self.plan.players,
            "deals": self.plan.deals,
            "confinement": self.confinement,
            **{key: value for key, value in self.plan.keys.items() if value is not None},
            **({"disqualified": list(self.disqualified)} if self.disqualified else {}),
            "games": list(self.setups),
            "seed": seed,
            "bots": [entries.written(entrant, folder) for entrant in self.bots],
            "limits": self.limits.as_data(),
            "options": {game: dict(setup.options) for game, setup in self.setups.items()},
        }

    def settings(self, seed: int) -> Settings:
        """As the store keeps them."""
        games = {
            game: {"rules_version": setup.game.rules_version, "options": dict(setup.options)}
            for game, setup in self.setups.items()
        }
        return Settings(
            format=self.format.name,
            players=self.plan.players,
            deals=self.plan.deals,
            seed=seed,
            limits=self.limits.as_data(),
            games=games,
            format_keys=dict(self.plan.keys),
            confinement=self.confinement,
        )


def load(
    path: Path, say: Say, name: str | None = None, results: Path | None = None, fresh: bool = False
) -> Tournament:
    with typed.at(path):
        return parse(saved_toml.read(path), say, source=path, name=name, results=results, fresh=fresh)


def parse(
    document: dict[str, Any],
    say: Say,
    *,
    source: Path | None = None,
    name: str | None = None,
    results: Path | None = None,
    bots: tuple[Entrant, ...] = (),
    fresh: bool = False,
) -> Tournament:
    """`name` and `bots`, where given, take the place of the document's. `fresh` ignores a stored league."""
    form = _format(document)
    games = _early(document, "games", lambda value: game_ids(typed.texts(typed.several(value))), RELEASED)
    rules = [get_game(game) for game in games]
    given = typed.Keys(keys.top_section(document, form))
    name = name or given.read("name", typed.text, source.stem if source else "league")
    with typed.at("name"):
        name = folders.check_name(name)
    players = given.whole("players", 2, 4, default=2)
    options = given.read("options", _options, {})
    setups = {game.id: game.setup(players, options.get(game.id, {})) for game in rules}
    given.read("versions", _check_versions)
    deals = given.whole("deals", 1, 10**7, default=form.deals)
    seed = given.whole("seed", 0, 2**63 - 1)
    limits = given.read("limits", read_limits, Limits())
    confinement = given.choice("confinement", CONFINEMENTS, "auto", what="mode")
    seeds = seeding.read(given, players) if form.is_seeded else {}
    stored = results / name if results and (results / name / folders.DATABASE).exists() else None

    # The entrants come last, since they may take a while to install.
    if confinement == "required" and (problem := shortfall()):
        anew = " and add --fresh" if stored else ""
        raise InputError(f'confinement: {problem}. Run elsewhere, or set confinement = "auto"{anew}.')
    intake = Intake(say, secrets_of(results, source), confined=confinement != "off")
    listed = partial(entries.parse_all, given.values.get("bots"), source.parent if source else Path(), intake)
    if seeds:
        own, begun = listed if "bots" in given.values else None, None if fresh else stored
        bots = seeding.entrants(seeds, own, results or Path("results"), begun, intake)
    bots = bots or listed()
    names = [entrant.name for entrant in bots]
    # A resolved file, which has `versions`, may name one that was taken out of the league that it comes from.
    earlier = [] if "disqualified" not in given.values else seeding.names_known_to(stored)
    out = given.read("disqualified", partial(_disqualified, [*names, *earlier], "versions" in given.values), ())
    plan = Plan(tuple(dict.fromkeys([*names, *out])), tuple(games), players, deals)
    if len(plan.bots) < players:
        lower = ", or lower players" if len(bots) >= 2 else ""
        raise InputError(f"bots: {len(bots)} are too few for a table of {players}. Add bots{lower}.")
    own_keys = form.read_keys(
        typed.Keys({key: given.values[key] for key in form.keys if key in given.values}), plan
    )
    plan = replace(plan, keys=_as_stored(own_keys), bots=tuple(bot for bot in plan.bots if bot not in out))
    _check_size(form, plan)
    return Tournament(name, form, plan, setups, bots, limits, confinement, seed, source, out, seeds)


def _disqualified(known: list[str], takes_any: bool, value: object) -> tuple[str, ...]:
    spelt = () if value == [] else typed.texts(value)
    among = list(dict.fromkeys([*known, *(spelt if takes_any else ())]))
    return tuple(dict.fromkeys(spelling.choose(name, among, "entrant") for name in spelt))


def secrets_of(results: Path | None, source: Path | None) -> tuple[str, ...]:
    """What no bot and no build may read."""
    return tuple(os.path.abspath(path) for path in (results, source) if path)


def _early(document: dict[str, Any], key: str, read: Callable[[Any], Any], default: Any) -> Any:
    """Reads a key that decides which other keys there are."""
    spelt = [found for found in document if spelling.find(found, [key])]
    with typed.at(key):
        return read(document[spelt[0]]) if spelt else default


def _format(document: dict[str, Any]) -> Format:
    form: Format = _early(document, "format", lambda value: FORMATS.get(typed.text(value)), None)
    return form or FORMATS.get(registry.DEFAULT)


def _as_stored(own_keys: dict[str, Any]) -> dict[str, Any]:
    """A tuple becomes a list now, or a resume would take that for a change."""
    for key, value in own_keys.items():
        with typed.at(key):
            typed.plain_data([] if value is None else list(value) if isinstance(value, tuple) else value)
    stored: dict[str, Any] = json.loads(json.dumps(own_keys))
    return stored


def _check_versions(value: object) -> None:
    """It ends the resolved file and is not read, so a key added below it would be lost in silence."""
    if isinstance(value, dict):
        keys.refuse_misplaced(value, ("arena", "bots"))
        if isinstance(bots := value.get("bots"), dict):
            keys.refuse_misplaced(bots, [name for name, version in bots.items() if "code " in str(version)])


def read_limits(section: object) -> Limits:
    limits = {}
    for key, value in keys.section(section, keys.LIMITS).items():
        with typed.at(key):
            limits[key] = LIMITS[key](value)
    return Limits(**limits)


def _options(section: object) -> dict[str, dict[str, Any]]:
    options: dict[str, dict[str, Any]] = {}
    keys.refuse_misplaced(section, [*GAMES.names(), *ALIASES])
    for spelt, chosen in typed.section(section).items():
        game = get_game(spelt)
        with typed.at(game.id):
            if game.id in options:
                raise InputError("it is given twice. Keep only one.")
            way_out = "" if game.options else "This game has no options."
            options[game.id] = game.resolve_options(keys.section(chosen, game.options, way_out))
    return options


def _check_size(form: Format, plan: Plan) -> None:
    tables = form.most_tables(plan) * len(plan.games)
    if tables > MOST_TABLES:
        raise InputError(
            f"bots: {tables:,} tables are over the limit of {MOST_TABLES:,}. Enter fewer bots, or use "
            f"{registry.FOR_A_LARGE_FIELD}."
        )
    if (games := tables * plan.deals * plan.players) > MOST_GAMES:
        raise InputError(f"deals: {games:,} games are over the limit of {MOST_GAMES:,}. Lower deals.")
