"""Finds the changes that would make new games incomparable with the stored ones, and stops the run."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from arena.config import game_options
from arena.config.model import TournamentConfig
from arena.entrants.entrant import Entrant
from arena.entrants.kinds.installed import HOUSE
from arena.errors import InputError
from arena.formats.format import Format, Plan, describe_change
from arena.league import bot_inputs
from arena.league.bot_inputs import BotInputs, Fingerprints
from arena.league.stored import StoredLeague
from arena.league.tournament import NOT_SET, league_settings, seeding_keys
from arena.sandbox.backend import unsupported_reason
from arena.spelling import quote
from arena.standings.results import StoredResults, stored_plan
from arena.store.reader import Store
from arena.store.state import LeagueSettings

MAX_CHANGES_SHOWN = 5


def require_same_league(
    league: StoredLeague,
    config: TournamentConfig,
    plan: Plan,
    entrant_changes: Iterable[str] = (),
    may_change_limits: bool = False,
) -> None:
    """Raise unless a run of this configuration may add games to the stored league."""
    league.require_all_games("a run")
    league.store.verify()
    changes = list(_setting_changes(league.store, config, plan))
    if not may_change_limits:
        changes += describe_limit_changes(league.store.settings.limits, config.rules.limits.to_dict())
    if league.store.settings.format == config.format.name:
        changes += entrant_changes
    if changes:
        more = f"; and {len(changes) - MAX_CHANGES_SHOWN} more" if len(changes) > MAX_CHANGES_SHOWN else ""
        raise InputError(
            f"{config.source or config.name}: this no longer matches the league in {league.folder}: "
            f"{'; '.join(changes[:MAX_CHANGES_SHOWN])}{more}. Games played under different settings cannot be "
            "combined in one league. Undo the change, or add --fresh to start again (the old league is kept under "
            "another name), or add --name OTHER to start a second one."
        )


def _setting_changes(store: Store, config: TournamentConfig, plan: Plan) -> Iterator[str]:
    before = store.settings
    now = league_settings(config, plan, before.seed if config.seed is None else config.seed)
    old = {"format": before.format, "players": before.players, "confinement": before.confinement}
    is_turned_off = (before.confinement, now.confinement) == ("auto", "off")
    if not before.confinement or (is_turned_off and unsupported_reason()):
        del old["confinement"]  # It is not known, or this machine has had no sandbox in either mode.
    yield from _differences(old, {"format": now.format, "players": now.players, "confinement": now.confinement})
    if before.seed != now.seed:
        yield "the seed has changed"
    if before.format == now.format:
        yield from _format_changes(store, config.format, plan)
    yield from _differences(store.state.seeding, seeding_keys(config))
    yield from _game_changes(before, now)


def describe_limit_changes(before: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    unset = {"game_seconds": NOT_SET}
    return _differences({**unset, **before}, {**unset, **now}, "limits.")


def _differences(before: Mapping[str, Any], now: Mapping[str, Any], prefix: str = "") -> list[str]:
    return [
        describe_change(prefix + key, before[key], now[key])
        for key in before
        if key in now and before[key] != now[key]
    ]


def _format_changes(store: Store, league_format: Format, now: Plan) -> Iterator[str]:
    before, results = stored_plan(store), StoredResults(store)
    yield from league_format.refused_changes(before, now, results)
    if results.rounds and not league_format.takes_newcomers:
        newcomers = [quote(bot) for bot in now.bots if bot not in results.entrants]
        newcomers += [game for game in now.games if game not in before.games]
        for name in newcomers:
            yield f"{name} cannot join a {league_format.name.title()} league that has begun"


def _game_changes(before: LeagueSettings, now: LeagueSettings) -> Iterator[str]:
    for game in before.games:
        if game not in now.games:
            yield f"{game} is no longer among the games"
            continue
        if before.games[game].rules_version != now.games[game].rules_version:
            yield f"the rules of {game} have changed"
        played = game_options.flatten(game_options.of_league(before, game))
        wanted = game_options.flatten(game_options.of_league(now, game))
        yield from _differences(played, wanted, f"options.{game}.")


def entrant_changes(
    store: Store, entrants: Sequence[Entrant], disqualified: Collection[str], inputs: Mapping[str, BotInputs]
) -> Iterator[str]:
    """Yield the changes to the stored entrants, for a league in which a bot cannot get a new version."""
    by_name, stored_inputs = {entrant.name: entrant for entrant in entrants}, store.state.inputs
    for name, stored in store.entrants.items():
        if name in disqualified:
            continue
        if name not in by_name:
            yield f"{quote(name)} is no longer among the bots, nor `disqualified`"
        elif not by_name[name].plays_as(code := stored.identity["code"], store.settings.players):
            is_house_bot = code.startswith(HOUSE) and by_name[name].fingerprint.startswith(HOUSE)
            yield f"the code of {quote(name)} has changed{' with this version of arena' if is_house_bot else ''}"
        elif differences := _differences(
            stored.identity, by_name[name].identity() | {"code": code}, f"for {quote(name)}, "
        ):
            yield from differences
        elif name in stored_inputs and name in inputs:
            yield from _input_changes(store, name, stored_inputs[name], inputs[name].fingerprints)


def _input_changes(store: Store, bot: str, before: Fingerprints, now: Fingerprints) -> Iterator[str]:
    """The organiser may repair a bot that has never moved, and may give a bot with faults something it lacked."""
    keys = bot_inputs.changed_keys(before, now)
    if not keys or not any(report.decisions for report in store.reports(bot).values()):
        return
    outcomes = store.outcomes()
    has_faults = outcomes.count(outcomes.faults > 0)[outcomes.names.index(bot)] > 0
    if not (has_faults and before.keys().isdisjoint(keys)):
        is_own_code = f"{bot_inputs.CODE}:" in keys  # Its own package has then changed too.
        for key in keys[:1] if is_own_code else keys:
            yield bot_inputs.describe_change(bot, key, before, now)
