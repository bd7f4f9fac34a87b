"""`arena check`: tests one bot, a folder of submissions, or the entrants of a tournament file."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from arena import advice, spelling
from arena.checking import compliance, diagnosis
from arena.cli import params
from arena.cli.commands.debug import TERMINAL_OUTPUT
from arena.cli.render.bot_output import show_fault
from arena.cli.render.check import show_check_measurements, show_league_check
from arena.cli.terminal import out, say, show_output
from arena.config import game_options
from arena.config.loading import load_config, load_rules, parse_config, read_limits, read_rules
from arena.config.model import LeagueRules, TournamentConfig
from arena.entrants.entrant import Entrant, PythonEntrant
from arena.entrants.files.bot_folder import BOT_TOML
from arena.entrants.kinds.loose_file import LooseFile
from arena.errors import InputError, InstallError
from arena.league.admission import warn_about_sandbox
from arena.league.entrants import entrant_from_argument
from arena.league.intake import inbox
from arena.plugins.games import game_id, get_game
from arena.plugins.limits import Limits
from arena.safe_text import clean, without_credentials
from arena.store.records import Fault
from arena.tools.debug.session import DebugSession
from arena.tools.rehearsal import checked_entrants


@dataclass(frozen=True)
class CheckFlags:
    bot: str
    options: list[str]
    limit_values: dict[str, float]
    read: list[str]
    scope: compliance.CheckScope
    limits: Limits
    rules_file: Path | None


def command(
    bot: params.BotSource,
    debug: Annotated[bool, typer.Option("--debug", help="Play in this process, where breakpoint() works.")] = False,
    game: params.OnlyGame = None,
    players: Annotated[int | None, params.number("Only this table size.", 2, 4)] = None,
    deals: Annotated[int, params.number("Deals for each game and table size.", 1, 1000)] = compliance.DEFAULT_DEALS,
    rules: params.Rules = None,
    option: params.GameOptions = None,
    move_seconds: params.MoveSeconds = None,
    game_seconds: params.GameSeconds = None,
    memory_mb: params.MemoryMb = None,
    read: params.Read = None,
    each: Annotated[
        bool | None,
        typer.Option(
            "--each/--one", help="Whether a folder holds many submissions. Default: guess from its files."
        ),
    ] = None,
) -> None:
    """The bot plays each of its games at each table size, with a league's limits and sandbox. The exit status is 0
    if it passes, and 1 if not. Given a folder of submissions or a tournament file, this checks every entrant.
    """
    limit_values = params.limit_flags(move_seconds, game_seconds, memory_mb)
    base = load_rules(rules) if rules else None
    scope = compliance.CheckScope(game and game_id(game), players, deals, game_options.parse(option or []), base)
    limits = read_limits(limit_values, base.limits if base else None)
    flags = CheckFlags(bot, option or [], limit_values, read or [], scope, limits, rules)
    path = Path(os.path.expanduser(bot))
    if debug:
        passed = _debug(flags)
    elif _has_many_bots(path, each):
        passed = _check_league(flags, _league_config(flags, path))
    else:
        passed = _check_bot(flags)
    raise typer.Exit(0 if passed else 1)


def _debug(flags: CheckFlags) -> bool:
    entrant = entrant_from_argument(flags.bot, say, flags.read)
    if not isinstance(entrant, PythonEntrant):
        raise InputError("--debug is for Python bots. Leave it out, and print to stderr.")
    return DebugSession(entrant, flags.limits, TERMINAL_OUTPUT).play_check(flags.scope)


def _has_many_bots(path: Path, each: bool | None) -> bool:
    if each and not path.is_dir():
        raise InputError(f"--each is for a folder of submissions, and {path} is not a folder. Leave it out.")
    if each is not None:
        return each
    if os.path.isdir(path) and inbox.holds_several_bots(path):
        say(f"{path} looks like a folder of submissions. If it holds only one bot, add --one.")
        return True
    return path.suffix == ".toml" and path.name != BOT_TOML and os.path.isfile(path)


def _league_config(flags: CheckFlags, path: Path) -> TournamentConfig:
    scope = flags.scope
    if flags.read:
        raise InputError("--read is for one bot. Set `read` in a tournament file, and check the file.")
    if not path.is_dir():
        if scope.game or scope.players or scope.options or scope.rules or flags.limits != Limits():
            raise InputError(f"{path} has its own games, options and limits. Leave out those flags.")
        return load_config(path)
    base = scope.rules or LeagueRules()
    games = [scope.game] if scope.game else list(base.games)
    document = {
        "submissions": os.path.abspath(path),
        "games": games,
        "players": scope.players or base.players,
        "options": game_options.split_by_game(games, scope.options),
        "limits": flags.limit_values,
    }
    return replace(parse_config(document), rules=read_rules(document, base))


def _check_league(flags: CheckFlags, config: TournamentConfig) -> bool:
    with checked_entrants(config, flags.scope.deals, say) as statuses:
        if not statuses:
            raise InputError(f"{flags.bot} holds no submission. Put a file or a folder in it for each entrant.")
        failed = [status for status in statuses if status.reason and not status.machine_failed]
        show_league_check(statuses, failed)
        return not failed


def _check_bot(flags: CheckFlags) -> bool:
    try:
        entrant = entrant_from_argument(flags.bot, say, flags.read)
    except InstallError as error:
        out.print(Text("FAILED: it does not install.", "bold red"))
        show_output(str(error))
        return False
    warn_about_sandbox(say)
    result, name = compliance.check_one(entrant, flags.limits, flags.scope, say), clean(entrant.name)
    if result.loaded.fault:
        out.print(Text(f"FAILED: {name} does not load.", "bold red"))
        _explain_fault(flags, entrant, result.loaded.fault, None)
        return False
    if not result.stopped_early:
        show_check_measurements(name, result, flags.limits)
    table = next((table for table in result.tables if table.fault), None)
    if table and table.fault:
        out.print(Text(f"FAILED: {table.fault.kind} in {table.game} at {table.players} seats.", "bold red"))
        if result.stopped_early:
            out.print(f"The first games of {name} all failed in this way, so the check stopped.")
        _explain_fault(flags, entrant, table.fault, table)
    elif not result.passed:
        out.print(Text("FAILED: equal seeds gave different moves.", "bold red"))
        out.print("Take all randomness from self.rng, or from the seed that is passed to `start`.")
        out.print("Sort a set of your own objects before you loop over it.")
    else:
        out.print(Text(f"PASSED: {name} is ready for a league.", "bold green"))
    if isinstance(entrant, LooseFile) and entrant.sibling_modules:
        modules = clean(", ".join(map(os.path.basename, entrant.sibling_modules)))
        out.print(
            f"The bot imports {modules} from its folder. In a league, a single file cannot do that. "
            "Submit the whole folder, and run `arena check` on the folder."
        )
    return result.passed


def _explain_fault(flags: CheckFlags, entrant: Entrant, fault: Fault, table: compliance.TableCheck | None) -> None:
    show_fault(fault, entrant)
    if isinstance(entrant, PythonEntrant) and not diagnosis.hint(fault, entrant):  # --debug has no sandbox.
        out.print("To see it in one process, where breakpoint() works:")
        show_output(clean(advice.command_line(_debug_command(flags, table))))


def _debug_command(flags: CheckFlags, table: compliance.TableCheck | None) -> list[str]:
    words = ["arena", "check", without_credentials(flags.bot), "--debug"]
    if flags.rules_file:
        words += ["--rules", str(flags.rules_file)]
    if table:
        words += ["--game", table.game, "--players", str(table.players)]
    if flags.scope.deals != compliance.DEFAULT_DEALS:
        words += ["--deals", str(flags.scope.deals)]
    for limit, value in flags.limit_values.items():  # A bot's moves can depend on its limits.
        if flags.rules_file or value != getattr(Limits(), limit):
            words += [f"--{limit.replace('_', '-')}", str(value)]
    for option in flags.options:
        if not table or spelling.find_match(re.split("[=.]", option)[0], get_game(table.game).options):
            words += ["--option", option]
    return words + [word for path in flags.read for word in ("--read", path)]
