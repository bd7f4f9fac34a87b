"""The intake policy of a season. Each run plays one night, and new versions take over when a night begins."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import NamedTuple

from arena.config import entries
from arena.config.planning import disqualified_names, read_plan
from arena.errors import InputError
from arena.formats.format import Plan
from arena.league import admission, changes
from arena.league.intake import offers
from arena.league.intake.archive import Archive
from arena.league.intake.checks import PlayCheck
from arena.league.intake.offers import Offer
from arena.league.intake.processor import CarriedVersion, SubmissionHistory, SubmissionProcessor
from arena.league.stored import read_league
from arena.league.tournament import IntakePolicy, Lineup, RunContext, Tournament
from arena.safe_text import clean
from arena.store import folders
from arena.store.reader import StoredEntrant, reading
from arena.store.state import LimitChange
from arena.store.submissions import SubmissionState, SubmissionStatus
from arena.wording import count

MAX_NAMES_SHOWN = 5


class NightlyIntake(IntakePolicy):
    accepts_updates = True

    def validate(self, tournament: Tournament) -> Tournament:
        read_plan(tournament.config)
        return tournament

    def admit(self, run: RunContext) -> Lineup:
        """An unfinished night is resumed. It ignores whatever has been submitted since it began."""
        tournament, config = run.tournament, run.config
        plan = read_plan(config)
        history, night, is_new, limit_changes = past = _read_past(run, plan)
        run.say(f"Night {night} of {config.name} {'begins' if is_new else 'resumes'}.")
        offered = offers.all_offers(run, history.statuses, run.say if is_new else lambda _: None)
        with config.error_context():
            disqualified = disqualified_names(config, [*(offer.name for offer in offered), *history.bots])
        if not is_new:
            offered = _offers_when_night_began(tournament, history, offered)
        elif config.submissions and not tournament.withdraws_missing:
            present = {*disqualified, *(offer.name for offer in offered)}
            _stop_if_most_are_missing(config.submissions, history, present)
        archive = Archive(tournament.folder)
        check = PlayCheck(run, unproven=past.unproven_versions())
        processor = SubmissionProcessor(archive, history, check, night, accepts_updates=True)
        intake = processor.process(offered, disqualified, entries.MAX_ENTRANTS)

        accepted = intake.accepted.values()
        plan = replace(plan, bots=tuple(version.label for version, _, _ in accepted))
        field = admission.field_of(plan, {version.label: games for version, _, games in accepted})
        return Lineup(
            config=config,
            night=night,
            plan=plan,
            field=field,
            playing=[entrant for _, entrant, _ in accepted],
            inputs={version.label: processor.inputs.read(entrant) for version, entrant, _ in accepted},
            entered=[entrant.renamed(version.bot) for version, entrant, _ in accepted],
            to_store=[
                StoredEntrant(version.label, version.bot, version.number, games, entrant.identity())
                for version, entrant, games in accepted
            ],
            disqualified=disqualified,
            disqualified_keys=[version.label for version in history.versions if version.bot in disqualified],
            new_versions=intake.new_versions,
            statuses=list(intake.statuses.values()),
            limit_changes=limit_changes,
            has_a_table=len(admission.games_without_a_table(config.format, plan, field)) < len(plan.games),
        )


class _Past(NamedTuple):
    """What a night needs to know about the earlier ones."""

    history: SubmissionHistory
    night: int
    """The number of the night to play."""
    is_new: bool
    limit_changes: Sequence[LimitChange] = ()
    """This includes a change that begins with this night."""

    def unproven_versions(self) -> set[str]:
        """Return the versions that passed their check under other limits, and have not played under these."""
        if not self.limit_changes:
            return set()
        night, before, after = self.limit_changes[-1]
        is_stricter = (
            self.is_new and night == self.night and any(after[key] < before.get(key, inf) for key in after)
        )
        playing = {status.bot for status in self.history.statuses if status.state == SubmissionState.PLAYING}
        return {version.label for version in self.history.versions if is_stricter or version.bot not in playing}


def _read_past(run: RunContext, plan: Plan) -> _Past:
    tournament = run.tournament
    if not tournament.is_stored():
        return _Past(SubmissionHistory(carried=_versions_before_fresh(tournament, ())), night=1, is_new=True)
    with read_league(tournament.folder) as league:
        store, latest = league.store, league.store.latest_night.number
        is_new = not latest or store.state.is_finished
        changes.require_same_league(league, run.config, plan, may_change_limits=is_new)
        carried = _versions_before_fresh(tournament, {version.bot for version in store.versions()})
        history = SubmissionHistory(store.versions(), store.state.submissions, store.state.inputs, carried)
        limit_changes, before, now = (
            store.state.limit_changes,
            store.settings.limits,
            run.config.rules.limits.to_dict(),
        )
    if latest and (described := changes.describe_limit_changes(before, now)):
        run.say(f"From night {latest + 1}: {'; '.join(described)}. The earlier games still count.")
        limit_changes.append(LimitChange(latest + 1, before, now))
    return _Past(history, latest + 1 if is_new else latest, is_new, limit_changes)


def _versions_before_fresh(tournament: Tournament, known: Collection[str]) -> dict[str, CarriedVersion]:
    """Return the last versions in the league that --fresh set aside, except those of the `known` entrants."""
    with suppress(InputError):
        if old := folders.predecessor(tournament.folder):
            with reading(old) as store:
                versions, archive = {version.bot: version for version in store.versions()}, Archive(old)
                listed = {status.bot for status in store.state.submissions if status.is_listed}
            return {
                bot: CarriedVersion(archive.folder / version.path, version.choices.get("main", ""), bot in listed)
                for bot, version in versions.items()
                if bot not in known and version.path and archive.is_intact(version)
            }
    return {}


def _stop_if_most_are_missing(inbox: Path, history: SubmissionHistory, present: set[str]) -> None:
    """A failed download looks like this. Going ahead would withdraw those entrants, and publish that."""
    gone_already = (SubmissionState.WITHDRAWN, SubmissionState.DISQUALIFIED)
    before = [
        status.bot
        for status in history.statuses
        if status.version and not status.is_listed and status.state not in gone_already
    ]
    missing = [name for name in before if name not in present]
    if 2 * len(missing) > len(before):
        names = clean(", ".join(missing[:MAX_NAMES_SHOWN])) + (", ..." if len(missing) > MAX_NAMES_SHOWN else "")
        raise InputError(
            f"{inbox} has lost {len(missing):,} of its {count(len(before), 'submission')} since the last night: "
            f"{names}. Nothing was played or changed.\n"
            "If a download failed, restore the files and run again. To withdraw them, add --withdraw-missing."
        )


def _offers_when_night_began(
    tournament: Tournament, history: SubmissionHistory, offered: list[Offer]
) -> list[Offer]:
    """Return the entrants that the night began with. Their permissions are those that the file has now."""
    entry_by_name = {offer.name: offer.entry for offer in offered}

    def is_absent(status: SubmissionStatus) -> bool:
        could_return = status.version and status.bot in entry_by_name
        stays_disqualified = status.state == SubmissionState.DISQUALIFIED and not could_return
        return stays_disqualified or status.state == SubmissionState.WITHDRAWN

    return [
        Offer(
            name=status.bot,
            source=status.source,
            entry=entry_by_name.get(status.bot) or offers.upload_options(status.bot, tournament),
            is_frozen=True,
            remark=status.remark,
        )
        for status in history.statuses
        if not is_absent(status)
    ]
