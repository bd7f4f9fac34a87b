"""What is on offer under each name: in the folder of submissions, and among the organiser's `bots`."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena import spelling, validation
from arena.config import entries
from arena.config.entries import Terms
from arena.config.tournament_file import Tournament
from arena.entrants.entrant import Entrant, InstallContext
from arena.entrants.kinds.submission import Submission
from arena.errors import ArenaError, InputError
from arena.league.intake import inbox
from arena.safe_text import clean, without_credentials
from arena.store.versions import SubmissionStatus


class Offer(NamedTuple):
    name: str
    source: str
    """What the organiser knows it as."""
    entry: Entrant
    """From `bots`. For one from the folder, it has only the settings and the grants."""
    uploads: tuple[Path, ...] = ()
    problem: str = ""
    is_read: bool = True
    """If not, its entrant only plays on as it is."""

    @property
    def is_listed(self) -> bool:
        return not isinstance(self.entry, Terms)


def listed(tournament: Tournament, receipts: Sequence[SubmissionStatus], intake: InstallContext) -> list[Offer]:
    offers: list[Offer] = []
    for entry in tournament.bots:
        if not isinstance(entry, Terms):
            source = _source(entry, tournament)
            entry = entries.renamed(entry, entry.name or _name(entry, source, receipts, intake))
            with validation.at(f"{tournament.source}: bots"):
                entries.refuse_twice(entry, [offer.name for offer in offers])
            offers.append(Offer(entry.name, source, entry))
    return offers


def _source(entry: Entrant, tournament: Tournament) -> str:
    start = tournament.source.parent if tournament.source else Path()
    keys = entry.written(lambda word: os.path.relpath(word, start) if os.path.isabs(word) else word)
    words = [word for key, value in keys.items() if key != "folder" for word in validation.several(value)]
    return clean(without_credentials(" ".join(filter(None, words))))


def _name(entry: Entrant, source: str, receipts: Sequence[SubmissionStatus], intake: InstallContext) -> str:
    """A package is named after its bot, which only a build can tell. Then it keeps that name, broken or not."""
    assert isinstance(entry, Submission)
    for receipt in receipts:
        if receipt.source == source:
            return receipt.bot
    with suppress(ArenaError):  # The reception reports it.
        return entries.found(entry, intake._replace(say=lambda _: None, wants_the_latest=True)).name
    return entry.bot or entry.usual_name()


def terms_for(name: str, tournament: Tournament) -> Entrant:
    given = [entry for entry in tournament.bots if isinstance(entry, Terms)]
    return next((entry for entry in given if inbox.identity(entry.name) == inbox.identity(name)), Terms())


def uploaded(
    tournament: Tournament, receipts: Sequence[SubmissionStatus], taken: Sequence[str], intake: InstallContext
) -> list[Offer]:
    """`taken` are the names of the organiser's own bots."""
    if tournament.submissions is None:
        return []
    known = {inbox.identity(receipt.bot): receipt.bot for receipt in receipts}
    # Whoever takes over a name gets its earlier versions as feedback.
    once_listed = [receipt.bot for receipt in receipts if receipt.is_listed and receipt.version]
    organisers, offers = set(map(inbox.identity, [*taken, *once_listed])), []
    items = inbox.items(tournament.submissions, intake.secrets)
    if not items:
        intake.say(f"{tournament.submissions} is empty.")
    present = {inbox.identity(item.name) for item in items}
    for receipt in receipts:
        if receipt.version and not receipt.is_listed and inbox.identity(receipt.bot) in organisers & present:
            raise InputError(
                f"{tournament.source}: bots: {spelling.quote(receipt.bot)} plays from `submissions` already. Give "
                "yours another name or, if it is the same entrant, take it out of that folder."
            )
    for item in items:
        name, problem = known.get(inbox.identity(item.name), item.name), item.problem
        source = f"{inbox.readable_name(tournament.submissions)}/{inbox.readable_name(item.paths[0])}"
        if inbox.identity(name) in organisers:
            problem = f"The name {spelling.quote(name)} is that of one of the organiser's bots. Rename it."
            name = source
        if item.remark:
            intake.say(item.remark)
        offers.append(Offer(name, source, terms_for(name, tournament), item.paths, problem))
    for entry in tournament.bots:
        if isinstance(entry, Terms) and inbox.identity(entry.name) not in present:
            intake.say(f"`bots` has settings or grants for {entry.name}, but no submission has that name.")
    return offers
