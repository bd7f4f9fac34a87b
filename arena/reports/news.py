"""What became of the submissions, for the end of a run's log and for `arena submissions`."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.store.reader import Store
from arena.store.versions import DISQUALIFIED, PLAYING, WITHDRAWN, SubmissionStatus, Version, split


class News(NamedTuple):
    playing: int
    turned_down: list[SubmissionStatus]
    postponed: list[SubmissionStatus]
    """Those that a failure of the machine has held up."""
    new: list[Version]
    """This and the rest are since the night before."""
    withdrawn: list[str]
    back: list[str]
    strangers: list[str]
    """The names under `disqualified` that no entrant has."""


def told(receipt: SubmissionStatus) -> str:
    """Why its latest submission was turned down, in a line."""
    cause = receipt.reason.splitlines()[0].rstrip(".")
    plays_on = f" Version {receipt.version} plays on." if receipt.state == PLAYING else ""
    return f"Turned down: {receipt.bot}. {cause}.{plays_on}"


def receipts(store: Store) -> list[SubmissionStatus]:
    """For every entrant. One that the organiser has listed in a league without nights has just one version."""
    stored, out = {receipt.bot: receipt for receipt in store.receipts()}, store.disqualified
    for name in () if store.night() else store.names():
        stored.setdefault(name, SubmissionStatus(name, 1, DISQUALIFIED if name in out else PLAYING))
    return sorted(stored.values(), key=lambda receipt: receipt.bot.casefold())


def news(store: Store, disqualified: Sequence[str]) -> News:
    now, night = receipts(store), store.night()
    strangers = [name for name in disqualified if store.receipts() and name not in {own.bot for own in now}]
    playing = [receipt.bot for receipt in now if receipt.state == PLAYING]
    turned_down = [receipt for receipt in now if receipt.reason and not receipt.machine_failed]
    postponed = [receipt for receipt in now if receipt.machine_failed]
    if not night or not (last_night := store.night(night.number - 1)):
        return News(len(playing), turned_down, postponed, [], [], [], strangers)
    new = [version for version in store.versions() if version.night == night.number]
    played = {split(key)[0] for key in last_night.playing}
    withdrawn = [receipt.bot for receipt in now if receipt.state == WITHDRAWN and receipt.bot in played]
    back = [bot for bot in playing if bot not in played and bot not in {version.bot for version in new}]
    return News(len(playing), turned_down, postponed, new, withdrawn, back, strangers)
