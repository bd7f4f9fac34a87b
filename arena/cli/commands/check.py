"""`arena check`."""

import os
import re
import shlex
from dataclasses import dataclass

from rich.text import Text

from arena import spelling
from arena.checking import compliance, diagnosis
from arena.cli.commands import debugging
from arena.cli.render.faults import show_fault
from arena.cli.render.trials import show_trials
from arena.cli.terminal import out, say, show_output
from arena.config import entries, game_options, tournament_file
from arena.entrants.entrant import Entrant, PythonEntrant
from arena.entrants.kinds.loose_file import LooseFile
from arena.errors import InputError, InstallError
from arena.plugins.games import game_id, game_ids, get_game
from arena.plugins.limits import Limits
from arena.referee import randomness
from arena.referee.sandbox_config import SandboxConfig
from arena.safe_text import clean, without_credentials
from arena.sandbox import confinement
from arena.store.records import Fault
from arena.workers import in_process


@dataclass(frozen=True)
class Request:
    bot: str
    game: str | None
    players: int | None
    deals: int
    options: list[str]
    given_limits: dict[str, float]
    read: list[str]

    def entrant(self) -> Entrant:
        return entries.from_argument(self.bot, say, self.read)

    def limits(self) -> Limits:
        return tournament_file.read_limits(self.given_limits)

    def scope(self) -> compliance.CheckScope:
        options = game_options.typed(self.options)
        return compliance.CheckScope(self.game and game_id(self.game), self.players, self.deals, options)


def _explain(request: Request, entrant: Entrant, fault: Fault, trial: compliance.TableCheck | None = None) -> None:
    if hint := diagnosis.hint_for_kind(entrant, fault):
        show_output(fault.description)
        out.print(hint)
        return
    show_fault(fault)
    if isinstance(entrant, PythonEntrant) and not diagnosis.likely_problem(fault):  # --debug has no sandbox.
        _reproduce(request, trial)


def _reproduce(request: Request, trial: compliance.TableCheck | None) -> None:
    words = ["arena", "check", without_credentials(request.bot), "--debug"]
    words += ["--game", trial.game, "--players", str(trial.players)] if trial else []
    words += ["--deals", str(request.deals)] if request.deals != compliance.CheckScope().deals else []
    for limit, value in request.given_limits.items():  # A bot can read its limits, and play by them.
        if value != getattr(Limits(), limit):
            words += [f"--{limit.replace('_', '-')}", str(value)]
    for option in request.options:
        if not trial or spelling.find(re.split("[=.]", option)[0], get_game(trial.game).options):
            words += ["--option", option]
    words += [word for path in request.read for word in ("--read", path)]
    out.print("To see it in one process, where breakpoint() works:")
    out.print(f"  {clean(shlex.join(words))}", soft_wrap=True)


def _advise_on_helpers(entrant: Entrant) -> None:
    if isinstance(entrant, LooseFile) and entrant.beside:
        names = ", ".join(map(os.path.basename, entrant.beside))
        out.print(
            f"It imports {clean(names)} from beside it, which a file does not get in a league. "
            "Submit the folder that holds them, and check that."
        )


def report(request: Request) -> bool:
    try:
        entrant = request.entrant()
    except InstallError as error:
        out.print(Text("FAILED: it does not install.", "bold red"))
        show_output(str(error))
        return False
    limits = request.limits()
    if shortfall := confinement.unsupported_reason():
        say(f"The bot is not fully confined: {shortfall}.")
    elif hindrance := confinement.hindrance():
        say(hindrance)
    verdict = compliance.check_one(entrant, limits, request.scope(), say)
    name = clean(entrant.name)
    if verdict.loaded.fault:
        out.print(Text(f"FAILED: {name} does not load.", "bold red"))
        _explain(request, entrant, verdict.loaded.fault)
        return False

    show_trials(name, verdict, limits)
    failed = next((trial for trial in verdict.tables if trial.fault), None)
    if failed and failed.fault:
        out.print(Text(f"FAILED: {failed.fault.kind} in {failed.game} at {failed.players} seats.", "bold red"))
        _explain(request, entrant, failed.fault, failed)
    elif not verdict.passed:
        out.print(Text("FAILED: equal seeds gave different moves.", "bold red"))
        out.print("Take all randomness from self.rng, or from the seed of `start`.")
        out.print("Sort a set of your own objects before you go through it.")
    else:
        out.print(Text(f"PASSED: {name} is fit for a league.", "bold green"))
    _advise_on_helpers(entrant)
    return verdict.passed


def debug(request: Request) -> bool:
    """The same games as `report` plays."""
    entrant, limits, scope = request.entrant(), request.limits(), request.scope()
    if not isinstance(entrant, PythonEntrant):
        raise InputError("--debug is for Python bots. Leave it out, and print to stderr.")
    with debugging.in_this_process(entrant) as run:
        for setup in scope.setups(game_ids(randomness.load_seeded(entrant, limits).games)):
            for unit in compliance.check_batch(entrant, setup, SandboxConfig(limits), scope.deals).units()[0]:
                in_process.play_unit(unit)
    if not run.has_failed:
        out.print("No exception and no illegal move.")
    return not run.has_failed
