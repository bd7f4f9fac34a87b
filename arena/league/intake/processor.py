"""Decides which version of each entrant plays: a new one that passes its check, or else the last good one."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent import futures
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from arena import time_budget
from arena.config import entries
from arena.entrants.entrant import Entrant
from arena.entrants.files import fingerprints, snapshot
from arena.errors import BuildFailed, InputError, InstallError, MachineError, find_machine_error
from arena.formats import registry
from arena.league import bot_inputs
from arena.league.intake import collecting, inbox
from arena.league.intake.archive import Archive
from arena.league.intake.checks import CheckOutcome, LoadCheck
from arena.league.intake.collecting import CollectedFiles
from arena.league.intake.offers import Offer
from arena.safe_text import normalize_name
from arena.sandbox.backend import current_backend
from arena.store.submissions import SubmissionState, SubmissionStatus, Version

MAX_VERSIONS = 10_000
MAX_REASON_LENGTH = 4000
BATCH_SECONDS = 5  # The submissions that are built by then are checked, while the others are still building.
LEAGUE_IS_FULL = f"The league has its limit of {entries.MAX_ENTRANTS} entrants. It can play once one has left."
CHANGES_OWN_FILES = "It changes its own files as it plays. Have it write in its working folder, by a relative path."
NO_UPDATES = (
    "It has changed, and this league plays the version that entered. The organiser can add --fresh, or take new "
    f"versions every night with {registry.SEASON_HINT}."
)


class ReadyVersion(NamedTuple):
    """A version that has been installed, and can be started."""

    version: Version
    entrant: Entrant
    games: list[str]
    """The games that it plays, if its check asked."""


class CarriedVersion(NamedTuple):
    path: Path
    main: str
    """The bot's path in those files."""
    was_listed: bool


@dataclass
class SubmissionHistory:
    """What earlier runs stored about the submissions."""

    versions: list[Version] = field(default_factory=list)
    statuses: list[SubmissionStatus] = field(default_factory=list)
    inputs: Mapping[str, bot_inputs.Fingerprints] = field(default_factory=dict)
    """The fingerprints of each entrant's latest version, by its label."""
    carried: Mapping[str, CarriedVersion] = field(default_factory=dict)
    """After --fresh: each entrant's last version in the old league."""

    @property
    def bots(self) -> list[str]:
        return [status.bot for status in self.statuses]


@dataclass
class IntakeResult:
    accepted: dict[str, ReadyVersion] = field(default_factory=dict)
    """The version that plays for each bot. Like `statuses`, it is sorted by name."""
    new_versions: list[Version] = field(default_factory=list)
    statuses: dict[str, SubmissionStatus] = field(default_factory=dict)


class _StopRun(Exception):
    """An entrant that the league cannot do without has failed. The run stops with `error`."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class SubmissionProcessor:
    def __init__(
        self, archive: Archive, history: SubmissionHistory, check: LoadCheck, night: int, accepts_updates: bool
    ) -> None:
        self._archive, self._history, self._check = archive, history, check
        self._night, self._accepts_updates = night, accepts_updates
        self._context = check.run.install_context
        self._latest = {version.bot: version for version in history.versions}
        self._old_statuses = {status.bot: status for status in history.statuses}
        self._result = IntakeResult()
        self._remarks: dict[str, str] = {}
        self.inputs = bot_inputs.InputReader(self._context.secrets)

    def process(self, offers: Sequence[Offer], disqualified: Collection[str], max_entrants: int) -> IntakeResult:
        result = self._result
        self._archive.tidy(self._history.versions)
        queue = sorted((offer for offer in offers if offer.name not in disqualified), key=self._priority)
        while queue and (free := max_entrants - len(result.accepted)) > 0:
            batch, queue = queue[:free], queue[free:]
            checked = self._prepare_and_check(self._new_version, batch, self._check.check_new)
            for offer, candidate, outcome in checked:
                self._accept_if_passed(offer, candidate, outcome)
            self._use_carried_versions(batch)
            unchanged = self._latest.keys() - result.accepted.keys()
            self._use_latest_versions([offer for offer in batch if offer.name in unchanged])
        for offer in queue:
            self._reject(offer, LEAGUE_IS_FULL)
        for offer in offers:
            if offer.name in disqualified:
                self._set_status(offer, SubmissionState.DISQUALIFIED)
        for name, old in self._old_statuses.items():
            if name not in result.statuses and (old.version or name in disqualified):
                state = SubmissionState.DISQUALIFIED if name in disqualified else SubmissionState.WITHDRAWN
                result.statuses[name] = old._replace(
                    state=state, reason="", rejected_hash="", machine_failed=False, remark=""
                )
        # The threads finish in any order.
        accepted, statuses = sorted(result.accepted.items()), sorted(result.statuses.items())
        for name, status in statuses:
            if status.remark:
                self._context.say(f"{name}: {status.remark}")
        return replace(result, accepted=dict(accepted), statuses=dict(statuses))

    def _priority(self, offer: Offer) -> tuple[bool, bool]:
        """If the league is full, bots that are playing come first, and then those that have played before."""
        old = self._old_statuses.get(offer.name)
        return (not old or old.state != SubmissionState.PLAYING, offer.name not in self._latest)

    # Running a step for many offers.

    def _prepare_and_check(
        self,
        prepare: Callable[[Offer], ReadyVersion | None],
        offers: Sequence[Offer],
        check: Callable[[Sequence[Entrant]], list[CheckOutcome]],
    ) -> list[tuple[Offer, ReadyVersion, CheckOutcome]]:
        """Fetch and build the offers in parallel, and check each soon after. The results keep their order."""
        checked: dict[str, tuple[Offer, ReadyVersion, CheckOutcome]] = {}
        thread_count = current_backend().cpu_count() + 2  # A build often waits for the network.
        with time_budget.cancellable_threads(thread_count) as threads:
            pending = {threads.submit(self._reject_on_error, prepare, offer): offer for offer in offers}
            while pending:
                done = futures.wait(pending, BATCH_SECONDS).done
                results = [(pending.pop(future), future.result()) for future in done]
                built = [(offer, ready) for offer, ready in results if ready]
                outcomes = check([ready.entrant for _, ready in built]) if built else []
                for (offer, ready), outcome in zip(built, outcomes, strict=True):
                    checked[offer.name] = (offer, ready, outcome)
        return [checked[offer.name] for offer in offers if offer.name in checked]

    def _reject_on_error(self, step: Callable[[Offer], ReadyVersion | None], offer: Offer) -> ReadyVersion | None:
        """An error in one submission affects only that submission. The next run tries it again."""
        try:
            return step(offer)
        except _StopRun as stop:
            raise stop.error from None
        except Exception as error:
            if failure := find_machine_error(error):
                self._postpone(offer, failure)
            elif isinstance(error, InputError):
                self._reject(offer, str(error))
            elif isinstance(error, OSError):
                file = Path(str(error.filename or offer.source)).name
                self._reject(offer, f"{file} cannot be read: {error.strerror}.")
            else:
                self._reject(offer, f"It cannot be read: {error!r:.300}. Submit it in another format.")
        return None

    # New versions.

    def _new_version(self, offer: Offer) -> ReadyVersion | None:
        """Archive and install the offer. Return None if there is no new version to check."""
        if offer.problem:
            raise InstallError(offer.problem)
        if offer.is_frozen:
            self._repeat_old_rejection(offer)
            return None
        if not (version := self._archive_if_new(offer)):
            return None
        try:
            return self._install(offer, version)
        except (InputError, MachineError) as error:
            if find_machine_error(error):
                self._archive.remove(version)
                raise
            # Only a failed build is remembered. Other failures are quick to repeat, or depend on the package index.
            self._reject_version(offer, version, _reason(error), remember=isinstance(error, BuildFailed))
            return None

    def _archive_if_new(self, offer: Offer) -> Version | None:
        """Return None if the offer equals the latest version, or the submission that was rejected last time."""
        old, latest = self._old_statuses.get(offer.name), self._latest.get(offer.name)
        with self._archive.temporary_folder() as work:
            files = _collect(offer, work)
            version = self._describe_version(offer, files)
            self._remarks[offer.name] = files.remark if files else ""
            if latest and self._is_same(latest, version, files):
                if files and not self._archive.is_intact(latest):
                    self._archive.put(latest, files)
                    self._archive.keep(latest)
                return None
            if latest and not self._accepts_updates:
                raise InstallError(NO_UPDATES)
            if old and old.rejected_hash == self._check_hash(offer, version):
                self._repeat_old_rejection(offer)
                return None
            self._require_room_for_version()
            return version._replace(path=self._archive.put(version, files) if files else "")

    def _is_same(self, latest: Version, new: Version, files: CollectedFiles | None) -> bool:
        if not files:
            return latest.content == new.content
        has_same_keys = all(latest.choices[key] == new.choices[key] for key in ("settings", "bot"))
        return has_same_keys and self._archive.plays_the_same(latest, files)

    def _describe_version(self, offer: Offer, files: CollectedFiles | None) -> Version:
        described = (files.bot_toml if files else None) or {}
        choices: dict[str, Any] = {
            "settings": described.get("settings", {}) | offer.entry.settings,
            "bot": getattr(offer.entry, "bot", "") or described.get("bot", ""),
        }
        if files and files.main:
            choices["main"] = files.main
        content = snapshot.content_hash(files.path) if files else offer.entry.find(self._context).identity()
        number = (self._latest_number(offer.name) or 0) + 1
        return Version(offer.name, number, self._night, fingerprints.hash_json(content, choices), "", choices)

    def _latest_number(self, name: str) -> int | None:
        return self._latest[name].number if name in self._latest else None

    def _require_room_for_version(self) -> None:
        if len(self._history.versions) + len(self._result.new_versions) >= MAX_VERSIONS:
            raise InstallError(f"The league has its limit of {MAX_VERSIONS:,} versions. Ask for a new league.")

    def _check_hash(self, offer: Offer, version: Version) -> str:
        return fingerprints.hash_json(version.content, self._check.cache_key(offer.entry.permissions))

    def _install(self, offer: Offer, version: Version) -> ReadyVersion:
        described = self._archive.describe(version, offer.entry.permissions) if version.path else offer.entry
        key = version.label if self._accepts_updates else version.bot
        return ReadyVersion(version, described.find(self._context).renamed(key), [])

    def _accept_if_passed(self, offer: Offer, candidate: ReadyVersion, outcome: CheckOutcome) -> None:
        version = candidate.version
        if outcome.failure:
            self._reject_version(offer, version, outcome.failure)
        elif version.path and not self._archive.is_intact(version):
            self._reject_version(offer, version, CHANGES_OWN_FILES)
        else:
            self._archive.keep(version)
            self._result.new_versions.append(version)
            self._accept(offer, candidate._replace(games=outcome.games))

    # Entrants that have no new version.

    def _use_latest_versions(self, offers: Sequence[Offer]) -> None:
        changed = []
        for offer, ready, outcome in self._prepare_and_check(self._latest_version, offers, self._check.check_old):
            change = self._input_change(ready)
            if change and offer.is_frozen:
                self._skip_tonight(offer, f"During the night, {change}. It becomes a new version next night.")
            elif change:
                self._context.say(f"{offer.name} gets a new version, since {change}.")
                changed.append(offer)
            elif outcome.failure:
                self._skip_tonight(offer, outcome.failure)
            else:
                self._accept(offer, ready._replace(games=outcome.games))
        # The same code with different inputs is a different bot, so it is checked as a new version.
        for offer, candidate, outcome in self._prepare_and_check(self._copy_as_new, changed, self._check.check_new):
            if outcome.failure:
                self._archive.remove(candidate.version)
                self._skip_tonight(offer, outcome.failure)
            else:
                self._accept_if_passed(offer, candidate, outcome)

    def _use_carried_versions(self, offers: Sequence[Offer]) -> None:
        """Fall back on the old league's versions. The status still gives the problem of the latest submission."""
        statuses, carried = self._result.statuses, self._history.carried
        with_a_version = {*self._result.accepted, *self._latest}
        fallbacks = [
            offer._replace(uploads=(carried[offer.name].path,), main=carried[offer.name].main, files={}, problem="")
            for offer in offers
            if offer.name in carried and offer.name not in with_a_version and not offer.is_frozen
            if offer.is_listed == carried[offer.name].was_listed  # No author may inherit the organiser's code.
        ]
        rejections = {offer.name: statuses[offer.name] for offer in fallbacks}
        for offer, candidate, outcome in self._prepare_and_check(
            self._new_version, fallbacks, self._check.check_new
        ):
            self._accept_if_passed(offer, candidate, outcome)
        statuses |= {name: status for name, status in rejections.items() if name not in self._result.accepted}

    def _latest_version(self, offer: Offer) -> ReadyVersion | None:
        version = self._latest[offer.name]
        try:
            if version.path:
                if not self._archive.is_intact(version):
                    raise InstallError(f"{self._archive.folder_of(version)} has been changed or lost. Restore it.")
                return self._install(offer, version)
            ready = self._install(offer, version) if offer.is_listed else None
            if not ready or fingerprints.hash_json(ready.entrant.identity(), version.choices) != version.content:
                raise InstallError("It is no longer installed.")
            return ready
        except (InputError, OSError) as error:
            if find_machine_error(error):
                raise
            if not self._accepts_updates:  # Its tables are planned already.
                raise _StopRun(error) from None
            self._skip_tonight(offer, _reason(error))
            return None

    def _input_change(self, ready: ReadyVersion) -> str:
        """Describe a dependency or readable file that has changed since the version last played, if any."""
        if (before := self._history.inputs.get(ready.version.label)) is None:
            return ""
        now = self.inputs.read(ready.entrant).fingerprints
        keys = bot_inputs.changed_keys(before, now)
        return bot_inputs.describe_change(ready.version.bot, keys[0], before, now) if keys else ""

    def _copy_as_new(self, offer: Offer) -> ReadyVersion:
        self._require_room_for_version()
        latest = self._latest[offer.name]
        version = latest._replace(number=latest.number + 1, night=self._night)
        if latest.path:
            version = version._replace(path=self._archive.put_copy(version, latest))
        return self._install(offer, version)

    # Recording what happened.

    def _set_status(self, offer: Offer, state: SubmissionState, reason: str = "", rejected_hash: str = "") -> None:
        old = self._old_statuses.get(offer.name)
        self._result.statuses[offer.name] = SubmissionStatus(
            bot=offer.name,
            version=self._latest_number(offer.name),
            state=state,
            reason=normalize_name(reason)[:MAX_REASON_LENGTH],
            source=offer.source,
            rejected_hash=rejected_hash,
            is_listed=offer.is_listed or bool(old and old.is_listed and old.version),
            machine_failed=state == SubmissionState.WAITING,
            remark=normalize_name(f"{offer.remark} {self._remarks.get(offer.name, '')}".strip())[
                :MAX_REASON_LENGTH
            ],
        )

    def _accept(self, offer: Offer, ready: ReadyVersion) -> None:
        """If a later submission was rejected, its reason stays in the status."""
        statuses = self._result.statuses
        if offer.name not in statuses:
            self._set_status(offer, SubmissionState.PLAYING)
        status = statuses[offer.name]
        statuses[offer.name] = status._replace(version=ready.version.number, state=SubmissionState.PLAYING)
        self._result.accepted[offer.name] = ready

    def _reject(self, offer: Offer, reason: str, rejected_hash: str = "") -> None:
        self._set_status(offer, SubmissionState.REJECTED, reason, rejected_hash)

    def _reject_version(self, offer: Offer, version: Version, reason: str, remember: bool = True) -> None:
        """With `remember`, the same files are not checked again until something else has changed."""
        self._archive.remove(version)
        rejected_hash = self._check_hash(offer, version) if remember else ""
        self._reject(offer, self._without_archive_path(reason, version), rejected_hash)

    def _repeat_old_rejection(self, offer: Offer) -> None:
        if (old := self._old_statuses[offer.name]).reason:
            state = SubmissionState.WAITING if old.machine_failed else SubmissionState.REJECTED
            self._set_status(offer, state, old.reason, old.rejected_hash)

    def _postpone(self, offer: Offer, failure: MachineError) -> None:
        """Without updates the run stops, since an entrant that is left out now may not be able to join later."""
        if not self._accepts_updates:
            raise MachineError(f"{offer.name} could not be checked: {failure}")
        self._set_status(offer, SubmissionState.WAITING, str(failure))

    def _skip_tonight(self, offer: Offer, cause: str) -> None:
        """Leave out an accepted version that cannot play. Forfeits would unfairly lower its rating."""
        version, status = self._latest[offer.name], self._result.statuses.get(offer.name)
        reason = f"Version {version.number} cannot play. {self._without_archive_path(cause, version)}"
        if status and status.reason:
            reason = f"{status.reason}\n{reason}"
        if status and status.machine_failed:
            self._postpone(offer, MachineError(reason))
        else:
            self._reject(offer, reason)

    def _without_archive_path(self, message: str, version: Version) -> str:
        return message.replace(f"{self._archive.folder_of(version)}{os.sep}", "")


def _collect(offer: Offer, work: Path) -> CollectedFiles | None:
    """Copy the offer's files into `work`. Several uploads under one name must be identical."""
    if offer.files:
        offer = offer._replace(uploads=(collecting.gather(offer.files, work),))
    if not offer.uploads:
        return collecting.collect_entry(offer.entry, work)
    collected = (
        collecting.collect_upload(path, work, offer.entry.permissions.read, offer.main) for path in offer.uploads
    )
    if len(offer.uploads) == 1:
        return next(collected)
    with suppress(InputError):
        first, *others = collected
        if all(snapshot.code_hash(other.path) == snapshot.code_hash(first.path) for other in others):
            return first
    names = " and ".join(map(inbox.readable_name, offer.uploads))
    raise InstallError(f"It is not clear which of {names} is meant. Remove one, or rename it.")


def _reason(error: Exception) -> str:
    """An InstallError's places are the entrant's name and its path in the archive. The author needs neither."""
    return error.problem if isinstance(error, InstallError) else str(error)
