"""The start of a night, at which new versions take over."""

from dataclasses import replace
from pathlib import Path

from arena import validation
from arena.config import entries, tournament_file
from arena.config.tournament_file import Tournament
from arena.entrants.entrant import InstallContext
from arena.errors import InputError
from arena.league.intake import offers
from arena.league.intake.archive import Archive
from arena.league.intake.examining import Examiner
from arena.league.intake.offers import Offer
from arena.league.intake.processor import IntakeResult, Register, SubmissionProcessor
from arena.safe_text import clean
from arena.store.versions import DISQUALIFIED, WITHDRAWN
from arena.wording import count


def take_in(
    tournament: Tournament,
    folder: Path,
    register: Register,
    night: int,
    is_new: bool,
    examiner: Examiner,
    intake: InstallContext,
) -> tuple[Tournament, IntakeResult]:
    """A night that is carried on reads nothing that has been handed in since it began."""
    intake = intake._replace(build_seconds=tournament.build_seconds)
    offered = offers.listed(tournament, register.receipts, intake)
    uploaded = offers.uploaded(
        tournament,
        register.receipts,
        [offer.name for offer in offered],
        intake if is_new else intake._replace(say=lambda _: None),
    )
    offered += uploaded
    with validation.at(tournament.source):
        known = [*(offer.name for offer in offered), *(receipt.bot for receipt in register.receipts)]
        out = tournament_file.disqualified(tournament, known)
    if is_new and tournament.submissions and not tournament.withdraws_missing:
        _refuse_if_most_are_missing(tournament.submissions, register, {*out, *(offer.name for offer in offered)})
    if not is_new:
        offered = _as_the_night_began(tournament, register, offered)
    reception = SubmissionProcessor(Archive(folder), register, examiner, intake, night)
    taken = reception.take_in(offered, out, entries.MOST_ENTRANTS)
    bots = tuple(taken.entered[name].entrant for name in sorted(taken.entered))
    plan = replace(tournament.plan, bots=tuple(bot.name for bot in bots))
    inputs = {bot.name: reception.inputs.read(bot) for bot in bots}
    return replace(tournament, plan=plan, bots=bots, disqualified=out, inputs=inputs), taken


def _refuse_if_most_are_missing(inbox: Path, register: Register, known: set[str]) -> None:
    """A failed download looks like this. Going ahead would withdraw those entrants, and publish that."""
    before = [
        receipt.bot
        for receipt in register.receipts
        if receipt.version and not receipt.is_listed and receipt.state not in (WITHDRAWN, DISQUALIFIED)
    ]
    missing = [name for name in before if name not in known]
    if 2 * len(missing) > len(before):
        names = clean(", ".join(missing[:5])) + ", ..." * (len(missing) > 5)
        raise InputError(
            f"{inbox} has lost {len(missing):,} of its {count(len(before), 'submission')} since the last night: "
            f"{names}. Nothing was played or changed.\n"
            "If a download failed, restore the files and run again. To withdraw them, add --withdraw-missing."
        )


def _as_the_night_began(tournament: Tournament, register: Register, offered: list[Offer]) -> list[Offer]:
    """With the grants that the file has now."""
    by_name = {offer.name: offer.entry for offer in offered}
    absent = {
        receipt.bot
        for receipt in register.receipts
        if receipt.state == WITHDRAWN
        or (receipt.state == DISQUALIFIED and not (receipt.version and receipt.bot in by_name))
    }
    return [
        Offer(own.bot, own.source, by_name.get(own.bot) or offers.terms_for(own.bot, tournament), is_read=False)
        for own in register.receipts
        if own.bot not in absent
    ]
