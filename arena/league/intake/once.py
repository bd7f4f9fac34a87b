"""The folder of submissions of a league without nights, in which an entrant keeps the version that it entered."""

from functools import partial
from pathlib import Path

from arena import validation
from arena.config import entries, tournament_file
from arena.config.tournament_file import Tournament
from arena.entrants.entrant import InstallContext
from arena.league import resuming, seeding
from arena.league.intake import offers
from arena.league.intake.archive import Archive
from arena.league.intake.examining import Examiner
from arena.league.intake.offers import Offer
from arena.league.intake.processor import IntakeResult, Register, SubmissionProcessor
from arena.store.reader import reading
from arena.store.versions import REJECTED

CLOSED = "It cannot join a league of this format that has begun. The organiser can add --fresh."
GONE = "It has left the folder, and plays on from the archive. The organiser can list it under `disqualified`."


def take_in(
    tournament: Tournament, folder: Path, examiner: Examiner, intake: InstallContext
) -> tuple[Tournament, IntakeResult]:
    intake = intake._replace(build_seconds=tournament.build_seconds)
    register, stored, has_begun = Register(), [], False
    if is_stored := resuming.is_stored(tournament, folder):
        with reading(folder) as store:
            register, stored = Register(store.versions(), store.receipts()), store.names()
            has_begun = bool(store.stages(only_last=True))
    own = [bot for bot in tournament.bots if not isinstance(bot, entries.Terms)]
    names = [bot.name for bot in own]
    once_listed = set(stored) - {version.bot for version in register.versions}
    offered = offers.uploaded(tournament, register.receipts, [*names, *once_listed], intake)
    if has_begun and not tournament.format.takes_newcomers:
        offered = [offer if offer.name in stored else offer._replace(problem=CLOSED) for offer in offered]
    gone = {version.bot for version in register.versions} - {*names, *(offer.name for offer in offered)}
    offered += [Offer(name, "", offers.terms_for(name, tournament), problem=GONE) for name in sorted(gone)]

    with validation.at(tournament.source or tournament.submissions):
        handed_in_names = [*(offer.name for offer in offered), *(receipt.bot for receipt in register.receipts)]
        out = tournament_file.disqualified(tournament, [*names, *stored, *handed_in_names])
        room = entries.MOST_ENTRANTS - len(set(names) - set(out))
        taken = SubmissionProcessor(Archive(folder), register, examiner, intake, night=0).take_in(
            offered, out, room
        )
        for receipt in taken.receipts.values():
            if receipt.state == REJECTED:
                intake.say(f"{receipt.bot} is left out. {receipt.reason.splitlines()[0]}")
        bots = (*own, *(taken.entered[name].entrant for name in sorted(taken.entered)))
        if tournament.seeding:
            handed_in = bots
            bots = seeding.entrants(
                tournament.seeding,
                lambda: handed_in,
                folder.parent,
                folder if is_stored else None,
                tournament.source.parent if tournament.source else Path(),
                partial(entries.found, intake=intake),
                intake.say,
            )
        for name in taken.entered.keys() - {bot.name for bot in bots}:
            taken.receipts[name] = taken.receipts[name]._replace(
                state=REJECTED, reason="It is not among the `top`."
            )
        return tournament_file.seated(tournament, bots, out), taken
