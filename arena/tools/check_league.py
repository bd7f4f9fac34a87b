"""Checks every entrant of a league, as its first run would, for `arena check`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.config.model import TournamentConfig
from arena.errors import Say
from arena.league import admission
from arena.league.intake.checks import PlayCheck
from arena.league.intake.rehearsal import rehearse_intake
from arena.league.resolving import resolve
from arena.league.tournament import RunContext
from arena.store.submissions import SubmissionState, SubmissionStatus
from arena.workers.pool import LocalPool


@contextmanager
def checked_entrants(config: TournamentConfig, deals: int, say: Say) -> Iterator[list[SubmissionStatus]]:
    """Yield the status of each entrant. If the machine kept one from being checked, raise after the block."""
    tournament = resolve(config, Path("results"), say)
    with LocalPool() as pool:
        run = RunContext(tournament, admission.sandbox_for(tournament, pool, say), pool, 0, say)
        with rehearse_intake(PlayCheck(run, deals)) as intake:
            yield [status for status in intake.statuses.values() if status.state != SubmissionState.DISQUALIFIED]
