"""The lists of installed bots, stored leagues and submissions. The field names are the JSON keys."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from arena.entrants.entrant import InstallContext
from arena.entrants.kinds.installed import InstalledEntrant
from arena.errors import InputError, Say
from arena.league.stored import read_league
from arena.plugins import discovery
from arena.referee.sandbox_config import SandboxConfig
from arena.store import folders
from arena.store.reader import Store
from arena.store.submissions import SubmissionState, SubmissionStatus
from arena.workers.batch import load_bots
from arena.workers.pool import LocalPool


class InstalledBot(NamedTuple):
    name: str
    distribution: str
    version: str
    games: Sequence[str] = ()
    error: str = ""


class LeagueListing(NamedTuple):
    name: str
    format: str = ""
    bots: int = 0
    state: str = "unreadable"
    played: int = 0
    planned: int | None = None
    night: int = 0
    """The latest night, or 0 if the league has only one."""
    last_run: str = ""

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if key != "night" or value}


def installed_bots(say: Say) -> list[InstalledBot]:
    """Load each installed bot, to find out which games it plays and whether it works."""
    plugins = discovery.entry_points(discovery.BOTS)
    bots = [InstalledBot(plugin.name, plugin.distribution, plugin.version) for plugin in plugins]
    found = {}
    for index, bot in enumerate(bots):
        try:
            found[index] = InstalledEntrant(name=bot.name).find(InstallContext(say))
        except InputError as error:
            bots[index] = bot._replace(error=str(error))
    with LocalPool() as pool:
        for index, loaded in zip(found, load_bots(pool, list(found.values()), SandboxConfig()), strict=True):
            fault = loaded.fault.description if loaded.fault else ""
            bots[index] = bots[index]._replace(games=loaded.games, error=fault)
    return bots


def stored_leagues(results: Path, say: Say) -> list[LeagueListing]:
    return [_league_listing(folder, say) for folder in folders.leagues(results)]


def _league_listing(folder: Path, say: Say) -> LeagueListing:
    last_run = f"{datetime.fromtimestamp(folders.last_run_time(folder) / 1e9):%Y-%m-%d %H:%M}"
    try:
        with read_league(folder) as league:
            night, progress = league.night(), league.store.progress()
            return LeagueListing(
                name=folder.name,
                format=league.store.settings.format,
                bots=len(night.playing),
                state=progress.state,
                played=progress.played,
                planned=progress.planned,
                night=league.ratings.shown_night(night),
                last_run=last_run,
            )
    except InputError as error:
        say(str(error))
        return LeagueListing(folder.name, last_run=last_run)


def submission_statuses(store: Store) -> list[SubmissionStatus]:
    """Return the status of every entrant, by name. This includes listed bots that never went through the intake."""
    statuses, disqualified = {status.bot: status for status in store.state.submissions}, store.disqualified
    for entrant in reversed(store.entrants.values()):
        state = SubmissionState.DISQUALIFIED if entrant.key in disqualified else SubmissionState.PLAYING
        statuses.setdefault(entrant.bot, SubmissionStatus(entrant.bot, entrant.version, state))
    for row in store.state.roster:
        statuses.setdefault(row.name, SubmissionStatus(row.name, None, SubmissionState.MISSING))
    return sorted(statuses.values(), key=lambda status: status.bot.casefold())


def status_to_dict(status: SubmissionStatus) -> dict[str, Any]:
    return {key: getattr(status, key) for key in ("bot", "version", "state", "reason", "source", "remark")}


def submission_text(status: SubmissionStatus) -> str:
    """Say if the latest submission does not play. Anyone may read this, so it never gives the reason."""
    if not status.reason:
        return ""
    fallback = f", and version {status.version} still plays" if status.state == SubmissionState.PLAYING else ""
    if status.machine_failed:
        return f"The organiser's machine failed, so its latest submission waits for the next night{fallback}."
    return f"Its latest submission was rejected{fallback}."
