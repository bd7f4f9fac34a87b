"""`arena versus`: plays a match between two bots, or three or four at one table."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from arena import advice
from arena.cli import params
from arena.cli.progress import StatusLine
from arena.cli.render import data
from arena.cli.render.match import outcome_bars, places_table, show_match_result, show_table_result
from arena.cli.terminal import out, say, show_output
from arena.config import game_options
from arena.config.loading import load_rules
from arena.config.model import LeagueRules
from arena.entrants.entrant import Entrant, PythonEntrant
from arena.errors import ArenaError, InputError
from arena.league.entrants import entrant_from_argument
from arena.plugins.games import GAMES
from arena.store.reader import reading
from arena.tools.mixed_table import MixedTable, new_match
from arena.tools.versus import Match, MatchConfig, MatchRun
from arena.wording import count, percent

NO_LUCK_HINT_BELOW, MIN_SECONDS_SAVED = 0.9, 20
"""Suggest --no-luck if it would have taken less than this share of the time, and saved this much CPU time."""


class Requirement(StrEnum):
    BETTER = "better"
    NOT_WORSE = "not-worse"


ACCEPTED_VERDICTS = {Requirement.BETTER: ("better",), Requirement.NOT_WORSE: ("better", "level")}


def command(
    first: Annotated[str, params.bot_argument(params.BOT_HELP, "A")],
    second: Annotated[str, params.bot_argument("The bot to beat.", "B")],
    others: Annotated[list[str] | None, params.bot_argument("More bots for the same table.", "[C [D]]")] = None,
    game: params.OnlyGame = None,
    players: Annotated[
        int | None, params.number("Seats for two bots: A has one, B the rest. Default: 2.", 2, 4)
    ] = None,
    output: params.Output = params.TableOrJson.TABLE,
    require: Annotated[
        Requirement | None,
        typer.Option(case_sensitive=False, help="Exit with status 1 unless this is A's verdict."),
    ] = None,
    margin: Annotated[
        float, typer.Option(min=0.5, max=25, metavar="P", help="Look for a score of at least 50 + P percent.")
    ] = 3,
    deals: Annotated[int | None, params.number("Play exactly this many deals of each game.", low=None)] = None,
    seed: params.Seed = None,
    save: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep the games as a league with this name.")
    ] = None,
    no_luck: params.NoLuck = False,
    rules: params.Rules = None,
    option: params.GameOptions = None,
    move_seconds: params.MoveSeconds = None,
    game_seconds: params.GameSeconds = None,
    memory_mb: params.MemoryMb = None,
    read: params.Read = None,
    workers: params.Workers = None,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    """The bots play each deal from every seat, until a sequential test has its answer. The test uses the score with
    the luck of the draws and dice taken out. The games are kept as last-versus until the next match.

    Three or four bots play at one table, and the result is each one's mean place and the share of capped games.
    """
    arguments = [first, second, *(others or [])]
    if others and require:
        raise InputError("--require needs a verdict, which only a match of two bots has. Leave it out.")
    for word in others or []:
        if word in GAMES.names() and not Path(word).exists():
            raise InputError(f"{word} is a game, not a bot. Write --game {word}.")
    config = MatchConfig(
        rules=load_rules(rules) if rules else LeagueRules(),
        game=game,
        options=game_options.parse(option or []),
        limits=params.limit_flags(move_seconds, game_seconds, memory_mb),
        deals=deals,
        seed=seed,
        margin=margin / 100,
        save=save,
        adjusts_for_luck=not no_luck,
    ).seating(len(arguments), players)

    def show_progress(match: Match | MixedTable) -> None:
        if not status.is_due():
            return
        so_far = f"{count(match.game_count(), 'game')} so far"
        if isinstance(match, MixedTable):
            status.show(places_table(match), so_far)
        else:
            status.show(outcome_bars(match), f"{so_far}: {percent(*match.adjusted() or match.test.pairs.share())}")

    match = new_match(_find_bots(arguments, read or []), config, show_progress, say)
    try:
        with StatusLine() as status:
            match.play(results, workers, keeps_last_match=True)
    except KeyboardInterrupt:
        if match.game_count():
            match.interrupted = True
            _report(match, output)
        raise
    _report(match, output)
    match.raise_if_all_forfeited()
    if require and isinstance(match, Match) and match.verdict not in ACCEPTED_VERDICTS[require]:
        raise ArenaError(f"--require is not met: the verdict is {match.verdict}.")


def _find_bots(arguments: list[str], read: list[str]) -> list[Entrant]:
    """Bots that have the same name, but were typed differently, are named as they were typed."""
    found = {argument: entrant_from_argument(argument, say, read) for argument in dict.fromkeys(arguments)}
    names = [bot.name for bot in found.values()]
    named = {typed: bot.renamed(typed) if names.count(bot.name) > 1 else bot for typed, bot in found.items()}
    return [named[argument] for argument in arguments]


def _report(match: MatchRun, output: params.TableOrJson) -> None:
    if output is params.TableOrJson.JSON:
        data.write_json(match.to_dict())
    elif isinstance(match, Match):
        show_match_result(match)
    elif isinstance(match, MixedTable):
        show_table_result(match)
    if isinstance(match, Match) and match.adjusted() and not match.first_fault and _is_quicker_without_luck(match):
        share = max(match.time_without_luck, 0.01)
        say(f"For such quick bots, --no-luck would have been quicker. It takes about {share:.0%} as long.")
    has_losses = not isinstance(match, Match) or match.outcome_counts["losses"]
    if match.folder is None or not (match.first_fault or has_losses):
        return
    purpose, next_command = _next_step(match, match.folder)
    if output is params.TableOrJson.TABLE:
        out.print(purpose)
        show_output(next_command)
    elif match.first_fault:
        say(f"{purpose}\n  {next_command}")


def _is_quicker_without_luck(match: Match) -> bool:
    share = match.time_without_luck
    return share < NO_LUCK_HINT_BELOW and (1 - share) * match.seconds >= MIN_SECONDS_SAVED


def _next_step(match: MatchRun, folder: Path) -> tuple[str, str]:
    """Return a sentence that introduces a command, and that command."""
    results, league = folder.parent, folder.name
    if not match.first_fault:
        flags = (*advice.flag_arguments("--bot", match.sides[0]), "--lost")
        whose = "its" if len(match.sides) == 2 else "the first bot's"
        return f"To list {whose} losses:", advice.arena_command("replay", results, league, flags=flags)
    side = next(side for side in match.sides if side in match.first_fault)
    with reading(folder) as store:
        number, bot = match.first_faulted_game(store, side)
    if not isinstance(bot, PythonEntrant):
        return "To see the first fault:", advice.arena_command("replay", results, league, number)
    debug = advice.arena_command("debug", results, league, number, flags=advice.flag_arguments("--bot", bot.name))
    return "To see the first fault in one process, where breakpoint() works:", debug
