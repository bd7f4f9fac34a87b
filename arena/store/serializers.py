"""The stored form of each value in a results file.

Every key and every position is written out here. So a field can be renamed or moved in the code without changing
what is on disk. A change to a stored form needs a new results format: see `schema.py`.
"""

from collections.abc import Sequence
from typing import Any

from arena.store.nights import Excerpt, Night, Start
from arena.store.records import BotReport, Fault, Note, Timing
from arena.store.settings import LeagueSettings
from arena.store.stages import Table
from arena.store.versions import SubmissionStatus, Version

SETTINGS_KEYS = ("format", "players", "deals", "seed", "limits", "games", "format_keys", "confinement")


def dump_settings(settings: LeagueSettings) -> dict[str, Any]:
    return {
        "format": settings.format,
        "players": settings.players,
        "deals": settings.deals,
        "seed": settings.seed,
        "limits": settings.limits,
        "games": settings.games,
        "format_keys": settings.format_keys,
        "confinement": settings.confinement,
    }


def load_settings(stored: dict[str, Any]) -> LeagueSettings:
    # Results format 1 stored the keys of the league's format beside the other settings.
    other_keys = {key: value for key, value in stored.items() if key not in SETTINGS_KEYS and value is not None}
    return LeagueSettings(
        format=stored["format"],
        players=stored["players"],
        deals=stored["deals"],
        seed=stored["seed"],
        limits=stored["limits"],
        games=stored["games"],
        format_keys=stored.get("format_keys", other_keys),
        confinement=stored.get("confinement"),
    )


def dump_table(table: Table) -> list[Any]:
    return [table.game, list(table.bots)]


def load_table(stored: Sequence[Any]) -> Table:
    game, bots = stored
    return Table(game=game, bots=tuple(bots))


def dump_fault(fault: Fault) -> list[Any]:
    stored = [fault.seat, fault.kind, fault.detail, fault.output, fault.decision]
    timing = fault.timing
    if timing or fault.cause:
        stored += [timing and [timing.limit, timing.used, list(timing.earlier_moves)], fault.cause]
    return stored


def load_fault(stored: Sequence[Any]) -> Fault:
    seat, kind, detail, *rest = stored
    output = rest[0] if rest else ""
    decision = rest[1] if len(rest) > 1 else None  # Results format 1 did not store it.
    timing = None
    if len(rest) > 2 and rest[2]:
        limit, used, earlier_moves = rest[2]
        timing = Timing(limit=limit, used=used, earlier_moves=tuple(earlier_moves))
    return Fault(
        seat=seat,
        kind=kind,
        detail=detail,
        output=output,
        decision=decision,
        timing=timing,
        cause=rest[3] if len(rest) > 3 else "",
    )


def dump_note(note: Note) -> list[Any]:
    return [note.text, note.values, note.is_printed, note.seat, note.decision]


def load_note(stored: Sequence[Any]) -> Note:
    text, values, is_printed, seat, decision = stored
    return Note(text=text, values=values, is_printed=is_printed, seat=seat, decision=decision)


def dump_report(report: BotReport) -> list[Any]:
    """Return the columns of `reports` that follow the entrant and the game."""
    return [
        report.decisions,
        report.seconds,
        report.slowest,
        report.start_seconds,
        report.peak_mb,
        report.log,
        report.waited,
        report.total_seconds,
        report.total_waited,
        report.finishes,
        report.hangs,
        report.restarts,
    ]


def load_report(stored: Sequence[Any]) -> BotReport:
    decisions, seconds, slowest, start_seconds, peak_mb, log, *rest = stored
    rest += [0] * (6 - len(rest))  # Earlier results formats have fewer columns.
    waited, total_seconds, total_waited, finishes, hangs, restarts = rest
    return BotReport(
        decisions=decisions,
        seconds=seconds,
        slowest=slowest,
        start_seconds=start_seconds,
        peak_mb=peak_mb,
        log=log,
        waited=waited,
        total_seconds=total_seconds,
        total_waited=total_waited,
        finishes=finishes,
        hangs=hangs,
        restarts=restarts,
    )


def dump_version(version: Version) -> list[Any]:
    return [version.bot, version.number, version.night, version.content, version.path, version.choices]


def load_version(stored: Sequence[Any]) -> Version:
    bot, number, night, content, path, choices = stored
    return Version(bot=bot, number=number, night=night, content=content, path=path, choices=choices)


def dump_receipt(receipt: SubmissionStatus) -> list[Any]:
    return [
        receipt.bot,
        receipt.version,
        receipt.state,
        receipt.reason,
        receipt.source,
        receipt.refused,
        receipt.is_listed,
        receipt.machine_failed,
    ]


def load_receipt(stored: Sequence[Any]) -> SubmissionStatus:
    bot, version, state, reason, source, refused, is_listed, *rest = stored
    return SubmissionStatus(
        bot=bot,
        version=version,
        state=state,
        reason=reason,
        source=source,
        refused=refused,
        is_listed=is_listed,
        machine_failed=bool(rest and rest[0]),  # Results format 2 did not store it.
    )


def dump_night(night: Night) -> list[Any]:
    start = night.start
    counts = [start.block, start.stage, start.round, start.scheduled, start.played]
    return [night.number, night.began, counts, night.playing, night.disqualified]


def load_night(stored: Sequence[Any]) -> Night:
    number, began, (block, stage, round_number, scheduled, played), playing, disqualified = stored
    start = Start(block=block, stage=stage, round=round_number, scheduled=scheduled, played=played)
    return Night(number=number, began=began, start=start, playing=playing, disqualified=disqualified)


def dump_excerpt(excerpt: Excerpt) -> list[Any]:
    return [excerpt.bot, excerpt.board, excerpt.career, excerpt.seeds]


def load_excerpt(stored: Sequence[Any]) -> Excerpt:
    bot, board, career, seeds = stored
    return Excerpt(bot=bot, board=board, career=career, seeds=seeds)
