"""Turns a configuration into a Tournament: it inherits the rules, and finds or installs the listed bots."""

import json
from dataclasses import replace
from pathlib import Path

from arena.config import entries
from arena.config.model import TournamentConfig
from arena.entrants import privacy
from arena.entrants.entrant import Entrant, InstallContext
from arena.entrants.kinds.installed import InstalledEntrant
from arena.entrants.kinds.submission import Submission
from arena.errors import InputError, Say
from arena.league import seeding
from arena.league.entrants import find_entrant
from arena.league.first_versions import FirstVersionsIntake
from arena.league.intake.archive import Archive
from arena.league.season.intake import NightlyIntake
from arena.league.stored import known_bots
from arena.league.tournament import Tournament, seeding_keys
from arena.sandbox.backend import unsupported_reason
from arena.spelling import quote
from arena.store import folders


def resolve(config: TournamentConfig, results: Path, say: Say, fresh: bool = False) -> Tournament:
    """This may fetch and build packages, but it changes nothing in `results`. `fresh` ignores a stored league."""
    intake = NightlyIntake() if config.format.is_season else FirstVersionsIntake()
    folder = results / config.name
    is_stored = (folder / folders.DATABASE).exists()
    resumed = folder if is_stored and not fresh else None
    with config.error_context():
        if config.seeding:
            config = replace(config, rules=seeding.inherited_rules(config, results, resumed, say))
            _ = config.rules.setups
        if intake.accepts_updates or fresh:
            _reject_own_resolved_file(config, folder)
        if config.rules.confinement == "required" and (problem := unsupported_reason()):
            also = " and add --fresh" if is_stored else ""
            raise InputError(f'confinement: {problem}. Run elsewhere, or set confinement = "off"{also}.')
        if config.submissions:
            _require_sandbox(config, "the submissions")
        tournament = Tournament(config=config, results=results, intake=intake)
        return intake.validate(replace(tournament, listed=_find_listed(tournament, resumed, say)))


def _reject_own_resolved_file(config: TournamentConfig, league: Path) -> None:
    if config.is_resolved_file and config.folder.resolve() == league.resolve() and Archive(league).folder.exists():
        raise InputError(
            "the bots of this file are in the archive of the league that it would change. "
            "Run that league's own file, or add --name OTHER."
        )


def _require_sandbox(config: TournamentConfig, subject: str) -> None:
    if config.rules.confinement == "auto" and (problem := unsupported_reason()):
        where = "the tournament file"
        if not config.source:
            where = f"a tournament file that has submissions = {json.dumps(str(config.submissions))}"
        raise entries.NoSandbox(
            f"{subject} must run in a sandbox, and there is none here: {problem}. Run on a Linux that has one. "
            f'Or, if you trust every bot, put confinement = "off" in {where}.'
        )


def _find_listed(tournament: Tournament, resumed: Path | None, say: Say) -> tuple[Entrant, ...]:
    config = tournament.config
    is_sandboxed = config.rules.confinement != "off"
    context = InstallContext(say, tournament.secrets, is_sandboxed, entrant_paths=tournament.private_folders)

    def find(entry: Entrant) -> Entrant:
        if not isinstance(entry, InstalledEntrant | entries.UploadOptions):
            _require_sandbox(config, f"the bot {quote(entry.name or entry.default_name())}")
        is_fetched_by_each_run = tournament.intake.accepts_updates and isinstance(entry, Submission)
        if is_fetched_by_each_run or isinstance(entry, entries.UploadOptions):
            return entries.with_checked_name(entry, entry.name)
        return find_entrant(entry, context)

    is_seeded_now = seeding_keys(config) and not config.submissions
    listed = None
    if config.bots is not None:
        described = (
            seeding.with_named_finalists(tournament, config.bots, resumed) if config.seeding else config.bots
        )
        listed = entries.map_entries(find, described)
    elif config.submissions:
        listed = ()
    elif not is_seeded_now:  # A stored league keeps the entrants that it began with.
        listed = entries.map_entries(find, entries.describe_installed(only=known_bots(resumed)))
    if listed and is_sandboxed:
        privacy.reject_shared_files(listed, config.submissions)
    if is_seeded_now:
        return seeding.seeded_entrants(tournament, listed, resumed, find, say)
    return listed or ()
