"""`arena check` of a folder of submissions, or of all the entrants of a tournament file."""

import os
from pathlib import Path

from rich.text import Text

from arena.cli.commands.check import Request
from arena.cli.terminal import out, say, show_output
from arena.config import game_options, tournament_file
from arena.config.tournament_file import Tournament
from arena.entrants.files.bot_folder import DESCRIPTION
from arena.errors import InputError
from arena.games import DEFAULT_GAMES
from arena.league import admission
from arena.league.intake import inbox, rehearsal
from arena.league.intake.examining import Checker
from arena.plugins.limits import Limits
from arena.safe_text import clean
from arena.store.versions import DISQUALIFIED, SubmissionStatus
from arena.wording import count
from arena.workers.pool import LocalPool


def is_meant(request: Request, each: bool | None) -> bool:
    """`each` is what the user has said, if anything."""
    path = Path(os.path.expanduser(request.bot))
    if each and not path.is_dir():
        raise InputError(f"--each is for a folder of submissions, and {path} is no folder. Leave it out.")
    if each is not None:
        return each
    if os.path.isdir(path) and inbox.holds_several_bots(path):
        say(f"{path} looks like a folder of submissions. If it is one bot's own, add --one.")
        return True
    return path.suffix == ".toml" and path.name != DESCRIPTION and os.path.isfile(path)


def _tournament(request: Request) -> Tournament:
    path, scope = Path(os.path.expanduser(request.bot)), request.scope()
    if request.read:
        raise InputError("--read is for one bot. Grant that in a tournament file, and check the file.")
    if not path.is_dir():
        if scope.game or scope.players or scope.options or request.limits() != Limits():
            raise InputError(f"{path} has its own games, options and limits. Leave out those flags.")
        return tournament_file.load(path, say, results=Path("results"))
    games = [scope.game] if scope.game else list(DEFAULT_GAMES)
    document = {
        "submissions": os.path.abspath(path),
        "games": games,
        "players": scope.players or 2,
        "options": game_options.by_game(games, scope.options),
        "limits": request.given_limits,
    }
    return tournament_file.parse(document, say)


def report(request: Request) -> bool:
    tournament = _tournament(request)
    with LocalPool() as pool:
        conditions = admission.conditions_for(tournament, Path("results"), pool, say)
        with rehearsal.taken_in(Checker(tournament, conditions, pool, 0, say, request.deals)) as (_, taken):
            receipts = [receipt for _, receipt in sorted(taken.receipts.items()) if receipt.state != DISQUALIFIED]
            return _conclude(request, receipts)


def _conclude(request: Request, receipts: list[SubmissionStatus]) -> bool:
    if not receipts:
        raise InputError(f"{request.bot} holds no submission. Put a file or a folder in it for each entrant.")
    failed = [receipt for receipt in receipts if receipt.reason and not receipt.machine_failed]
    for receipt in failed:
        _tell(receipt)
    if passed := [clean(receipt.bot) for receipt in receipts if not receipt.reason]:
        out.print(Text.assemble(("PASSED: ", "bold green"), ", ".join(passed)))
    of_all = f"of {count(len(receipts), 'submission')}"
    names = ", ".join(clean(receipt.bot) for receipt in failed)
    out.print(f"{len(failed):,} {of_all} failed: {names}." if failed else f"None {of_all} failed.")
    return not failed


def _tell(receipt: SubmissionStatus) -> None:
    source = f" ({clean(receipt.source)})" * (receipt.source != receipt.bot)
    cause, _, details = receipt.reason.partition("\n")
    out.print(Text.assemble((f"FAILED: {clean(receipt.bot)}", "bold red"), source))
    out.print(clean(cause))
    if details:
        show_output(details)
    out.print()
