"""`arena check`."""

import shlex
import traceback
from bdb import BdbQuit
from dataclasses import dataclass

from rich.text import Text

from arena.cli.drawing.delays import delays
from arena.cli.terminal import clean, duration, new_table, out, say, show_output
from arena.entrants.environments import InstallError
from arena.entrants.program import Program
from arena.errors import InputError
from arena.games import game_id
from arena.league import compliance, entries, file
from arena.plugins import loading
from arena.plugins.limits import Limits
from arena.referee.players import IN_FINISH, Conditions
from arena.sandbox import confinement
from arena.store.records import BotReport
from arena.workers import in_process


@dataclass(frozen=True)
class Request:
    bot: str
    game: str | None
    players: int | None
    deals: int
    move_seconds: float
    memory_mb: int
    read: list[str]

    def program(self) -> Program:
        return entries.from_argument(self.bot, say, self.read)

    def limits(self) -> Limits:
        return file.read_limits({"move_seconds": self.move_seconds, "memory_mb": self.memory_mb})

    def scope(self) -> compliance.Scope:
        return compliance.Scope(self.game and game_id(self.game), self.players, self.deals)


def _reproduce(request: Request, program: Program, trial: compliance.Trial | None = None) -> None:
    if program.command:
        return
    words = ["arena", "check", request.bot, "--debug"]
    words += ["--game", trial.game, "--players", str(trial.players)] if trial else []
    words += ["--deals", str(request.deals)] if request.deals != compliance.Scope().deals else []
    for limit in ("move_seconds", "memory_mb"):  # A bot can read its limits, and play by them.
        if getattr(request, limit) != getattr(Limits(), limit):
            words += [f"--{limit.replace('_', '-')}", str(getattr(request, limit))]
    words += [word for path in request.read for word in ("--read", path)]
    out.print("To see it in one process, where breakpoint() works:")
    out.print(f"  {clean(shlex.join(words))}", soft_wrap=True)


def _explain(text: str, program: Program) -> None:
    show_output(text)
    if "PermissionError" in text:
        out.print("A bot has no network, writes only its working folder, and reads only its own package.")
        out.print("--read PATH lets it read another file or folder, by its full path.")
    elif "ModuleNotFoundError" in text and program.install:
        out.print("List what it imports under `dependencies` in its pyproject.toml.")
    elif "ModuleNotFoundError" in text:
        out.print("--read helper.py lets it import that file. A package must be installed beside arena.")


def report(request: Request) -> bool:
    try:
        program = request.program()
    except InstallError as error:
        out.print(Text("FAILED: it does not install.", "bold red"))
        show_output(str(error))
        return False
    limits = request.limits()
    if shortfall := confinement.shortfall():
        say(f"The bot is not fully confined: {shortfall}.")
    elif hindrance := confinement.hindrance():
        say(hindrance)
    verdict = compliance.check(program, limits, request.scope(), say)
    name = clean(program.name)
    if verdict.load_error:
        out.print(Text(f"FAILED: {name} does not load.", "bold red"))
        _explain(verdict.load_error, program)
        _reproduce(request, program)
        return False

    slowest_start = max(trial.usage.start_seconds for trial in verdict.trials)
    chosen = f" (class {clean(verdict.class_name[:100])})" if program.file else ""
    out.print(f"{name}{chosen} loads in {duration(slowest_start)} of {limits.start_seconds:g} s allowed.\n")
    table = new_table("game", ">seats", ">games", ">legal", ">slowest move", ">peak memory", ">repeats")
    for trial in verdict.trials:
        legal, repeats = (trial.fault.kind, "") if trial.fault else ("yes", "yes" if trial.repeats else "NO")
        used = (duration(trial.usage.slowest), f"{trial.usage.peak_mb:.0f} MB")
        table.add_row(trial.game, str(trial.players), str(trial.games), legal, *used, repeats)
    table.add_row("allowed", "", "", "", f"{limits.move_seconds:g} s", f"{limits.memory_mb} MB", style="dim")
    out.print(table, "")
    usage = BotReport()
    for trial in verdict.trials:
        usage.add(trial.usage)
    for sentence in delays(usage):
        out.print(sentence)
    if IN_FINISH in usage.log:
        out.print("It had a fault in finish, which changes no result:")
        show_output(usage.log.rpartition(IN_FINISH)[2].strip()[:1000])

    failed = next((trial for trial in verdict.trials if trial.fault), None)
    if failed and failed.fault:
        out.print(Text(f"FAILED: {failed.fault.kind} in {failed.game} at {failed.players} seats.", "bold red"))
        _explain(failed.fault.told, program)
        _reproduce(request, program, failed)
    elif not verdict.passed:
        out.print(Text("FAILED: equal seeds gave different moves.", "bold red"))
        out.print("Take all chance from self.rng, and count iterations instead of watching the clock.")
        out.print("Sort a set of your own objects before you go through it.")
    else:
        out.print(Text(f"PASSED: {name} is fit for a league.", "bold green"))
    return verdict.passed


def debug(request: Request) -> bool:
    """The same games as `report` plays."""
    program, limits, scope = request.program(), request.limits(), request.scope()
    if program.command:
        raise InputError("--debug is for Python bots. Leave it out, and print to stderr.")
    say("Playing in this process, with no limits and no confinement.")
    try:
        loading.locate_modules(program)
        loading.open_site(program)
        for game, players in scope.tables(loading.load(program, limits).games):
            for unit in compliance.units(program, game, players, Conditions(limits), scope.deals):
                in_process.play_unit(unit)
    except BdbQuit:
        return False
    except (Exception, SystemExit):
        say(traceback.format_exc())
        return False
    out.print("No exception and no illegal move.")
    return True
