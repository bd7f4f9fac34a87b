"""`arena bots`, `arena leagues`, and `arena replay` with no game."""

from datetime import datetime
from pathlib import Path
from typing import Any

from rich.text import Text

from arena import advice
from arena.cli.render import data, lists
from arena.cli.terminal import out, say
from arena.entrants.entrant import InstallContext
from arena.entrants.kinds.installed import Installed
from arena.errors import InputError
from arena.plugins import discovery
from arena.referee.sandbox_config import SandboxConfig
from arena.reports import news, profile
from arena.safe_text import clean
from arena.standings.leaderboard import scopes
from arena.store import folders
from arena.store.reader import Store, reading
from arena.store.versions import SubmissionStatus
from arena.wording import count
from arena.workers.pool import LocalPool
from arena.workers.units import Probe


def show_bots(as_json: bool) -> None:
    rows: list[dict[str, Any]] = [
        {
            "name": found.name,
            "distribution": found.distribution,
            "version": found.version,
            "games": [],
            "error": "",
        }
        for found in discovery.listings(discovery.BOTS)
    ]
    probes = {}
    for index, row in enumerate(rows):
        try:
            probes[index] = Probe((Installed(name=row["name"]).find(InstallContext(say)),), SandboxConfig())
        except InputError as error:
            row["error"] = str(error)
    with LocalPool() as pool:
        for index, loaded in zip(probes, pool.run_all([*probes.values()]), strict=True):
            rows[index].update(games=loaded.games, error=loaded.fault.description if loaded.fault else "")
    if as_json:
        data.write_json(rows)
        return
    out.print(lists.bots(rows))


def _league_row(folder: Path) -> dict[str, Any]:
    started = datetime.fromtimestamp(folders.last_run(folder) / 1e9)
    row = {"name": folder.name, "format": "", "bots": 0, "state": "unreadable", "played": 0, "planned": None}
    try:
        with reading(folder) as store:
            row |= {"format": store.settings.format, "bots": len(store.names()), **store.progress()._asdict()}
            if night := store.night():
                row |= {"bots": len(night.playing), "night": night.number}
    except InputError as error:
        say(str(error))
    return {**row, "last_run": f"{started:%Y-%m-%d %H:%M}"}


def show_leagues(results: Path, as_json: bool) -> None:
    rows = list(map(_league_row, folders.leagues(results)))
    if as_json:
        data.write_json(rows)
    elif not rows:
        say(f"No league is stored in {results}. Play one with `{advice.command('run', results)}`.")
    else:
        out.print(lists.leagues(rows))


def _submission_row(receipt: SubmissionStatus) -> dict[str, Any]:
    return {
        "bot": receipt.bot,
        "version": receipt.version,
        "state": receipt.state,
        "reason": receipt.reason,
        "source": receipt.source,
    }


def show_submissions(folder: Path, as_json: bool) -> None:
    with reading(folder) as store:
        receipts = news.receipts(store)
    if as_json:
        data.write_json([_submission_row(receipt) for receipt in receipts])
        return
    out.print(Text(clean(folder.name), "bold"))
    out.print(lists.submissions(receipts) if receipts else "Nothing has been handed in yet.")
    if any(receipt.reason for receipt in receipts):
        say(f"`{advice.command('show', folder.parent, 'BOT', folder.name)}` has each reason in full.")


def show_games(store: Store, game: str | None, bot: str | None, lost: bool, faulted: bool, limit: int) -> None:
    outcomes = store.outcomes().of(scopes(store, game)[-1])
    ids = profile.select(outcomes, profile.versions_of(store, bot) if bot else None, lost, faulted).tolist()
    if not ids:
        say("There is no such game.")
        return
    out.print(lists.games(map(store.game, ids[:limit])))
    replay = advice.command("replay", store.folder.parent, store.name, "ID")
    say(f"{min(limit, len(ids))} of {count(len(ids), 'game')} shown. `{replay}` tells one.")
