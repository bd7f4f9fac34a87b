"""Takes in a league's entrants as its first run would, and keeps nothing: for `arena check` and `--dry-run`."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from arena.config.tournament_file import Tournament
from arena.errors import MachineError
from arena.league.intake import nightly
from arena.league.intake.examining import Examiner
from arena.league.intake.processor import IntakeResult, Register


@contextmanager
def taken_in(examiner: Examiner) -> Iterator[tuple[Tournament, IntakeResult]]:
    """The entrants can be started until the block ends."""
    tournament, intake = examiner.tournament, examiner.conditions.intake(examiner.say)
    as_listed = tuple(replace(bot.origin, name=bot.name) if bot.origin else bot for bot in tournament.bots)
    if not tournament.submissions:  # `disqualified` may name one that only the stored league knows.
        tournament = replace(tournament, document={**tournament.document, "disqualified": []})
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        tournament, taken = nightly.take_in(
            replace(tournament, bots=as_listed), Path(folder), Register(), 1, True, examiner, intake
        )
        yield tournament, taken
    if unchecked := [receipt for receipt in taken.receipts.values() if receipt.machine_failed]:
        names = ", ".join(receipt.bot for receipt in unchecked)
        raise MachineError(f"{names} could not be checked: {unchecked[0].reason}")
