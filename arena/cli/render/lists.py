"""Draws plain lists: of bots, leagues, submissions and games."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from rich.table import Table

from arena.cli.terminal import new_table
from arena.safe_text import clean
from arena.store.records import GameRecord
from arena.store.versions import SubmissionStatus


def bots(rows: list[dict[str, Any]]) -> Table:
    table = new_table("name", "distribution", "version", "games")
    for row in rows:
        played = f"broken: {row['error'].splitlines()[-1]}" if row["error"] else ", ".join(row["games"])
        cells = (row["name"], row["distribution"], row["version"], played)
        table.add_row(*map(clean, cells), style="red" if row["error"] else "")
    return table


def leagues(rows: list[dict[str, Any]]) -> Table:
    table = new_table("name", ">format", ">bots", ">games", ">state", ">last run")
    for row in rows:
        share = row["state"] != "finished" and row["planned"]
        state = row["state"] + (f" {row['played'] / row['planned']:.0%}" if share else "")
        table.add_row(
            clean(row["name"]),
            f"night {row['night']}" if "night" in row else row["format"],
            str(row["bots"]),
            f"{row['played']:,}",
            state,
            row["last_run"],
        )
    return table


def submissions(receipts: Iterable[SubmissionStatus]) -> Table:
    table = new_table("bot", ">version", ">state", "problem")
    for bot, version, state, reason, *_ in receipts:
        cause = clean(reason.partition("\n")[0])
        table.add_row(clean(bot), str(version or ""), state, cause, style="red" if reason else "")
    return table


def games(records: Iterable[GameRecord]) -> Table:
    """A game that was simply won has no remark, since that would read as every bot's win."""
    table = new_table(">id", ">game", "seats, with their ranks", ">decisions", "remark")
    for stored in records:
        seats = ", ".join(f"{clean(name)} {rank}" for name, rank in zip(stored.seats, stored.ranks, strict=True))
        remark = ", ".join(Counter(fault.kind for fault in stored.faults)) or stored.ending.removeprefix("won")
        table.add_row(str(stored.id), clean(stored.game), seats, str(stored.decisions), clean(remark))
    return table
