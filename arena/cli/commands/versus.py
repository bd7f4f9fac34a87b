"""`arena versus`."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from rich.table import Table
from rich.text import Text

from arena.cli import writing
from arena.cli.drawing.leaderboard import title_of
from arena.cli.progress import Ticker
from arena.cli.terminal import clean, count, new_table, out, percent, say, show_output
from arena.errors import ArenaError, InputError
from arena.league import entries, file, versus
from arena.league.running import run_league
from arena.league.versus import Match
from arena.workers.pool import LocalPool

BAR_WIDTH = 40


def _bars(match: Match) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(max_width=22, no_wrap=True)
    rows = ((match.first, "wins", "green"), ("drawn", "draws", "yellow"), (match.second, "losses", "red"))
    for label, kind, colour in rows:
        share = match.record[kind] / match.record.total()
        bar = Text(("█" * round(share * BAR_WIDTH)).ljust(BAR_WIDTH, "·"), colour)
        grid.add_row(clean(label), bar, f"{match.record[kind]:>6,}", f"{share:>6.1%}")
    return grid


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
            ticker.show(
                _bars(match), f"{count(match.record.total(), 'game')}: {percent(*match.test.pairs.share())}"
            )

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
        return
    first, second, margin = clean(match.first), clean(match.second), match.test.margin
    table = new_table("", ">score (95% interval)", ">games")
    for game, tally in match.by_game.items():
        table.add_row(title_of(game), percent(*tally.share()), f"{tally.count:,}")
    if len(match.by_game) > 1:
        table.add_row("Overall", percent(*match.test.pairs.share()), f"{match.record.total():,}")
    out.print(_bars(match), "", f"The score of {first}:", table, "", sep="\n")
    for bot, fault in match.first_fault.items():
        out.print(Text(f"{clean(bot)} forfeited {count(match.faults[bot], 'game')}, first by {fault.kind}:", "red"))
        show_output(fault.told)
    verdicts = {
        "better": f"{first} is better than {second}.",
        "worse": f"{first} is worse than {second}.",
        "level": f"No difference found: neither is likely to score {0.5 + margin:.1%} or more.",
        "undecided": "Undecided: these games are too few to tell.",
    }
    out.print(Text("Interrupted before its verdict." if match.interrupted else verdicts[match.verdict], "bold"))
