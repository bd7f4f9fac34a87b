"""What finals take from a stored league: its rules, and its entrants in the order of their seeds."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from arena import spelling, validation
from arena.config import entries
from arena.config.loading import read_rules
from arena.config.model import LeagueRules, TournamentConfig
from arena.entrants.entrant import Entrant
from arena.entrants.kinds.installed import InstalledEntrant
from arena.errors import InputError, Say
from arena.league import bot_inputs
from arena.league.entrants import stored_entries
from arena.league.intake import collecting, inbox, offers
from arena.league.intake.archive import Archive
from arena.league.stored import read_league
from arena.league.tournament import Tournament
from arena.store import folders
from arena.store.outcomes import OVERALL
from arena.store.reader import Store, reading
from arena.store.submissions import SubmissionState, Version


def inherited_rules(config: TournamentConfig, results: Path, resumed: Path | None, say: Say) -> LeagueRules:
    """Apply the file's keys to the rules of the league that `seeding` names. Resumed finals use their own rules."""
    with validation.at("seeding"):
        source = resumed or folders.find(results, config.seeding)
    with reading(source) as store:
        settings = store.settings
    if not resumed:
        say(f"Taking the rules of {source.name}, except for those that this file sets.")
    return read_rules(config.raw_keys, LeagueRules.of_league(settings))


def seeded_entrants(
    tournament: Tournament,
    listed: Sequence[Entrant] | None,
    resumed: Path | None,
    find: Callable[[Entrant], Entrant],
    say: Say,
) -> tuple[Entrant, ...]:
    """Return the `top` entrants, best seed first. Resumed finals keep their seeds.

    If the file lists no bots, the entrants are those of the seeding league, or else the installed bots.
    """
    config, seeds, source = tournament.config, [], None
    if resumed:
        with reading(resumed) as store:
            seeds, source = store.keys(), resumed if store.state.entries else None
    if config.seeding and not source:
        with validation.at("seeding"):
            source = folders.find(tournament.results, config.seeding)
            seeds = seeds or _standings(source, config.folder, say)[: config.top if listed is None else None]
    if listed is None and source:
        with reading(source) as store, validation.at("seeding"):
            finalists = entries.map_entries(find, _described_finalists(store, seeds))
            if source != resumed and (changed := _changed_bots(store, finalists)):
                say(f"Changed since {source.name} rated them: {', '.join(changed)}. They play as they are now.")
        return finalists
    if listed is None:
        listed = entries.map_entries(find, entries.describe_installed(only=seeds))
    places = {name: place for place, name in enumerate(seeds)}
    if resumed and config.top and len(seeds) >= config.top:  # Nobody moves up when a finalist is removed.
        listed = [entrant for entrant in listed if entrant.name in places]
    return tuple(sorted(listed, key=lambda entrant: places.get(entrant.name, len(places)))[: config.top])


def with_named_finalists(tournament: Tournament, bots: Sequence[Entrant], resumed: Path | None) -> list[Entrant]:
    """A bare name means the seeding league's entrant, unless that is an installed bot or there is none."""
    described: list[Entrant] = []
    with validation.at("seeding"):
        source = resumed or folders.find(tournament.results, tournament.config.seeding)
    with reading(source) as store:
        for bot in bots:
            typed = bot.bot or bot.name if isinstance(bot, InstalledEntrant) else ""
            is_installed = spelling.find_match(typed, entries.installed_names())
            if typed and (not is_installed or _is_own_entrant(store, typed)):
                with validation.at("bots"):
                    known = [*store.state.entries, *entries.installed_names()]
                    name = spelling.require_match(typed, known, f"installed bot or entrant of {source.name}")
                (finalist,) = _described_finalists(store, [name])
                bot = replace(finalist, name=bot.name or name, settings=finalist.settings | bot.settings)
            described.append(bot)
    return described


def _is_own_entrant(store: Store, typed: str) -> bool:
    """A student's nickname may be the name of a house bot."""
    name = spelling.find_match(typed, store.state.entries)
    return name is not None and not isinstance(_described_finalists(store, [name])[0], InstalledEntrant)


def _described_finalists(store: Store, bots: list[str]) -> tuple[Entrant, ...]:
    try:
        stored = stored_entries(store, bots)
    except InputError as error:
        raise InputError(f"{error} List the entrants under `bots`.") from None
    return entries.describe_all(stored, store.folder)


def _changed_bots(store: Store, finalists: Sequence[Entrant]) -> list[str]:
    """Return the bots whose code, dependencies or readable files are not those that earned their seeds."""
    reader, inputs = bot_inputs.InputReader([str(store.folder.parent.absolute())]), store.state.inputs
    return [
        finalist.name
        for finalist in finalists
        for key in store.keys_of(finalist.name)[-1:]
        if not finalist.plays_as(store.entrants[key].identity.get("code", ""), store.settings.players)
        or (key in inputs and inputs[key] != reader.read(finalist).fingerprints)
    ]


def _standings(folder: Path, finals_folder: Path, say: Say) -> list[str]:
    """Return the bots, best first, and then those with no game. Baselines and the disqualified are left out."""
    with read_league(folder) as league:
        board = league.leaderboard(OVERALL)
        newer = _bots_with_unplayed_uploads(league.store, finals_folder)
    if not board.rows:
        raise InputError(f"{folder.name} has no game yet. Run that league first.")
    if board.progress.state != "finished":
        subject = f"Night {board.night} of {folder.name}" if board.night else folder.name
        say(f"{subject} is not finished, so the seeds are its standings so far.")
    if newer:
        message = f"Finals ignore the latest upload of {', '.join(newer)}, which never played in {folder.name}."
        if board.night:
            message += (
                " Their last accepted versions count instead. To use an upload that has not been checked yet, play "
                "another night, and then run the finals with --fresh."
            )
        say(message)
    return [
        bot for bot in (*(row.bot for row in board.in_order(OVERALL)), *board.idle) if bot not in board.baselines
    ]


def _bots_with_unplayed_uploads(store: Store, finals_folder: Path) -> list[str]:
    """Return the bots whose latest upload was rejected, or has arrived since the league last ran."""
    statuses = {inbox.match_key(status.bot): status for status in store.state.submissions}
    latest = {inbox.match_key(version.bot): version for version in store.versions()}
    names = {key: status.bot for key, status in statuses.items() if status.reason and status.version}
    folder = _find_inbox(store, finals_folder)
    for upload in offers.list_uploads(folder, [str(store.folder.parent)], store.state.roster)[0] if folder else ():
        key = inbox.match_key(upload.name)
        if key in statuses and statuses[key].state == SubmissionState.DISQUALIFIED:
            continue
        if key not in latest or not any(
            _is_same_version(path, upload.files, latest[key], Archive(store.folder)) for path in upload.paths
        ):
            names[key] = statuses[key].bot if key in statuses else upload.name
    return sorted(names.values())


def _find_inbox(store: Store, finals_folder: Path) -> Path | None:
    """Look where the league last had its submissions, and then for a folder of that name beside the finals."""
    places = [store.folder / store.state.inbox] if store.state.inbox else []
    sources = [status.source for status in store.state.submissions if not status.is_listed]
    places += [finals_folder / Path(source).parent for source in sources]
    return next(filter(Path.exists, places), None)


def _is_same_version(upload: Path, files: Mapping[str, Path], version: Version, archive: Archive) -> bool:
    with tempfile.TemporaryDirectory(prefix="arena-") as work:
        try:
            path = collecting.gather(files, Path(work)) if files else upload
            return archive.plays_the_same(version, collecting.collect_upload(path, Path(work)))
        except (InputError, OSError):
            return False
