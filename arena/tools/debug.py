"""A stored game as one of its bots met it, for `arena debug`."""

from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from arena import spelling
from arena.config import entries
from arena.engine.moves import Move
from arena.engine.view import View
from arena.entrants.entrant import Entrant, InstallContext, PythonEntrant
from arena.errors import InputError, Say
from arena.league.intake.archive import Archive
from arena.plugins.limits import Limits
from arena.referee import seeds
from arena.sandbox.confinement import Grants
from arena.store import versions
from arena.store.reader import Store
from arena.store.records import Fault, FaultKind, GameRecord
from arena.store.replay import positions
from arena.store.versions import Version


class Decision(NamedTuple):
    number: int
    view: View
    stored: Move | None
    """None where it faulted."""


@dataclass(frozen=True)
class Case:
    game: int
    entrant: PythonEntrant
    limits: Limits
    seed: int
    first_view: View
    decisions: list[Decision]
    last_view: View | None
    """None unless it is followed to the end."""
    fault: Fault | None
    is_cut_short: bool
    """Whether a decision was chosen."""
    remarks: list[str]


class SeedFinder:
    def __init__(self, store: Store) -> None:
        self._seed, self._excerpt = store.settings.seed, store.excerpt
        self._ids_before = [night.start.scheduled for night in store.nights()]

    def of(self, record: GameRecord, seat: int) -> int:
        """The one that the bot in that seat was sent. Feedback has only its own entrant's."""
        if self._excerpt:
            return self._excerpt.seeds[str(record.id)]
        seed = seeds.night_seed(self._seed, bisect_left(self._ids_before, record.id))
        return seeds.bot_seed(seeds.table_seed(seed, record.game, record.round, record.seats), record.deal, seat)


def case(store: Store, record: GameRecord, bot: str | None, seat: int | None, until: int | None, say: Say) -> Case:
    """`bot` is an entrant of the game, or any bot to put in one's place."""
    name = bot and _seated_as(store, record, bot)
    stand_in = entries.from_argument(bot, say) if bot and not name else None
    if store.excerpt:
        seat = _own_seat(store, record, seat, name)
    seat = _seat(record, seat, _seated_as(store, record, stand_in.name) if stand_in else name)
    identity = next(stored.identity for stored in store.entrants() if stored.name == record.seats[seat])
    if stand_in and name is None:
        entrant = replace(stand_in, settings=identity["settings"] | stand_in.settings)
    else:
        entrant = _as_entered(store, name or record.seats[seat], say)
    if not isinstance(entrant, PythonEntrant):
        raise InputError("debug is for Python bots. Print to stderr, and `arena replay` shows it at each decision.")
    remarks = [] if entrant.fingerprint == identity["code"] else ["Its code is not that which played this game."]
    fault = next((fault for fault in record.faults if fault.seat == seat), None)
    first_view, decisions, last_view = _views(store, record, seat, fault)
    if until is not None:
        decisions, last_view = _up_to(decisions, until), None
    return Case(
        game=record.id,
        entrant=entrant,
        limits=Limits(**store.settings.limits),
        seed=SeedFinder(store).of(record, seat),
        first_view=first_view,
        decisions=decisions,
        last_view=last_view,
        fault=fault,
        is_cut_short=until is not None,
        remarks=remarks,
    )


def _seated_as(store: Store, record: GameRecord, typed: str) -> str | None:
    """An entrant's name stands for the version of it that played."""
    names = {versions.split(key)[0]: key for key in record.seats} if store.night() else {}
    names = {name: name for name in record.seats} | names
    found = spelling.find(typed, names)
    return found and names[found]


def _own_seat(store: Store, record: GameRecord, chosen: int | None, name: str | None) -> int:
    assert store.excerpt
    own = store.names_of(store.excerpt.bot)
    seat = next(seat for seat, seated in enumerate(record.seats) if seated in own)
    if chosen not in (None, seat) or (name and name not in own):
        raise InputError(
            f"this feedback has the seed of {store.excerpt.bot} alone, in seat {seat}. Leave out --seat, and "
            "give --bot only a bot of your own."
        )
    return seat


def _seat(record: GameRecord, chosen: int | None, name: str | None) -> int:
    if chosen is None and name in record.seats:
        return record.seats.index(name)
    if chosen is None and len(record.faults) == 1:
        return record.faults[0].seat
    if chosen is None or chosen >= len(record.seats):
        seats = ", ".join(f"{seat} is {name}" for seat, name in enumerate(record.seats))
        absent = "" if chosen is None else f", and there is no seat {chosen}"
        raise InputError(
            f"in game {record.id}, seat {seats}{absent}. Name one with --bot, or say where it sits with --seat."
        )
    return chosen


def _as_entered(store: Store, name: str, say: Say) -> Entrant:
    version = next((version for version in store.versions() if version.stored_as == name), None)
    try:
        if version and version.path:
            return entries.renamed(_archived(store, version).find(InstallContext(say)), name)
        (entry,) = entries.as_entered(store.folder, [version.bot if version else name])
        return entries.parse(entry, store.folder, InstallContext(say))
    except (InputError, OSError) as error:
        raise InputError(
            f"{name} is not where the league had it: {error} Give --bot its path instead, with one bot in the file."
        ) from None


def _archived(store: Store, version: Version) -> Entrant:
    """From a copy, since nothing stops an unconfined bot from writing beside its files."""
    grants = Grants()
    with suppress(InputError):
        grants = entries.described(entries.as_entered(store.folder, [version.bot])[0], store.folder).grants
    return Archive(store.folder).copy_of(version).entrant(version, grants)


def _views(
    store: Store, record: GameRecord, seat: int, fault: Fault | None
) -> tuple[View, list[Decision], View | None]:
    """After a fault at a larger table, the seat's stored moves are a stand-in's."""
    catalogue, codes = store.setup(record.game).game.catalogue, record.codes
    first_view = next(positions(store, record)).view(seat)
    decisions: list[Decision] = []
    if fault and fault.kind == FaultKind.NO_START:
        return first_view, [], None
    for number, state in enumerate(positions(store, record)):
        is_its_fault = fault is not None and number in (fault.decision, record.decisions)
        if state.to_move == seat and is_its_fault:
            return first_view, [*decisions, Decision(number, state.view(seat), None)], None
        if state.to_move == seat and number < record.decisions:
            decisions.append(Decision(number, state.view(seat), catalogue.move(codes[number])))
    return first_view, decisions, state.view(seat)


def _up_to(decisions: list[Decision], last: int) -> list[Decision]:
    numbers = [decision.number for decision in decisions]
    if last not in numbers:
        nearest = ", ".join(map(str, sorted(sorted(numbers, key=lambda number: abs(number - last))[:4])))
        raise InputError(f"decision {last} is not this bot's. Its nearest are: {nearest or 'none'}.")
    return decisions[: numbers.index(last) + 1]
