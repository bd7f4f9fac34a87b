"""Collects and checks a league's entrants in a temporary folder, for `arena check` and `--dry-run`."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from arena.config import entries
from arena.config.model import TournamentConfig
from arena.config.planning import disqualified_names
from arena.errors import MachineError, Say
from arena.league import admission
from arena.league.intake import offers
from arena.league.intake.archive import Archive
from arena.league.intake.checks import LoadCheck, PlayCheck
from arena.league.intake.processor import IntakeResult, SubmissionHistory, SubmissionProcessor
from arena.league.resolving import resolve
from arena.store.submissions import SubmissionState, SubmissionStatus
from arena.workers.pool import LocalPool


@contextmanager
def rehearse_intake(check: LoadCheck) -> Iterator[IntakeResult]:
    """Process the entrants as a league's first run would. They can be started until the block ends."""
    run = check.run
    described = tuple(
        entrant.origin.renamed(entrant.name) if entrant.origin else entrant for entrant in run.tournament.listed
    )
    offered = offers.all_offers(replace(run, tournament=replace(run.tournament, listed=described)), [], run.say)
    disqualified: tuple[str, ...] = ()
    if run.config.submissions:  # Otherwise `disqualified` may name a bot that only the stored league knows.
        with run.config.error_context():
            disqualified = disqualified_names(run.config, [offer.name for offer in offered])
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        processor = SubmissionProcessor(Archive(Path(folder)), SubmissionHistory(), check, 1, accepts_updates=True)
        result = processor.process(offered, disqualified, entries.MAX_ENTRANTS)
        yield result
    if unchecked := [status for status in result.statuses.values() if status.machine_failed]:
        names = ", ".join(status.bot for status in unchecked)
        raise MachineError(f"{names} could not be checked: {unchecked[0].reason}")


@contextmanager
def checked_entrants(config: TournamentConfig, deals: int, say: Say) -> Iterator[list[SubmissionStatus]]:
    """Yield the status of each entrant. If the machine kept one from being checked, raise after the block."""
    tournament = resolve(config, Path("results"), say)
    with LocalPool() as pool:
        run = admission.trial_context(tournament, pool, say)
        with rehearse_intake(PlayCheck(run, deals)) as intake:
            yield [status for status in intake.statuses.values() if status.state != SubmissionState.DISQUALIFIED]
