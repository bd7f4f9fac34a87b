"""Lays out a bot's page as the summary.txt of its feedback folder."""

import io
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console

from arena import advice
from arena.checking import diagnosis
from arena.cli.render.leaderboard import heading
from arena.league.stored import StoredLeague
from arena.reports import league_rules
from arena.reports.bot_details import BotDetails, build_bot_details
from arena.reports.bot_page import BotPage, build_bot_page
from arena.reports.leaderboard import title_of
from arena.safe_text import clean, clean_lines
from arena.wording import count

WIDTH = 80


def summary_text(league: StoredLeague, bot: str) -> str:
    board = league.leaderboard()
    page = build_bot_page(league, board, bot)
    console = Console(file=(file := io.StringIO()), width=WIDTH, color_system=None, markup=False, emoji=False)
    console.print(heading(board), highlight=False)
    check = advice.command_line(["arena", "check", "YOUR-BOT", "--rules", league_rules.FILE_NAME])
    limits = [
        f"\n{league_rules.limits_text(league.store.settings)} To test a bot under the league's rules:",
        f"  {check}",
    ]
    for line in (*_lines(page, build_bot_details(league, board, page), league.name), *limits):
        console.print(line, soft_wrap=line.startswith("  "), highlight=False)  # An indented line is never broken.
    return "".join(f"{line.rstrip()}\n" for line in file.getvalue().splitlines())


def _indented(text: str) -> str:
    return "\n".join(f"  {line}" for line in clean_lines(text).split("\n"))


def _lines(page: BotPage, details: BotDetails, league: str) -> Iterator[str]:
    def command(verb: str, *arguments: object, flags: tuple[str, ...] = ()) -> str:
        return _indented(advice.arena_command(verb, Path("."), *arguments, flags=flags))

    yield f"\n{clean(page.bot)} {page.standing}"
    yield from page.remarks
    yield from filter(None, [page.places_text(), *page.loses_to.values()])
    if len(page.placings) > 1:
        yield from (f"{title_of(scope)}: {placing.text}" for scope, placing in list(page.placings.items())[1:])
    if details.upload_remark:
        yield f"\nIts latest submission: {clean(details.upload_remark)}"
    if details.rejection:
        yield from (f"\n{page.submission}", _indented(details.rejection))
    if page.faults:
        yield from ("\nAll its faults", *page.faults)
    for old in page.old_versions_with_faults[-1:]:
        yield from (
            "To see an old version, if this folder has its games:",
            command("show", old, league),
        )
    if not details.game_count:
        return
    inspect = "debug" if details.is_python else "replay"
    yield (
        "\nFaults, the first of each kind"
        if details.faults
        else f"\n{clean(page.key)} has no fault in these games."
    )
    for number, fault in details.faults:
        yield from (f"Game {number}: {fault.kind}", _indented(fault.description))
        yield from filter(None, [diagnosis.hint(fault), command(inspect, league, number)])
    if details.losses:
        yield "\nLosses worth a look"
    for loss in details.losses:
        yield from (loss.text, command("replay", league, loss.id))
    games = count(details.game_count, "game")
    yield f"\nThis folder has the latest {games} of {clean(page.key)}. With arena installed, run these in it:"
    yield command("show", page.bot, league)
    yield command("replay", league, flags=(*advice.flag_arguments("--bot", page.bot), "--lost"))
    yield command(inspect, league, details.latest_game)
