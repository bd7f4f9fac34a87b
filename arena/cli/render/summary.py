"""The page of text that an entrant gets with its feedback."""

import io
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console, RenderableType

from arena import advice
from arena.checking import diagnosis
from arena.cli.render import standing
from arena.cli.render.leaderboard import heading
from arena.reports import profile
from arena.reports.career import careers
from arena.reports.leaderboard import leaderboard
from arena.reports.lessons import losses_worth_a_look
from arena.reports.words import title_of
from arena.safe_text import clean, clean_lines
from arena.standings.leaderboard import Leaderboard
from arena.store import versions
from arena.store.outcomes import OVERALL, Outcomes
from arena.store.reader import Store
from arena.wording import count

WIDTH = 80
HERE = Path(".")


def summary(store: Store) -> str:
    """Of one entrant's feedback. An indented line is never broken."""
    console = Console(file=(page := io.StringIO()), width=WIDTH, color_system=None, markup=False, emoji=False)
    for part in _parts(store):
        console.print(part, soft_wrap=isinstance(part, str) and part.startswith("  "), highlight=False)
    return "".join(f"{line.rstrip()}\n" for line in page.getvalue().splitlines())


def _indented(text: str) -> str:
    return "\n".join(f"  {line}" for line in clean_lines(text).split("\n"))


def _parts(store: Store) -> Iterator[RenderableType]:
    assert store.excerpt
    (receipt, names), board = profile.entrant(store, store.excerpt.bot), leaderboard(store)
    yield heading(board)
    yield from ("", *standing.standing(receipt, board))
    if career := careers(store, [receipt.bot], board).get(receipt.bot):
        yield from filter(None, [standing.improvement(career)])
    if receipt.reason:
        yield from ("", standing.refusal(receipt), _indented(receipt.reason))
    games = store.outcomes()
    if played := [name for name in names if name in games.present()]:
        yield from _faults(store, games, played[-1])
        yield from _losses(store, games, played[-1], board)
        yield from _commands(store, games, receipt.bot, played[-1])


def _faults(store: Store, games: Outcomes, name: str) -> Iterator[str]:
    faults = profile.first_faults(store, games, name)
    yield "\nFaults, the first of each kind" if faults else "\nIt has no fault in these games."
    for number, fault in faults:
        yield from (f"Game {number}: {fault.kind}", _indented(fault.description))
        yield from filter(None, [diagnosis.hint(fault)])
        yield _indented(advice.command(_closest_look(store, name), HERE, store.name, number))


def _closest_look(store: Store, name: str) -> str:
    """The command for it. Only a Python bot can be debugged."""
    identity = next(entrant.identity for entrant in store.entrants() if entrant.name == name)
    return "replay" if identity["command"] else "debug"


def _losses(store: Store, games: Outcomes, name: str, board: Leaderboard) -> Iterator[str]:
    ranks = {
        versions.key(row["bot"], row["version"]) if board.night else row["bot"]: row["rank"]
        for row in board.tables[OVERALL]
    }
    if losses := losses_worth_a_look(games, name, ranks):
        yield "\nLosses worth a look, to the lowest ranked first"
    for loss in losses:
        rank = f" (rank {ranks[loss.winner]})" if loss.winner in ranks else ""
        sweep = ", on a deal that it lost from every seat" * loss.is_a_clean_sweep
        yield f"{title_of(store.game(loss.game).game)}, to {clean(loss.winner)}{rank}{sweep}:"
        yield _indented(advice.command("replay", HERE, store.name, loss.game))


def _commands(store: Store, games: Outcomes, bot: str, name: str) -> Iterator[str]:
    yield f"\nThis folder has its latest {count(len(games), 'game')}. Run the commands in it, with arena installed:"
    yield _indented(advice.command("show", HERE, bot, store.name))
    yield _indented(advice.command("replay", HERE, store.name, flags=(*advice.flag("--bot", bot), "--lost")))
    yield _indented(advice.command(_closest_look(store, name), HERE, store.name, int(games.ids.max())))
