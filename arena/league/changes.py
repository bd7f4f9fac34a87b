"""What must stay the same for results to be comparable, and what has not."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from arena import toml_input
from arena.config import game_options
from arena.config.tournament_file import Tournament
from arena.entrants.entrant import Entrant
from arena.entrants.kinds.installed import HOUSE
from arena.errors import InputError
from arena.formats.format import changed
from arena.league import bot_inputs
from arena.league.bot_inputs import Fingerprints
from arena.sandbox.confinement import unsupported_reason
from arena.spelling import quote
from arena.standings.results import StoredResults, stored_plan
from arena.store import folders
from arena.store.reader import Store, StoredEntrant
from arena.store.settings import LeagueSettings

UNSET_LIMITS: dict[str, Any] = {"game_seconds": "not set"}


def find(tournament: Tournament, store: Store) -> Iterator[str]:
    """Each change that would mix unlike results."""
    before = _stored_settings(tournament, store)
    now = tournament.settings(before.seed if tournament.seed is None else tournament.seed)
    if (before.confinement, now.confinement) == ("auto", "off") and unsupported_reason():
        before = replace(before, confinement="off")  # On this machine, the league has had no sandbox either way.
    for key in ("format", "players", "confinement"):
        if getattr(before, key) not in (None, getattr(now, key)):
            yield changed(key, getattr(before, key), getattr(now, key))
    yield from _differences(UNSET_LIMITS | before.limits, UNSET_LIMITS | now.limits, "limits.")
    if before.seed != now.seed:
        yield "the seed has changed"
    if before.format == now.format:
        yield from _refused_by_the_format(tournament, store, before)
    yield from _differences(store.metadata("seeding", {}), tournament.seeding, "")
    yield from _changes_to_games(before, now)
    if not (tournament.format.is_season or store.night()):  # There, a change is a new version.
        yield from _changes_to_entrants(tournament, store)


def _changes_to_entrants(tournament: Tournament, store: Store) -> Iterator[str]:
    entrants = {entrant.name: entrant for entrant in tournament.bots}
    inputs = bot_inputs.recall(store)
    for stored in store.entrants():
        if stored.name in tournament.disqualified:
            continue
        if stored.name in entrants:
            own = list(_changes_to(stored, entrants[stored.name]))
            yield from own or _changes_to_inputs(stored.name, inputs.get(stored.name), tournament, store)
        else:
            yield f"{quote(stored.name)} is no longer among the bots, nor `disqualified`"


def _changes_to_inputs(
    bot: str, before: Fingerprints | None, tournament: Tournament, store: Store
) -> Iterator[str]:
    """The organiser may repair a bot that has never moved, and give a bot with faults something that it lacked."""
    if before is None or bot not in tournament.inputs:
        return
    now = tournament.inputs[bot].fingerprints
    keys = bot_inputs.changed_keys(before, now)
    if not keys or not any(report.decisions for report in store.reports(bot).values()):
        return
    outcomes = store.outcomes()
    has_faults = outcomes.count(outcomes.faults > 0)[outcomes.names.index(bot)] > 0
    if not (has_faults and before.keys().isdisjoint(keys)):
        is_own_code = f"{bot_inputs.CODE}:" in keys  # Its own package has then changed too.
        yield from (bot_inputs.describe(bot, key, before, now) for key in (keys[:1] if is_own_code else keys))


def _stored_settings(tournament: Tournament, store: Store) -> LeagueSettings:
    """Results format 1 kept some only in the resolved tournament file."""
    settings = store.settings
    if settings.confinement:
        return settings
    try:
        written = toml_input.read(store.folder / folders.RESOLVED)
    except InputError:
        return settings
    format_keys = {key: written[key] for key in tournament.format.keys if key in written}
    return replace(settings, confinement=written.get("confinement"), format_keys=format_keys | settings.format_keys)


def _differences(before: Mapping[str, Any], now: Mapping[str, Any], prefix: str) -> Iterator[str]:
    return (
        changed(prefix + key, before[key], now[key]) for key in before if key in now and before[key] != now[key]
    )


def _refused_by_the_format(tournament: Tournament, store: Store, settings: LeagueSettings) -> Iterator[str]:
    form, now, results = tournament.format, tournament.plan, StoredResults(store)
    before = replace(stored_plan(store), keys=settings.format_keys)
    yield from form.refused_changes(before, now, results)
    if results.rounds and not form.takes_newcomers:
        newcomers = [quote(bot) for bot in now.bots if bot not in results.entrants]
        newcomers += [game for game in now.games if game not in before.games]
        yield from (f"{name} cannot join a {form.name.title()} league that has begun" for name in newcomers)


def _changes_to_games(before: LeagueSettings, now: LeagueSettings) -> Iterator[str]:
    for game, rules in before.games.items():
        if game not in now.games:
            yield f"{game} is no longer among the games"
            continue
        if rules["rules_version"] != now.games[game]["rules_version"]:
            yield f"the rules of {game} have changed"
        played, wanted = (game_options.flattened(game_options.as_stored(own, game)) for own in (before, now))
        yield from _differences(played, wanted, f"options.{game}.")


def _changes_to(stored: StoredEntrant, entrant: Entrant) -> Iterator[str]:
    before, now = dict(stored.identity), entrant.identity()
    if now["code"] == HOUSE and before["class"] == now["class"]:
        before["code"] = HOUSE  # Format 1 stored a hash of all the house bots' files.
    if before["code"] != now["code"]:
        yield f"the code of {quote(stored.name)} has changed"
    else:
        yield from _differences(before, now, f"for {quote(stored.name)}, ")
