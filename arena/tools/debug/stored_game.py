"""Rebuilds what one bot saw in a stored game, so that the bot can play it again."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from arena import spelling
from arena.config import entries
from arena.engine.moves import Move
from arena.engine.view import View
from arena.entrants.entrant import Entrant, InstallContext, PythonEntrant
from arena.errors import InputError, Say
from arena.league.entrants import entrant_from_argument, find_entrant, stored_entries
from arena.league.intake.archive import Archive
from arena.league.stored import StoredLeague
from arena.plugins.limits import Limits
from arena.sandbox.restrictions import Permissions
from arena.store.reader import Store, StoredEntrant
from arena.store.records import Fault, FaultKind, GameRecord
from arena.store.replay import positions


class Turn(NamedTuple):
    """One of the bot's decisions."""

    number: int
    view: View
    stored_move: Move | None
    """None if the bot faulted here."""


@dataclass(frozen=True)
class StoredSeat:
    """One seat of a stored game, and the bot that will play it."""

    game: int
    entrant: PythonEntrant
    has_same_code: bool
    """Whether this is the code that played the stored game."""
    limits: Limits
    seed: int
    first_view: View
    turns: list[Turn]
    last_view: View | None
    """None unless the bot follows the game to its end."""
    fault: Fault | None
    stops_early: bool
    """Whether the user chose a decision to stop at."""


def load_seat(
    league: StoredLeague, game: int, bot: str | None, seat: int | None, until: int | None, say: Say
) -> StoredSeat:
    """`bot` is an entrant of the game, or another bot to put in its place. `until` is the last decision."""
    store, record = league.store, league.store.game(game)
    key = _key_in_game(store, record, bot) if bot else None
    substitute = None
    if bot and not key:
        league_bots = {entrant.bot for entrant in store.entrants.values()} - {*entries.installed_names()}
        if not os.path.exists(bot) and spelling.find_match(bot, league_bots):
            raise InputError(f"{bot} did not play in game {game}. Its bots are {' and '.join(record.seats)}.")
        substitute = entrant_from_argument(bot, say)
    if seat is None:
        likely_bot = league.owner or (substitute.name if substitute else "")
        seat = _usual_seat(record, key or _key_in_game(store, record, likely_bot))
    if seat is None or seat >= len(record.seats):
        seats = ", ".join(f"{number} is {name}" for number, name in enumerate(record.seats))
        absent = "" if seat is None else f", and there is no seat {seat}"
        raise InputError(f"in game {game}, seat {seats}{absent}. Choose one with --bot, or with --seat.")
    seed, identity = league.bot_seed(record, seat), store.entrants[record.seats[seat]].identity
    if substitute:
        entrant = replace(substitute, settings=identity["settings"] | substitute.settings)
    else:
        entrant = _stored_entrant(store, store.entrants[key or record.seats[seat]], say)
    if not isinstance(entrant, PythonEntrant):
        raise InputError("debug is for Python bots. Print to stderr, and `arena replay` shows it at each decision.")
    fault = next((fault for fault in record.faults if fault.seat == seat), None)
    first_view, turns, last_view = _views(store, record, seat, fault)
    return StoredSeat(
        game=game,
        entrant=entrant,
        has_same_code=entrant.fingerprint == identity["code"],
        limits=Limits(**store.settings.limits),
        seed=seed,
        first_view=first_view,
        turns=turns if until is None else _turns_up_to(turns, until),
        last_view=last_view if until is None else None,
        fault=fault,
        stops_early=until is not None,
    )


def _key_in_game(store: Store, record: GameRecord, name: str) -> str | None:
    """A bot's name stands for the version of it that played."""
    keys = {key: key for key in record.seats} | {store.entrants[key].bot: key for key in record.seats}
    found = spelling.find_match(name, keys)
    return found and keys[found]


def _usual_seat(record: GameRecord, key: str | None) -> int | None:
    """Return the seat of that entrant, or else the only seat that faulted."""
    if key:
        return record.seats.index(key)
    return record.faults[0].seat if len(record.faults) == 1 else None


def _stored_entrant(store: Store, stored: StoredEntrant, say: Say) -> Entrant:
    versions = {(version.bot, version.number): version for version in store.versions()}
    version = versions.get((stored.bot, stored.version))
    try:
        if not (version and version.path):
            (entry,) = stored_entries(store, [stored.bot])
            return find_entrant(entries.describe(entry, store.folder), InstallContext(say))
        grants = Permissions()
        with suppress(InputError):
            grants = entries.describe(stored_entries(store, [stored.bot])[0], store.folder).permissions
        # The bot runs from a copy, since nothing stops it from writing beside its files here.
        described = Archive(store.folder).cached_copy(version).describe(version, grants)
        return described.find(InstallContext(say)).renamed(stored.key)
    except (InputError, OSError) as error:
        raise InputError(
            f"{stored.key} is not where the league had it: {error} "
            "Give --bot its path instead, with one bot in the file."
        ) from None


def _views(
    store: Store, record: GameRecord, seat: int, fault: Fault | None
) -> tuple[View, list[Turn], View | None]:
    """Stop at the bot's fault. At a larger table, the seat's later moves were made at random for it."""
    catalogue, codes = store.setup(record.game).game.catalogue, record.codes
    first_view = next(positions(store, record)).view(seat)
    turns: list[Turn] = []
    if fault and fault.kind == FaultKind.NO_START:
        return first_view, [], None
    for number, state in enumerate(positions(store, record)):
        is_at_fault = fault is not None and number in (fault.decision, record.decisions)
        if state.to_move == seat and is_at_fault:
            return first_view, [*turns, Turn(number, state.view(seat), None)], None
        if state.to_move == seat and number < record.decisions:
            turns.append(Turn(number, state.view(seat), catalogue.move(codes[number])))
    return first_view, turns, state.view(seat)


def _turns_up_to(turns: list[Turn], last: int) -> list[Turn]:
    numbers = [turn.number for turn in turns]
    if last not in numbers:
        nearest = ", ".join(map(str, sorted(sorted(numbers, key=lambda number: abs(number - last))[:4])))
        raise InputError(f"this bot did not make decision {last}. Its nearest decisions are: {nearest or 'none'}.")
    return turns[: numbers.index(last) + 1]
