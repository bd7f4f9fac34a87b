"""Lists what is offered for play under each name, from the folder of submissions and from `bots`."""

import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena import paths, spelling, validation
from arena.config import entries
from arena.config.entries import UploadOptions
from arena.entrants.entrant import Entrant, InstallContext
from arena.entrants.kinds.submission import Submission
from arena.errors import ArenaError, InputError, Say
from arena.league.entrants import find_entrant
from arena.league.intake import course_exports, inbox, roster_matching
from arena.league.tournament import RunContext, Tournament
from arena.safe_text import clean, without_credentials
from arena.store.submissions import RosterRow, SubmissionStatus, UnmatchedUpload

NEEDS_A_ROSTER = (
    "It is named like a course system's export, so the standings would publish a real name. "
    'Add roster = "roster.csv" to the tournament file: see docs/organisers/course.md. '
    "If it is not a real name, rename the upload."
)


class Offer(NamedTuple):
    """A bot that is offered for play, and has not been read or checked yet."""

    name: str
    source: str
    """Its file name or URL, for the organiser."""
    entry: Entrant
    """Its entry under `bots`. For an upload this is an UploadOptions, with only settings and permissions."""
    uploads: tuple[Path, ...] = ()
    problem: str = ""
    """A reason to reject it without reading it."""
    is_frozen: bool = False
    """If true, its files are not read, and the entrant's latest version still plays."""
    remark: str = ""
    """Which of several files in the folder of submissions is used."""
    files: Mapping[str, Path] = {}
    """See `Upload.files`."""
    main: str = ""
    """The path of the bot in an upload that is a folder, if that is known."""

    @property
    def is_listed(self) -> bool:
        return not isinstance(self.entry, UploadOptions)


def all_offers(run: RunContext, statuses: Sequence[SubmissionStatus], say: Say) -> list[Offer]:
    """Return the listed bots, and then the uploads."""
    offers: list[Offer] = []
    for entry in run.tournament.listed:
        if not isinstance(entry, UploadOptions):
            source = _source_of(entry, run.config.folder)
            entry = entry.renamed(entry.name or _name_of_package(entry, source, statuses, run.install_context))
            with run.config.error_context(), validation.at("bots"):
                entries.reject_duplicate(entry, [offer.name for offer in offers])
            offers.append(Offer(entry.name, source, entry))
    return offers + uploaded(run.tournament, statuses, [offer.name for offer in offers], say)


def _source_of(entry: Entrant, folder: Path) -> str:
    keys = entry.to_toml(lambda word: paths.relative_path(word, folder) if os.path.isabs(word) else word)
    words = [word for key, value in keys.items() if key != "folder" for word in validation.as_list(value)]
    return clean(without_credentials(" ".join(filter(None, words))))


def _name_of_package(
    entry: Entrant, source: str, statuses: Sequence[SubmissionStatus], context: InstallContext
) -> str:
    """A package is named after its bot, which is known only after a build. It then keeps that name for good."""
    assert isinstance(entry, Submission)
    for status in statuses:
        if status.source == source:
            return status.bot
    with suppress(ArenaError):  # The SubmissionProcessor meets the same error, and reports it.
        return find_entrant(entry, context._replace(say=lambda _: None, use_latest_commit=True)).name
    return entry.bot or entry.default_name()


def upload_options(name: str, tournament: Tournament) -> Entrant:
    """Return the settings and permissions that `bots` gives to the upload with that name."""
    options = (entry for entry in tournament.listed if isinstance(entry, UploadOptions))
    matches = (entry for entry in options if inbox.match_key(entry.name) == inbox.match_key(name))
    return next(matches, UploadOptions())


def list_uploads(
    folder: Path, excluded: Collection[str], roster: Sequence[RosterRow]
) -> tuple[list[inbox.Upload], list[UnmatchedUpload]]:
    return (
        roster_matching.match_uploads(folder, excluded, roster)
        if roster
        else (inbox.list_uploads(folder, excluded), [])
    )


def _refuse_real_name(upload: inbox.Upload, statuses: Sequence[SubmissionStatus]) -> inbox.Upload:
    if not course_exports.is_from_a_course_system(upload.paths[0]):
        return upload
    if any(status.version and inbox.match_key(status.bot) == inbox.match_key(upload.name) for status in statuses):
        raise InputError(f"submissions: {upload.name} plays under that name. {NEEDS_A_ROSTER} Then add --fresh.")
    return upload._replace(problem=NEEDS_A_ROSTER)


def uploaded(
    tournament: Tournament, statuses: Sequence[SubmissionStatus], listed_names: Sequence[str], say: Say
) -> list[Offer]:
    """Return an offer for each entrant in the folder of submissions."""
    folder = tournament.config.submissions
    if folder is None:
        return []
    uploads, unmatched = list_uploads(folder, tournament.secrets, tournament.config.roster)
    for stray in unmatched:
        say(stray.text)
    if tournament.intake.accepts_updates and not tournament.config.roster:
        uploads = [_refuse_real_name(upload, statuses) for upload in uploads]
    if not (uploads or unmatched):
        say(f"{folder} is empty.")
    present = {inbox.match_key(upload.name) for upload in uploads}
    # A name that was once listed stays reserved. Whoever took it would get its earlier versions as feedback.
    once_listed = [status.bot for status in statuses if status.is_listed and status.version]
    reserved = set(map(inbox.match_key, [*listed_names, *once_listed]))
    for status in statuses:
        if status.version and not status.is_listed and inbox.match_key(status.bot) in reserved & present:
            raise InputError(
                f"{tournament.config.source}: bots: {spelling.quote(status.bot)} plays from `submissions` already. "
                "Give yours another name or, if it is the same entrant, remove it from that folder."
            )
    known_names = {inbox.match_key(status.bot): status.bot for status in statuses}
    offers = []
    for upload in uploads:
        name, problem = known_names.get(inbox.match_key(upload.name), upload.name), upload.problem
        source = f"{inbox.readable_name(folder)}/{inbox.readable_name(upload.paths[0])}"
        if inbox.match_key(name) in reserved:
            problem = f"The name {spelling.quote(name)} is that of one of the organiser's bots. Rename it."
            name = source
        offers.append(
            Offer(
                name,
                source,
                upload_options(name, tournament),
                upload.paths,
                problem,
                remark=upload.remark,
                files=upload.files,
            )
        )
    for entry in tournament.listed:
        if isinstance(entry, UploadOptions) and inbox.match_key(entry.name) not in present:
            say(f"`bots` has settings or permissions for {entry.name}, but no submission has that name.")
    return offers
