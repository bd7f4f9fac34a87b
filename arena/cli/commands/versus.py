"""`arena versus`."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.cli import writing
from arena.cli.drawing.match import bars, show_result
from arena.cli.progress import Ticker
from arena.cli.terminal import count, percent, say
from arena.errors import ArenaError, InputError
from arena.league import entries, file, versus
from arena.league.running import run_league
from arena.league.versus import Match
from arena.workers.pool import LocalPool


def play(
    typed: tuple[str, str],
    document: dict[str, Any],
    margin: float,
    read: list[str],
    workers: int | None,
    results: Path,
    as_json: bool,
) -> None:
    first, second = (entries.from_argument(bot, say, read) for bot in typed)
    if first.name == second.name:
        labels = typed if typed[0] != typed[1] else (f"{first.name} (A)", f"{first.name} (B)")
        first, second = entries.renamed(first, labels[0]), entries.renamed(second, labels[1])
    tournament = file.parse({"deals": versus.MOST_DEALS, **document}, say, bots=(first, second))
    tournament = replace(tournament, plan=replace(tournament.plan, block_size=versus.BLOCK_SIZE))
    if "name" in document and (results / tournament.name).exists():
        raise InputError(f"{results / tournament.name} exists already. Give --save another name.")

    def show(match: Match) -> None:
        if ticker.is_due():
            ticker.show(bars(match), f"{count(match.record.total(), 'game')}: {percent(*match.test.pairs.share())}")

    match = Match(first.name, second.name, margin, "deals" not in document, show, say)
    try:
        with tempfile.TemporaryDirectory() as scratch, LocalPool(workers) as pool, Ticker() as ticker:
            folder = results if "name" in document else Path(scratch)
            ran = run_league(tournament, folder, pool, match)
    except KeyboardInterrupt:
        if match.record.total():
            match.interrupted = True
            _report(match, as_json)
        raise
    _report(match, as_json)
    if not ran.anyone_could_play:
        raise ArenaError("Neither bot could play: each forfeited, and no game was played out.")


def _report(match: Match, as_json: bool) -> None:
    if as_json:
        writing.write_json(match.summary())
    else:
        show_result(match)
