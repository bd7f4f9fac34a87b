"""A tournament file, checked and with its defaults filled in."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from arena import paths, spelling, toml_input, validation
from arena.config import entries, game_options, keys, publishing
from arena.config.publishing import Publishing
from arena.engine.setup import Setup
from arena.entrants import privacy
from arena.entrants.entrant import Entrant, InstallContext
from arena.entrants.kinds.installed import Installed
from arena.entrants.kinds.submission import Submission
from arena.errors import InputError, Say
from arena.formats import registry
from arena.formats.format import MOST_GAMES, Format, Plan
from arena.formats.registry import FORMATS
from arena.games import ALIASES
from arena.league import seeding
from arena.league.bot_inputs import Inputs
from arena.league.intake.archive import Archive
from arena.plugins.games import GAMES, game_ids, get_game
from arena.plugins.limits import Limits
from arena.sandbox.confinement import unsupported_reason
from arena.store import folders, versions
from arena.store.settings import LeagueSettings

CONFINEMENTS = ("auto", "required", "off")
MOST_TABLES = 300_000
BUILD_SECONDS = 90.0
LIMITS: dict[str, Callable[[Any], Any]] = {
    "move_seconds": lambda value: validation.positive(value, 3600),
    "start_seconds": lambda value: validation.positive(value, 3600),
    "game_seconds": lambda value: validation.positive(value, 86400),
    "memory_mb": lambda value: validation.whole(value, 32, 2**20),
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
    submissions: Path | None = None
    document: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The file's keys, for those that can be read only once its entrants are known."""
    is_match: bool = False
    """Whether `versus` plays it, between bots that the user has named. No file can ask for this."""
    measures_luck: bool = False
    """Only in a match."""
    inputs: Mapping[str, Inputs] = field(default_factory=dict, compare=False)
    """The dependencies and granted files of each bot that plays, once a run has read them."""
    site: Publishing | None = None
    """It is left out of the resolved file, so that a copy of the league does not replace the site."""
    build_seconds: float = BUILD_SECONDS
    """For each package that is submitted, or that a season lists."""
    withdraws_missing: bool = False
    """Whether a night may begin although most submissions have vanished. No file can ask for this."""

    @property
    def awaits_entrants(self) -> bool:
        """Whether a run takes them in. Until then, `bots` are only those that are listed, and the plan has none."""
        return self.format.is_season or self.submissions is not None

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
            **({"build_seconds": self.build_seconds} if self.build_seconds != BUILD_SECONDS else {}),
            "games": list(self.setups),
            "seed": seed,
            "bots": [entries.written(entrant, folder) for entrant in self.bots],
            "limits": self.limits.as_data(),
            "options": {game: dict(setup.options) for game, setup in self.setups.items()},
        }

    def settings(self, seed: int) -> LeagueSettings:
        """As the store keeps them."""
        games = {
            game: {"rules_version": setup.game.rules_version, "options": dict(setup.options)}
            for game, setup in self.setups.items()
        }
        return LeagueSettings(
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
    """Of a file, or of a folder of submissions."""
    if (path / folders.DATABASE).exists():
        raise InputError(f"{path} is a stored league. Give its tournament file: {path / folders.RESOLVED}.")
    if path.is_dir():
        folder = os.path.abspath(path)
        return parse({"name": os.path.basename(folder), "submissions": folder}, say, name=name, results=results)
    with validation.at(path):
        return parse(toml_input.read(path), say, source=path, name=name, results=results, fresh=fresh)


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
    own_games = _early(document, "games", lambda value: game_ids(validation.texts(validation.several(value))), None)
    given = validation.Keys(keys.top_section(document, form))
    name = name or given.read("name", validation.text, source.stem if source else "league")
    with validation.at("name"):
        name = folders.check_name(name)
    stored = results / name if results and (results / name / folders.DATABASE).exists() else None
    begun = None if fresh else stored
    base = (
        seeding.inherited_rules(given, results or Path("results"), begun, say)
        if form.is_seeded
        else seeding.Rules()
    )
    games = own_games or base.games
    players = given.whole("players", 2, 4, default=base.players)
    options = {**base.options, **given.read("options", partial(_options, base.options), {})}
    setups = {game.id: game.setup(players, options.get(game.id, {})) for game in map(get_game, games)}
    given.read("versions", _check_versions)
    deals = given.whole("deals", 1, 10**7, default=form.deals)
    seed = given.whole("seed", 0, 2**63 - 1)
    limits = given.read("limits", partial(read_limits, base=base.limits), base.limits)
    confinement = given.choice("confinement", CONFINEMENTS, base.confinement, what="mode")
    seeds = seeding.read(given, players) if form.is_seeded else {}
    folder = source.parent if source else Path()
    submissions = given.read("submissions", partial(_submissions, folder))
    site = given.read("publish", partial(_site, folder, submissions))

    if results and source and "versions" in given.values:
        _refuse_its_own_archive(source, results / name, changes_it=form.is_season or fresh)

    # The entrants come last, since they may take a while to install.
    if confinement == "required" and (problem := unsupported_reason()):
        anew = " and add --fresh" if stored else ""
        raise InputError(f'confinement: {problem}. Run elsewhere, or set confinement = "off"{anew}.')
    plan = Plan((), tuple(games), players, deals)
    tournament = Tournament(
        name,
        form,
        plan,
        setups,
        (),
        limits,
        confinement,
        seed,
        source,
        (),
        seeds,
        submissions,
        given.values,
        site=site,
        build_seconds=given.read("build_seconds", lambda value: validation.positive(value, 86400), BUILD_SECONDS),
    )
    intake = InstallContext(
        say, secrets_of(results, source), confinement != "off", private=private_folders(tournament)
    )
    if submissions:
        _refuse_without_a_sandbox(tournament, "the submissions")
    if form.is_season:
        tournament = replace(tournament, plan=_with_own_keys(tournament, plan))
    listed = partial(_listed, tournament, intake, begun)
    if tournament.awaits_entrants:
        return replace(tournament, bots=listed())
    if seeds:
        own = listed if "bots" in given.values else None
        bots = seeding.entrants(
            seeds, own, results or Path("results"), begun, folder, partial(_take, tournament, intake), say
        )
    bots = bots or listed()
    earlier = seeding.names_known_to(stored) if "disqualified" in given.values else []
    return seated(tournament, bots, disqualified(tournament, [*(entrant.name for entrant in bots), *earlier]))


def _refuse_its_own_archive(resolved: Path, league: Path, changes_it: bool) -> None:
    if changes_it and resolved.resolve().parent == league.resolve() and Archive(league).folder.exists():
        raise InputError(
            "its bots lie in the archive of the league that it would change. Run that league's own file, or add "
            "--name OTHER."
        )


def _submissions(folder: Path, value: object) -> Path:
    if not os.path.isdir(path := paths.locate(folder, validation.text(value))):
        raise InputError(f"{paths.missing('no folder', path)} Paths start from the tournament file.")
    return Path(path)


def _site(folder: Path, submissions: Path | None, value: object) -> Publishing:
    if isinstance(value, dict):
        keys.refuse_misplaced(value, publishing.KEYS)
    return publishing.read(value, folder, submissions)


def _refuse_without_a_sandbox(tournament: Tournament, what: str) -> None:
    if tournament.confinement == "auto" and (problem := unsupported_reason()):
        where = "the tournament file"
        if not tournament.source:
            where = f"a tournament file that has submissions = {json.dumps(str(tournament.submissions))}"
        raise entries.NoSandbox(
            f"{what} cannot run in a sandbox here: {problem}. Run on a Linux that has one. "
            f'Or, if you trust every bot, put confinement = "off" in {where}.'
        )


def _take(tournament: Tournament, intake: InstallContext, entrant: Entrant) -> Entrant:
    """Find, fetch or build an entrant that the file describes, unless a night will do that."""
    entrant = entries.beside(tournament.submissions, entrant)
    if not isinstance(entrant, Installed | entries.Terms):
        _refuse_without_a_sandbox(tournament, "a bot that is not an installed plugin")
    is_fetched_nightly = tournament.format.is_season and isinstance(entrant, Submission)
    if is_fetched_nightly or isinstance(entrant, entries.Terms):
        return entries.named(entrant, entrant.name)
    return entries.found(entrant, intake)


def _listed(tournament: Tournament, intake: InstallContext, begun: Path | None) -> tuple[Entrant, ...]:
    listed, out = tournament.document.get("bots"), tournament.document.get("disqualified", [])
    if tournament.submissions and listed in (None, []):
        return ()
    if listed is None:
        known = [
            versions.split(name)[0] if tournament.format.is_season else name
            for name in seeding.names_known_to(begun)
        ]
        listed = entries.every_installed(known)
    folder = tournament.source.parent if tournament.source else Path()
    take = partial(_take, tournament, intake)
    entrants = entries.parse_all(listed, folder, take, len(out) if isinstance(out, list) else 1)
    if intake.confined:
        privacy.refuse_claims_on_rivals(entrants, tournament.submissions)
    return entrants


def disqualified(tournament: Tournament, known: list[str]) -> tuple[str, ...]:
    """A name must be `known`, unless its entrant may have gone: from the folder, or from a resolved file."""
    takes_any = tournament.submissions is not None or "versions" in tournament.document
    read = partial(_disqualified, known, takes_any)
    return tuple(validation.Keys(tournament.document).read("disqualified", read, ()))


def seated(tournament: Tournament, bots: Sequence[Entrant], out: tuple[str, ...]) -> Tournament:
    """With its entrants, and with the keys that depend on them."""
    plan = replace(tournament.plan, bots=tuple(dict.fromkeys([*(entrant.name for entrant in bots), *out])))
    if len(plan.bots) < plan.players:
        lower = ", or lower players" if len(bots) >= 2 else ""
        raise InputError(f"bots: {len(bots)} are too few for a table of {plan.players}. Add bots{lower}.")
    plan = replace(_with_own_keys(tournament, plan), bots=tuple(bot for bot in plan.bots if bot not in out))
    _check_size(tournament.format, plan)
    return replace(tournament, plan=plan, bots=tuple(bots), disqualified=out)


def _with_own_keys(tournament: Tournament, plan: Plan) -> Plan:
    form, document = tournament.format, tournament.document
    given = validation.Keys({key: document[key] for key in form.keys if key in document})
    return replace(plan, keys=_as_stored(form.read_keys(given, plan)))


def _disqualified(known: list[str], takes_any: bool, value: object) -> tuple[str, ...]:
    spelt = () if value == [] else validation.texts(value)
    strangers = [name for name in spelt if takes_any and not spelling.find(name, set(known))]
    among = list(dict.fromkeys([*known, *strangers]))
    return tuple(dict.fromkeys(spelling.choose(name, among, "entrant") for name in spelt))


def secrets_of(results: Path | None, source: Path | None) -> tuple[str, ...]:
    """What no bot and no build may read."""
    return tuple(os.path.abspath(path) for path in (results, source) if path)


def private_folders(tournament: Tournament) -> tuple[str, ...]:
    """Return the folders that usually hold the league's entrants."""
    own = tournament.source.parent if tournament.source else None
    return tuple(os.path.abspath(folder) for folder in (own, tournament.submissions) if folder)


def _early(document: dict[str, Any], key: str, read: Callable[[Any], Any], default: Any) -> Any:
    """Reads a key that decides which other keys there are."""
    spelt = [found for found in document if spelling.find(found, [key])]
    with validation.at(key):
        return read(document[spelt[0]]) if spelt else default


def _format(document: dict[str, Any]) -> Format:
    form: Format = _early(document, "format", lambda value: FORMATS.get(validation.text(value)), None)
    return form or FORMATS.get(registry.DEFAULT)


def _as_stored(own_keys: dict[str, Any]) -> dict[str, Any]:
    """A tuple becomes a list now, or a resume would take that for a change."""
    for key, value in own_keys.items():
        with validation.at(key):
            validation.plain_data([] if value is None else list(value) if isinstance(value, tuple) else value)
    stored: dict[str, Any] = json.loads(json.dumps(own_keys))
    return stored


def _check_versions(value: object) -> None:
    """It ends the resolved file and is not read, so a key added below it would be lost in silence."""
    if isinstance(value, dict):
        keys.refuse_misplaced(value, ("arena", "bots"))
        if isinstance(bots := value.get("bots"), dict):
            keys.refuse_misplaced(bots, [name for name, version in bots.items() if "code " in str(version)])


def read_limits(section: object, base: Limits | None = None) -> Limits:
    limits = {}
    for key, value in keys.section(section, keys.LIMITS).items():
        with validation.at(key):
            limits[key] = LIMITS[key](value)
    return replace(base or Limits(), **limits)


def _options(inherited: Mapping[str, Mapping[str, Any]], section: object) -> dict[str, dict[str, Any]]:
    options: dict[str, dict[str, Any]] = {}
    keys.refuse_misplaced(section, [*GAMES.names(), *ALIASES])
    for spelt, chosen in validation.section(section).items():
        game = get_game(spelt)
        with validation.at(game.id):
            if game.id in options:
                raise InputError("it is given twice. Keep only one.")
            way_out = "" if game.options else "This game has no options."
            own = keys.section(chosen, game.options, way_out)
            options[game.id] = game.resolve_options(game_options.merged(inherited.get(game.id, {}), own))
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
