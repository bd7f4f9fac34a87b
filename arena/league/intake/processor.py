"""Decides, for each offer, which version plays: a new one that passes, or else the last good one."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent import futures
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from arena import time_budget
from arena.config import entries
from arena.entrants.entrant import Entrant, InstallContext
from arena.entrants.files import fingerprints, snapshot
from arena.errors import BuildFailed, InputError, InstallError, MachineError, machine_error_behind
from arena.formats import registry
from arena.league import bot_inputs
from arena.league.intake import collecting, inbox
from arena.league.intake.archive import Archive
from arena.league.intake.collecting import CollectedFiles
from arena.league.intake.examining import Examiner, Finding
from arena.league.intake.offers import Offer
from arena.safe_text import as_text
from arena.store.versions import DISQUALIFIED, PLAYING, REJECTED, WAITING, WITHDRAWN, SubmissionStatus, Version
from arena.workers.pool import cores

MOST_VERSIONS = 10_000
LONGEST_REASON = 4000
BATCH_SECONDS = 5  # The submissions that are built by then are checked, while the others are still building.
FULL = f"The league has its limit of {entries.MOST_ENTRANTS} entrants. It can play once one has left."
WRITES = "It changes its own files as it plays. Have it write in its working folder, by a relative path."
CHANGED = (
    "It has changed, and this league plays the version that entered. The organiser can add --fresh, or take new "
    f"versions every night with {registry.FOR_NEW_VERSIONS}."
)


class Entered(NamedTuple):
    version: Version
    entrant: Entrant
    games: list[str]
    """Those that it plays, if it has been asked."""


class _CannotPlay(Exception):
    """An entrant that the league cannot do without has failed. It stops the run with `error`."""

    def __init__(self, error: Exception) -> None:
        self.error = error


@dataclass
class Register:
    """Every version, and where each entrant stands."""

    versions: list[Version] = field(default_factory=list)
    receipts: list[SubmissionStatus] = field(default_factory=list)
    inputs: Mapping[str, bot_inputs.Fingerprints] = field(default_factory=dict)
    """By the key of each entrant's latest version."""


@dataclass
class IntakeResult:
    entered: dict[str, Entered] = field(default_factory=dict)
    new: list[Version] = field(default_factory=list)
    receipts: dict[str, SubmissionStatus] = field(default_factory=dict)


class SubmissionProcessor:
    def __init__(
        self, archive: Archive, register: Register, examiner: Examiner, intake: InstallContext, night: int
    ) -> None:
        """With a `night` of 0, an entrant keeps its first version."""
        self._archive, self._examiner, self._intake, self._night = archive, examiner, intake, night
        self._takes_new_versions = night > 0
        self._versions = register.versions
        self._latest = {version.bot: version for version in register.versions}
        self._before = {receipt.bot: receipt for receipt in register.receipts}
        self._earlier_inputs = register.inputs
        self.inputs = bot_inputs.InputReader(intake.secrets)
        self._taken = IntakeResult()

    def take_in(self, offers: Sequence[Offer], disqualified: Collection[str], room: int) -> IntakeResult:
        self._archive.sweep(self._versions)
        waiting = sorted((offer for offer in offers if offer.name not in disqualified), key=self._precedence)
        while waiting and (free := room - len(self._taken.entered)) > 0:
            self._receive(waiting[:free])
            waiting = waiting[free:]
        for offer in waiting:
            self._turn_down(offer, FULL)
        for offer in offers:
            if offer.name in disqualified:
                self._note(offer, DISQUALIFIED)
        for name, before in self._before.items():
            if name not in self._taken.receipts and (before.version or name in disqualified):
                state = DISQUALIFIED if name in disqualified else WITHDRAWN
                self._taken.receipts[name] = before._replace(
                    state=state, reason="", refused="", machine_failed=False
                )
        self._taken.receipts = dict(sorted(self._taken.receipts.items()))  # The threads finish in any order.
        return self._taken

    def _note(self, offer: Offer, state: str, reason: str = "", refused: str = "") -> None:
        before = self._before.get(offer.name)
        is_listed = offer.is_listed or bool(before and before.is_listed and before.version)
        self._taken.receipts[offer.name] = SubmissionStatus(
            offer.name, self._number(offer.name), state, reason, offer.source, refused, is_listed, state == WAITING
        )

    def _precedence(self, offer: Offer) -> tuple[bool, bool]:
        before = self._before.get(offer.name)
        return (not before or before.state != PLAYING, offer.name not in self._latest)

    def _number(self, name: str) -> int | None:
        return self._latest[name].number if name in self._latest else None

    def _receive(self, offers: Sequence[Offer]) -> None:
        for offer, candidate, finding in self._examine(self._candidate, offers, self._examiner.of_new_versions):
            self._decide(offer, candidate, finding)
        self._keep_playing(
            [offer for offer in offers if offer.name in self._latest and offer.name not in self._taken.entered]
        )

    def _examine(
        self,
        prepare: Callable[[Offer], Entered | None],
        offers: Sequence[Offer],
        check: Callable[[Sequence[Entrant]], list[Finding]],
    ) -> list[tuple[Offer, Entered, Finding]]:
        """Fetch and build the offers in parallel, and check each soon after. The results are in their order."""
        examined: dict[str, tuple[Offer, Entered, Finding]] = {}
        with time_budget.threads(len(cores()) + 2) as threads:  # A build often waits for the network.
            pending = {threads.submit(self._try, prepare, offer): offer for offer in offers}
            while pending:
                done = futures.wait(pending, BATCH_SECONDS).done
                results = [(pending.pop(future), future.result()) for future in done]
                ready = [(offer, entered) for offer, entered in results if entered]
                findings = check([entered.entrant for _, entered in ready]) if ready else []
                for (offer, entered), finding in zip(ready, findings, strict=True):
                    examined[offer.name] = (offer, entered, finding)
        return [examined[offer.name] for offer in offers if offer.name in examined]

    def _try(self, step: Callable[[Offer], Entered | None], offer: Offer) -> Entered | None:
        """Whatever goes wrong with a stranger's files costs only that stranger, and is tried again next time."""
        try:
            return step(offer)
        except _CannotPlay as stop:
            raise stop.error from None
        except Exception as error:
            if failure := machine_error_behind(error):
                self._postpone(offer, failure)
            elif isinstance(error, InputError):
                self._turn_down(offer, str(error))
            elif isinstance(error, OSError):
                file = Path(str(error.filename or offer.source)).name
                self._turn_down(offer, f"{file} cannot be read: {error.strerror}.")
            else:
                self._turn_down(offer, f"It cannot be read: {error!r:.300}. Submit it in another format.")
        return None

    def _postpone(self, offer: Offer, failure: MachineError) -> None:
        """A league without nights stops, since an entrant that it leaves out may not be able to join later."""
        if not self._takes_new_versions:
            raise MachineError(f"{offer.name} could not be checked: {failure}")
        self._note(offer, WAITING, as_text(str(failure))[:LONGEST_REASON])

    def _candidate(self, offer: Offer) -> Entered | None:
        """A version to examine, if the offer is one."""
        if offer.problem:
            raise InstallError(offer.problem)
        if not (version := self._archived(offer) if offer.is_read else self._as_last_time(offer)):
            return None
        try:
            return Entered(version, self._start(offer, version), [])
        except (InputError, MachineError) as error:
            if machine_error_behind(error):
                self._archive.remove(version.key)
                raise
            # Any other failure here is quick to find again, or depends on the package index.
            self._refuse(offer, version, _reason(error), is_final=isinstance(error, BuildFailed))
            return None

    def _archived(self, offer: Offer) -> Version | None:
        """None if it is the latest version again, or what was turned down last time."""
        before, latest = self._before.get(offer.name), self._latest.get(offer.name)
        with self._archive.workroom() as work:
            gathered = _gather(offer, work)
            version = self._as_a_version(offer, gathered)
            if latest and latest.content == version.content:
                if gathered and not self._is_whole(latest):
                    self._archive.put(latest.key, gathered)
                return None
            if latest and not self._takes_new_versions:
                raise InstallError(CHANGED)
            if before and before.refused == self._attempt(offer, version):
                return self._as_last_time(offer)
            self._refuse_too_many_versions()
            return version._replace(path=self._archive.put(version.key, gathered) if gathered else "")

    def _as_last_time(self, offer: Offer) -> Version | None:
        """Any reason for which it was turned down still stands, so there is no version to examine."""
        if (before := self._before[offer.name]).reason:
            self._note(offer, WAITING if before.machine_failed else REJECTED, before.reason, before.refused)
        return None

    def _as_a_version(self, offer: Offer, gathered: CollectedFiles | None) -> Version:
        described = (gathered.described if gathered else None) or {}
        choices: dict[str, Any] = {
            "settings": described.get("settings", {}) | offer.entry.settings,
            "bot": getattr(offer.entry, "bot", "") or described.get("bot", ""),
        }
        files = snapshot.content(gathered.path) if gathered else offer.entry.find(self._intake).identity()
        number = (self._number(offer.name) or 0) + 1
        return Version(offer.name, number, self._night, fingerprints.of_data(files, choices), "", choices)

    def _is_whole(self, version: Version) -> bool:
        path = self._archive.folder / version.path
        return path.exists() and fingerprints.of_data(snapshot.content(path), version.choices) == version.content

    def _attempt(self, offer: Offer, version: Version) -> str:
        return fingerprints.of_data(version.content, self._examiner.circumstances(offer.entry.grants))

    def _start(self, offer: Offer, version: Version) -> Entrant:
        entrant = self._archive.entrant(version, offer.entry.grants) if version.path else offer.entry
        return entries.renamed(entrant.find(self._intake), version.stored_as)

    def _decide(self, offer: Offer, candidate: Entered, finding: Finding) -> None:
        version = candidate.version
        if failure := finding.failure or (WRITES if version.path and not self._is_whole(version) else ""):
            self._refuse(offer, version, failure)
            return
        self._archive.flush(version.key)
        self._taken.new.append(version)
        self._enter(offer, candidate._replace(games=finding.games))

    def _enter(self, offer: Offer, entered: Entered) -> None:
        """An earlier version may play on, beside the reason why a later one does not."""
        if offer.name not in self._taken.receipts:
            self._note(offer, PLAYING)
        receipts = self._taken.receipts
        receipts[offer.name] = receipts[offer.name]._replace(version=entered.version.number, state=PLAYING)
        self._taken.entered[offer.name] = entered

    def _refuse(self, offer: Offer, version: Version, reason: str, is_final: bool = True) -> None:
        """If it `is_final`, the same files are not tried again until the circumstances change."""
        self._archive.remove(version.key)
        refused = self._attempt(offer, version) if is_final else ""
        self._turn_down(offer, self._without_the_archive(reason, version), refused)

    def _without_the_archive(self, words: str, version: Version) -> str:
        return words.replace(f"{self._archive.folder_of(version.key)}/", "")

    def _turn_down(self, offer: Offer, reason: str, refused: str = "") -> None:
        reason = re.sub(r"^its?\b", lambda word: word[0].capitalize(), as_text(reason)[:LONGEST_REASON])
        self._note(offer, REJECTED, reason, refused)

    def _keep_playing(self, offers: Sequence[Offer]) -> None:
        changed = []
        for offer, entered, finding in self._examine(self._last_version, offers, self._examiner.of_old_versions):
            if change := self._changed_input(entered):
                changed.append((offer, change))
            elif finding.failure:
                self._sit_out(offer, finding.failure)
            else:
                self._enter(offer, entered._replace(games=finding.games))
        self._renew(changed)

    def _changed_input(self, entered: Entered) -> str:
        """Describe a dependency or granted file that is not as the version last had it. Empty if there is none."""
        if (before := self._earlier_inputs.get(entered.version.key)) is None:
            return ""
        now = self.inputs.read(entered.entrant).fingerprints
        keys = bot_inputs.changed_keys(before, now)
        return bot_inputs.describe(entered.version.bot, keys[0], before, now) if keys else ""

    def _renew(self, changed: Sequence[tuple[Offer, str]]) -> None:
        """The same code with other inputs is another bot. So it becomes a new version, and is checked as one."""
        for offer, change in changed:
            if offer.is_read:
                self._intake.say(f"{offer.name} gets a new version, since {change}.")
            else:
                self._sit_out(offer, f"During the night, {change}. It becomes a new version next night.")
        offers = [offer for offer, _ in changed if offer.is_read]
        for offer, candidate, finding in self._examine(self._next_version, offers, self._examiner.of_new_versions):
            if finding.failure:
                self._archive.remove(candidate.version.key)
                self._sit_out(offer, finding.failure)
            else:
                self._decide(offer, candidate, finding)

    def _next_version(self, offer: Offer) -> Entered:
        self._refuse_too_many_versions()
        latest = self._latest[offer.name]
        version = latest._replace(number=latest.number + 1, night=self._night)
        if latest.path:
            version = version._replace(path=self._archive.put_again(version.key, latest))
        return Entered(version, self._start(offer, version), [])

    def _refuse_too_many_versions(self) -> None:
        if len(self._versions) + len(self._taken.new) >= MOST_VERSIONS:
            raise InstallError(f"The league has its limit of {MOST_VERSIONS:,} versions. Ask for a new league.")

    def _last_version(self, offer: Offer) -> Entered | None:
        version = self._latest[offer.name]
        try:
            if version.path and not self._is_whole(version):
                raise InstallError(f"{self._archive.folder_of(version.key)} has been changed or lost. Restore it.")
            entrant = self._start(offer, version) if version.path or offer.is_listed else None
            if not entrant or not (
                version.path or fingerprints.of_data(entrant.identity(), version.choices) == version.content
            ):
                raise InstallError("It is no longer installed.")
        except (InputError, OSError) as error:
            if machine_error_behind(error):
                raise
            if not self._takes_new_versions:  # Its tables are planned already.
                raise _CannotPlay(error) from None
            self._sit_out(offer, _reason(error))
            return None
        return Entered(version, entrant, [])

    def _sit_out(self, offer: Offer, cause: str) -> None:
        """Forfeits would spoil the rating of a version that is not to blame."""
        version = self._latest[offer.name]
        receipt = self._taken.receipts.get(offer.name)
        own = f"Version {version.number} cannot play. {self._without_the_archive(cause, version)}"
        reason = f"{receipt.reason}\n{own}" if receipt and receipt.reason else own
        if receipt and receipt.machine_failed:
            self._postpone(offer, MachineError(reason))
        else:
            self._turn_down(offer, reason)


def _gather(offer: Offer, work: Path) -> CollectedFiles | None:
    if not offer.uploads:
        return collecting.of_an_entry(offer.entry, work)
    each = (collecting.of_an_upload(path, work, offer.entry.grants.read) for path in offer.uploads)
    if len(offer.uploads) == 1:
        return next(each)
    with suppress(InputError):
        first, *others = each
        if all(snapshot.content(other.path) == snapshot.content(first.path) for other in others):
            return first
    names = " and ".join(map(inbox.readable_name, offer.uploads))
    raise InstallError(f"It is not clear which of {names} is meant. Remove one, or rename it.")


def _reason(error: Exception) -> str:
    """An InstallError's places are the entrant's name and its path in the archive. The author needs neither."""
    return error.problem if isinstance(error, InstallError) else str(error)
