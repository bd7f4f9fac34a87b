"""`arena versus`."""

from collections.abc import Collection
from pathlib import Path

from arena import advice
from arena.cli.progress import Ticker
from arena.cli.render import data
from arena.cli.render.match import bars, show_result
from arena.cli.terminal import out, say, show_output
from arena.config import entries
from arena.entrants.entrant import PythonEntrant
from arena.errors import ArenaError
from arena.store.reader import reading
from arena.tools.versus import Match, MatchConfig
from arena.wording import count, percent

WORTH_TELLING = 0.9


def play(
    typed: tuple[str, str], contest: MatchConfig, read: list[str], workers: int | None, results: Path, as_json: bool
) -> str:
    """Gives the verdict."""
    first, second = (entries.from_argument(bot, say, read) for bot in typed)
    if first.name == second.name and typed[0] != typed[1]:
        first, second = entries.renamed(first, typed[0]), entries.renamed(second, typed[1])

    def show(match: Match) -> None:
        if ticker.is_due():
            score = match.adjusted() or match.test.pairs.share()
            ticker.show(bars(match), f"{count(match.record.total(), 'game')} so far: {percent(*score)}")

    match = Match(first, second, contest, show, say)
    try:
        with Ticker() as ticker:
            match.play(results, workers, keeps_the_last=True)
    except KeyboardInterrupt:
        if match.record.total():
            match.interrupted = True
            _report(match, as_json)
        raise
    _report(match, as_json)
    match.insist_that_one_could_play()
    return match.verdict


def require(verdict: str, wanted: Collection[str]) -> None:
    if verdict not in wanted:
        raise ArenaError(f"--require is not met: the verdict is {verdict}.")


def _report(match: Match, as_json: bool) -> None:
    if as_json:
        data.write_json(match.summary())
    else:
        show_result(match)
    if match.adjusted() and not match.first_fault and match.time_without_luck < WORTH_TELLING:
        say(f"These bots are so quick that --no-luck would have been quicker: {_without_luck(match)}.")
    if match.folder is None or not (match.first_fault or match.record["losses"]):
        return
    words, command = _next_step(match, match.folder)
    if as_json and match.first_fault:
        say(f"{words}\n  {command}")
    elif not as_json:
        out.print(words)
        show_output(command)


def _without_luck(match: Match) -> str:
    return f"as sure an answer in about {max(match.time_without_luck, 0.01):.0%} of the time"


def _next_step(match: Match, folder: Path) -> tuple[str, str]:
    results, league = folder.parent, folder.name
    if not match.first_fault:
        flags = (*advice.flag("--bot", match.first), "--lost")
        return "To list its losses:", advice.command("replay", results, league, flags=flags)
    at_fault = match.first if match.first in match.first_fault else match.second
    with reading(folder) as store:
        number, bot = match.first_game_with_a_fault(store, at_fault)
    if not isinstance(bot, PythonEntrant):
        return "To see the first fault:", advice.command("replay", results, league, number)
    command = advice.command("debug", results, league, number, flags=advice.flag("--bot", bot.name))
    return "To see the first fault in one process, where breakpoint() works:", command
