"""Reads and validates a tournament file."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from arena import paths, spelling, toml_input, validation
from arena.config import course, entries, game_options, keys, site
from arena.config.model import SIMPLE_KEYS, LeagueRules, TournamentConfig
from arena.errors import InputError
from arena.formats import registry
from arena.formats.format import Format
from arena.formats.registry import FORMATS
from arena.games import ALIASES
from arena.plugins.games import GAMES, game_ids, get_game
from arena.plugins.limits import Limits
from arena.store import folders
from arena.store.state import RATE_BY

CONFINEMENT_MODES = ("auto", "required", "off")
LIMIT_READERS: dict[str, Callable[[Any], Any]] = {
    "move_seconds": lambda value: validation.positive_number(value, 3600),
    "start_seconds": lambda value: validation.positive_number(value, 3600),
    "game_seconds": lambda value: validation.positive_number(value, 86400),
    "memory_mb": lambda value: validation.whole_number(value, 32, 2**20),
}


def load_config(path: Path, name: str | None = None) -> TournamentConfig:
    """Load a tournament file, or describe a league for a folder of submissions. `name` renames the league."""
    if (path / folders.DATABASE).exists():
        raise InputError(f"{path} is a stored league. Give its tournament file: {path / folders.RESOLVED}.")
    if path.is_dir():
        folder = os.path.abspath(path)
        return parse_config({"name": os.path.basename(folder), "submissions": folder}, name=name)
    with validation.at(path):
        return parse_config(toml_input.read(path), source=path, name=name)


def load_rules(path: Path) -> LeagueRules:
    """Read only the rules of a tournament file, for `--rules`. Its inbox and its entrants need not exist."""
    with validation.at(path):
        _, values = _read_top_level(toml_input.read(path))
        if "seeding" in values.values:
            raise InputError(
                "seeding: these rules come from another league. Use the league-rules.toml of its site."
            )
        rules = read_rules(values.values, LeagueRules())
        _ = rules.setups
    return replace(rules, confinement="auto")  # A file from someone else must not turn the sandbox off.


def _read_top_level(document: dict[str, Any]) -> tuple[Format, validation.Keys]:
    """The format and the games come first, since their plugins decide which other keys exist."""
    league_format = _read_first(document, "format", lambda value: FORMATS.get(validation.text(value)))
    league_format = league_format or FORMATS.get(registry.DEFAULT)
    _read_first(document, "games", _read_games)
    return league_format, validation.Keys(keys.read_top_level(document, league_format))


def parse_config(document: dict[str, Any], source: Path | None = None, name: str | None = None) -> TournamentConfig:
    league_format, values = _read_top_level(document)
    folder = source.parent if source else Path()

    name = name or values.read("name", validation.text, source.stem if source else "league")
    with validation.at("name"):
        name = folders.check_league_name(name)
    rules = read_rules(values.values, LeagueRules())
    seeding = values.read("seeding", _read_league_name) if league_format.is_seeded else None
    if not seeding:  # Otherwise the rules are not complete until that league has been opened.
        _ = rules.setups
    values.read("versions", _check_versions)
    simple = {key: values.read(key, field.metadata["read"], field.default) for key, field in SIMPLE_KEYS.items()}
    roster_file = values.read("roster", lambda value: Path(paths.resolve_path(folder, validation.text(value))))
    submissions = values.read("submissions", partial(_read_submissions, folder, may_be_zip=bool(roster_file)))
    bots = None
    if "bots" in values.values and not (submissions and values.values["bots"] == []):
        bots = entries.describe_all(
            values.values["bots"], folder, submissions, len(simple["disqualified"]), may_be_finalists=bool(seeding)
        )
    bots, baselines = course.read_baselines(values, league_format, bots, folder)
    roster = course.read_roster_key(roster_file, submissions, bots or ())
    return TournamentConfig(
        name=name,
        format=league_format,
        deals=values.whole("deals", 1, 10**7, default=league_format.deals),
        rules=rules,
        bots=bots,
        source=source,
        submissions=submissions,
        roster=roster,
        roster_file=roster_file,
        baselines=baselines,
        site=values.read("publish", partial(_read_site, folder, submissions)),
        seeding=seeding,
        top=values.whole("top", rules.players, 10**6) if league_format.is_seeded else None,
        is_resolved_file="versions" in values.values,
        raw_keys=values.values,
        **simple,
    )


def _read_first(document: dict[str, Any], key: str, read: Callable[[Any], Any]) -> Any:
    """Read one key before the keys have been checked. Return None if it is missing."""
    matches = [typed for typed in document if spelling.find_match(typed, [key])]
    with validation.at(key):
        return read(document[matches[0]]) if matches else None


def read_rules(top_level: Mapping[str, Any], base: LeagueRules) -> LeagueRules:
    """Return `base` with the changes that the file's top-level keys make."""
    values = validation.Keys(top_level)
    return LeagueRules(
        games=values.read("games", _read_games, base.games),
        players=values.whole("players", 2, 4, default=base.players),
        options={**base.options, **values.read("options", partial(_read_options, base.options), {})},
        limits=values.read("limits", partial(read_limits, base=base.limits), base.limits),
        confinement=values.choice("confinement", CONFINEMENT_MODES, base.confinement, what="mode"),
        rate_by=values.choice("rate_by", RATE_BY, base.rate_by, what="way to rate"),
    )


def _read_games(value: object) -> tuple[str, ...]:
    return tuple(game_ids(validation.text_list(validation.as_list(value))))


def read_limits(section: object, base: Limits | None = None) -> Limits:
    limits = validation.Keys(keys.read_section(section, keys.LIMITS))
    return replace(base or Limits(), **{key: limits.read(key, LIMIT_READERS[key]) for key in limits.values})


def _read_options(inherited: Mapping[str, Mapping[str, Any]], section: object) -> dict[str, dict[str, Any]]:
    options: dict[str, dict[str, Any]] = {}
    keys.reject_misplaced(section, [*GAMES.names(), *ALIASES])
    for game_name, table in validation.toml_table(section).items():
        game = get_game(game_name)
        with validation.at(game.id):
            if game.id in options:
                raise InputError("this section is given twice. Keep only one.")
            changes = keys.read_section(table, game.options, "" if game.options else "This game has no options.")
            options[game.id] = game.resolve_options(game_options.merge(inherited.get(game.id, {}), changes))
    return options


def _read_league_name(value: object) -> str:
    if isinstance(value, list):
        raise InputError("this key names a stored league. List bots under `bots`, whose order gives the seeds.")
    return Path(validation.text(value)).name.removesuffix(".toml")


def _read_submissions(folder: Path, value: object, may_be_zip: bool) -> Path:
    path = paths.resolve_path(folder, validation.text(value))
    if not (os.path.isdir(path) or (may_be_zip and path.lower().endswith(".zip") and os.path.isfile(path))):
        raise InputError(f"{paths.missing_path_error('no folder', path)} Paths start from the tournament file.")
    return Path(path)


def _read_site(folder: Path, submissions: Path | None, value: object) -> site.SiteConfig:
    return site.read_site(
        folder, submissions, keys.read_section(value, site.KEYS) if isinstance(value, dict) else value
    )


def _check_versions(value: object) -> None:
    """`versions` is the last section of a resolved file, and is not used. Catch a key that was added below it."""
    if isinstance(value, dict):
        keys.reject_misplaced(value, ("arena", "bots"))
        if isinstance(bots := value.get("bots"), dict):
            keys.reject_misplaced(bots, [name for name, version in bots.items() if "code " in str(version)])
