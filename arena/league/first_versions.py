"""The intake policy of a league with one night, in which every entrant keeps the version that it entered with.

A run that was stopped must go on to play the same games, so stopping a run takes no bot off the bench. Benched bots
get a second chance when a finished league is extended, and when the organiser changes their permissions.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from arena.config import entries
from arena.config.planning import checked_plan, disqualified_names
from arena.entrants.entrant import Entrant
from arena.formats.format import Plan
from arena.league import admission, changes, seeding
from arena.league.bot_inputs import InputReader
from arena.league.entrants import find_entrant
from arena.league.intake import offers
from arena.league.intake.archive import Archive
from arena.league.intake.checks import LoadCheck
from arena.league.intake.processor import IntakeResult, SubmissionHistory, SubmissionProcessor
from arena.league.stored import known_bots, read_league
from arena.league.tournament import IntakePolicy, Lineup, RunContext, SecondChances, Tournament, seeding_keys
from arena.standings.bench import Bench
from arena.store.reader import Store, StoredEntrant, reading
from arena.store.state import Circumstances
from arena.store.submissions import SubmissionState
from arena.workers.units import LoadResult

TOO_LATE = "It cannot join a league of this format that has begun. The organiser can add --fresh."
REMOVED = "It has left the folder, but its archived copy still plays. To stop that, add it to `disqualified`."


@dataclass(frozen=True)
class _EarlierRuns:
    """What the store knows about the entrants. It is empty for a new league."""

    games: dict[str, list[str]] = field(default_factory=dict)
    """The games that each entrant plays. There are none for an entrant that was disqualified from the start."""
    circumstances: dict[str, Circumstances] = field(default_factory=dict)
    benched: frozenset[str] = frozenset()
    is_finished: bool = False
    lacks_a_game: bool = False
    """Whether the file has added a game. Any bot may play it, even if it was not installed when the bot entered."""

    def must_load(self, bot: str) -> bool:
        """Return whether the bot must be loaded before the games, to see if it works and what it plays."""
        loaded_before = bot in self.circumstances and self.circumstances[bot].loads
        return self.lacks_a_game or bot in self.benched or not loaded_before


class FirstVersionsIntake(IntakePolicy):
    accepts_updates = False

    def validate(self, tournament: Tournament) -> Tournament:
        config, names = tournament.config, [entrant.name for entrant in tournament.listed]
        if config.submissions:  # The entrants are not known yet.
            return tournament
        if config.disqualified:
            disqualified = disqualified_names(config, [*names, *known_bots(tournament.folder)])
            config = replace(config, disqualified=disqualified)
        checked_plan(config, names, config.disqualified)
        return replace(tournament, config=config)

    def admit(self, run: RunContext) -> Lineup:
        tournament, config = run.tournament, run.config
        entrants, disqualified, intake = tournament.listed, config.disqualified, IntakeResult()
        if config.submissions:
            entrants, disqualified, intake = _with_submissions(run)
        with config.error_context():
            plan = checked_plan(config, [entrant.name for entrant in entrants], disqualified)
        playing = [entrant for entrant in entrants if entrant.name not in disqualified]
        inputs = {}
        if tournament.match:
            plan = replace(plan, block_size=tournament.match.block_size)
        else:
            reader = InputReader(run.sandbox.secrets)
            inputs = {entrant.name: reader.read(entrant) for entrant in playing}

        earlier = _EarlierRuns()
        if tournament.is_stored():
            with read_league(tournament.folder) as league:
                entrant_changes = changes.entrant_changes(league.store, entrants, disqualified, inputs)
                changes.require_same_league(league, config, plan, entrant_changes)
                earlier = _read_earlier_runs(league.store, plan)
        loaded = admission.load_entrants([entrant for entrant in playing if earlier.must_load(entrant.name)], run)
        second_chances = _second_chances(run, playing, earlier, loaded)
        newcomers = [_to_stored(entrant, loaded) for entrant in entrants if entrant.name not in earlier.games]
        reinstated = [stored for stored in second_chances.reloaded if not earlier.games[stored.key]]
        games = earlier.games | {stored.key: stored.games for stored in [*second_chances.reloaded, *newcomers]}
        return Lineup(
            config=config,
            night=1,
            plan=plan,
            field=admission.checked_field(run, plan, games, may_be_empty=bool(disqualified)),
            playing=playing,
            inputs=inputs,
            entered=entrants,
            to_store=[*newcomers, *reinstated],
            disqualified=disqualified,
            disqualified_keys=disqualified,
            new_versions=intake.new_versions,
            statuses=list(intake.statuses.values()),
            second_chances=second_chances,
        )


def _to_stored(entrant: Entrant, loaded: Mapping[str, LoadResult]) -> StoredEntrant:
    games = loaded[entrant.name].games if entrant.name in loaded else []
    return StoredEntrant(key=entrant.name, bot=entrant.name, version=1, games=games, identity=entrant.identity())


def _read_earlier_runs(store: Store, plan: Plan) -> _EarlierRuns:
    return _EarlierRuns(
        games={key: entrant.games for key, entrant in store.entrants.items()},
        circumstances=store.state.circumstances,
        benched=frozenset(bot for bot, _ in Bench.of(store).table_counts()),
        is_finished=store.state.is_finished,
        lacks_a_game=not set(plan.games) <= set(store.game_ids),
    )


def _second_chances(
    run: RunContext, playing: Sequence[Entrant], earlier: _EarlierRuns, loaded: Mapping[str, LoadResult]
) -> SecondChances:
    now = {
        entrant.name: Circumstances(
            admission.permissions_hash(entrant.permissions, run),
            loads=entrant.name not in loaded or not loaded[entrant.name].fault,
        )
        for entrant in playing
    }
    known = [entrant for entrant in playing if entrant.name in loaded and entrant.name in earlier.games]
    changed = {entrant.name for entrant in known if now[entrant.name] != earlier.circumstances.get(entrant.name)}
    working = [entrant for entrant in known if now[entrant.name].loads]
    is_pardon = earlier.is_finished or not earlier.benched.isdisjoint(changed)
    return SecondChances(
        circumstances=earlier.circumstances | now,
        reloaded=[
            _to_stored(entrant, loaded) for entrant in working if entrant.name in changed or earlier.lacks_a_game
        ],
        repaired=[entrant.name for entrant in working if entrant.name in changed & earlier.circumstances.keys()],
        pardoned=sorted(earlier.benched & now.keys()) if is_pardon else [],
    )


def _with_submissions(run: RunContext) -> tuple[tuple[Entrant, ...], tuple[str, ...], IntakeResult]:
    """Return the listed and the submitted entrants, the disqualified names, and what became of each submission."""
    tournament, config = run.tournament, run.config
    history, stored_names, has_begun = SubmissionHistory(), [], False
    if is_stored := tournament.is_stored():
        with reading(tournament.folder) as store:
            history, stored_names = SubmissionHistory(store.versions(), store.state.submissions), store.keys()
            has_begun = bool(store.stages(only_last=True))
    listed = [entrant for entrant in tournament.listed if not isinstance(entrant, entries.UploadOptions)]
    listed_names = [entrant.name for entrant in listed]
    submitted_names = {version.bot for version in history.versions}
    reserved = [*listed_names, *set(stored_names) - submitted_names]
    uploads = offers.uploaded(tournament, history.statuses, reserved, run.say)
    if has_begun and not config.format.takes_newcomers:
        uploads = [offer if offer.name in stored_names else offer._replace(problem=TOO_LATE) for offer in uploads]
    removed = sorted(submitted_names - {*listed_names, *(offer.name for offer in uploads)})
    for name in removed:
        uploads.append(offers.Offer(name, "", offers.upload_options(name, tournament), problem=REMOVED))

    with config.error_context():
        known = [*listed_names, *stored_names, *(offer.name for offer in uploads), *history.bots]
        disqualified = disqualified_names(config, known)
        archive = Archive(tournament.folder)
        processor = SubmissionProcessor(archive, history, LoadCheck(run), night=1, accepts_updates=False)
        free_places = entries.MAX_ENTRANTS - len(set(listed_names) - set(disqualified))
        intake = processor.process(uploads, disqualified, free_places)
        for status in intake.statuses.values():
            if status.state == SubmissionState.REJECTED:
                run.say(f"{status.bot} is left out. {status.reason.splitlines()[0]}")
        entrants = (*listed, *(accepted.entrant for accepted in intake.accepted.values()))
        if seeding_keys(config):
            find = partial(find_entrant, context=run.install_context)
            resumed = tournament.folder if is_stored else None
            entrants = seeding.seeded_entrants(tournament, entrants, resumed, find, run.say)
    for name in intake.accepted.keys() - {entrant.name for entrant in entrants}:
        reason = "It is not among the `top`."
        intake.statuses[name] = intake.statuses[name]._replace(state=SubmissionState.REJECTED, reason=reason)
    return entrants, disqualified, intake
