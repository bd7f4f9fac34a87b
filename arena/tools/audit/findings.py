"""Runs every part of the audit on a stored league. Nothing is stored, and no result changes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import median
from typing import NamedTuple

import numpy as np

from arena.analysis.analyzer import GameAnalyzer
from arena.config import entries
from arena.config.model import LeagueRules
from arena.entrants.entrant import Entrant
from arena.entrants.kinds.installed import HOUSE_BOTS, InstalledEntrant
from arena.errors import InputError, Say
from arena.league.entrants import find_entrant
from arena.league.stored import StoredLeague
from arena.plugins import discovery
from arena.plugins.limits import Limits
from arena.referee.sandbox_config import SandboxConfig
from arena.reports.leaderboard import title_of
from arena.sandbox.backend import unsupported_reason
from arena.store.outcomes import Outcomes
from arena.store.reader import Store
from arena.store.records import BotReport
from arena.tools.audit import same_play
from arena.tools.audit.collusion import find_collusion
from arena.tools.audit.same_play import Likeness
from arena.wording import count, duration
from arena.workers.pool import Pool
from arena.workers.units import NO_ANSWER, QuestionJob

HOUSE_PREFIX = "\0"  # No entrant's name has this character.
UNUSUAL_FACTOR = 10
MIN_RESTARTS = 3
MIN_WAIT_SECONDS = 0.01


class Finding(NamedTuple):
    """The field names are the keys of `arena audit --format json`."""

    kind: str
    bots: list[str]
    evidence: str


class Audit:
    def __init__(self, league: StoredLeague, pool: Pool, say: Say) -> None:
        league.require_all_games("an audit")
        self._store, self._pool, self._say = league.store, pool, say
        self._analyzer = GameAnalyzer(league.store, pool)
        self._sandbox = _sandbox_of(league.store, pool)
        self._playing = {self._store.entrants[key].bot: self._store.entrants[key] for key in league.night().playing}

    def findings(self) -> list[Finding]:
        """Findings about the same bots in several card games are joined."""
        store, evidence = self._store, defaultdict(list)
        entrants, outcomes = dict(self._entrants()), store.outcomes().without(store.disqualified)
        whole_games = outcomes.where(~outcomes.faults.any(axis=1))
        played = {game: games for game in store.game_ids if len(games := whole_games.of(game))}
        pairs = {game: self._compare(game, games, entrants) for game, games in played.items()}
        for game, suspicious in same_play.suspicious_pairs(pairs).items():
            alike = _likeness_findings(pairs[game], suspicious)
            for kind, bots, text in (*alike, *self._collusion(game, played[game])):
                evidence[kind, tuple(bots)].append(f"In {title_of(game)}, {text}")
        joined = [Finding(kind, list(bots), " ".join(texts)) for (kind, bots), texts in evidence.items()]
        return [*joined, *_odd_behaviour(store, outcomes)]

    def _entrants(self) -> Iterator[tuple[str, Entrant]]:
        """Yield the bots that play, other than house bots under any name."""
        stored, context = self._store.state.entries, self._sandbox.install_context(self._say)
        for bot in (bot for bot in self._playing if bot in stored):
            try:
                (described,) = entries.describe_all([stored[bot]], self._store.folder)
                entrant = find_entrant(described, context)
            except InputError as error:
                self._say(f"{bot} is not compared with the others, because it cannot be started: {error}")
                continue
            if not (isinstance(entrant, InstalledEntrant) and entrant.target in HOUSE_BOTS):
                yield bot, entrant

    def _compare(self, game: str, games: Outcomes, entrants: Mapping[str, Entrant]) -> list[Likeness]:
        asked = {bot: entrant for bot, entrant in entrants.items() if game in self._playing[bot].games}
        if not asked:
            return []
        setup, sandbox = self._store.setup(game), replace(self._sandbox, games=(game,))
        ids = np.random.default_rng(0).permutation(games.ids)[: same_play.GAMES_ASKED].tolist()
        questions = same_play.choose_questions(setup, list(map(self._store.game, ids)))
        positions = sum(len(each.decisions) for each in questions)
        self._say(f"Asking {count(len(asked), 'bot')} about {count(positions, 'position')} of {title_of(game)}.")
        jobs = {bot: QuestionJob(setup, (entrant,), sandbox, questions) for bot, entrant in asked.items()}
        for house in _house_bots(self._say):  # They get the default limits, so that they do not run out of time.
            jobs[HOUSE_PREFIX + house.name] = QuestionJob(
                setup, (house,), replace(sandbox, limits=Limits()), questions
            )
        answers = dict(zip(jobs, self._pool.run_all(list(jobs.values())), strict=True))
        if silent := [bot for bot in asked if 2 * answers[bot].count(NO_ANSWER) > positions]:
            self._say(
                f"These bots failed in most of those positions, so copies may be missed: {', '.join(silent)}."
            )
        return list(same_play.compare_answers(answers)) if positions else []

    def _collusion(self, game: str, games: Outcomes) -> Iterator[Finding]:
        analyze = partial(self._analyzer.analyze, game)
        for keys, evidence in find_collusion(games, analyze, self._analyzer.has_evaluation(game)):
            yield Finding("collusion", sorted(self._store.entrants[key].bot for key in keys), evidence)


def _sandbox_of(store: Store, pool: Pool) -> SandboxConfig:
    """The bots run under the league's own limits and sandbox."""
    rules = LeagueRules.of_league(store.settings)
    if rules.confinement != "off" and (problem := unsupported_reason()):
        raise InputError(f"an audit runs the bots, and there is no sandbox here: {problem}. Run elsewhere.")
    inbox = [str((store.folder / store.state.inbox).resolve())] if store.state.inbox else []
    results = store.folder.parent.absolute()
    return SandboxConfig(
        rules.limits,
        is_sandboxed=rules.confinement != "off",
        secrets=(str(results),),
        disk_share=pool.disk_share(rules.players),
        entrant_paths=(str(results.parent), *inbox),
    )


def _house_bots(say: Say) -> list[Entrant]:
    names = [entry.name for entry in discovery.entry_points(discovery.BOTS) if entry.target in HOUSE_BOTS]
    return [find_entrant(InstalledEntrant(name=name), SandboxConfig().install_context(say)) for name in names]


def _likeness_findings(pairs: Sequence[Likeness], suspicious: Sequence[Likeness]) -> Iterator[Finding]:
    """Two copies of one house bot are reported as that, and not also as copies of each other."""
    unrelated = [pair.agreement for pair in set(pairs).difference(suspicious) if pair.telling]
    usual = f" Unrelated bots usually agree in {median(unrelated):.0%} of such positions." if unrelated else ""

    def figures(pair: Likeness) -> str:
        text = f"the same move in {pair.agreed:,} of {pair.positions:,} positions."
        if not pair.telling:
            return text
        share = f"{pair.agreement:.0%} of the {pair.telling:,}"
        return f"{text} That includes {share} in which most bots chose otherwise.{usual}"

    suspicious = sorted(suspicious, key=lambda pair: pair.agreement)
    with_house = [pair for pair in suspicious if pair.bots[1].startswith(HOUSE_PREFIX)]
    disguised = {pair.bots[0]: pair for pair in with_house if not pair.bots[0].startswith(HOUSE_PREFIX)}
    for bot, pair in disguised.items():
        house = pair.bots[1].removeprefix(HOUSE_PREFIX)
        yield Finding("house-bot", [bot], f"{bot} and the house bot {house} chose {figures(pair)}")
    copies = [pair for pair in suspicious if pair not in with_house and not disguised.keys() >= set(pair.bots)]
    for group in same_play.groups_of(copies):
        weakest = next(pair for pair in copies if pair.bots[0] in group)
        others = " The others in this group are at least as close to one of its bots." if len(group) > 2 else ""
        yield Finding("same-play", group, f"{' and '.join(weakest.bots)} chose {figures(weakest)}{others}")


def _odd_behaviour(store: Store, outcomes: Outcomes) -> Iterator[Finding]:
    """A lost worker restarts every bot at its table, so a bot is compared with the others."""
    usage: dict[str, BotReport] = defaultdict(BotReport)
    games: dict[str, int] = defaultdict(int)
    for (key, _), report in store.all_reports().items():
        usage[store.entrants[key].bot].add(report)
    for key, played in zip(outcomes.names, outcomes.count().tolist(), strict=True):
        games[store.entrants[key].bot] += played
    restarts = {bot: usage[bot].restarts / games[bot] for bot in usage if games[bot]}
    waits = {bot: usage[bot].waited / max(usage[bot].decisions, 1) for bot in restarts}
    for bot in restarts:
        usual_restarts, usual_wait = (
            median([rates[other] for other in rates if other != bot] or [0]) for rates in (restarts, waits)
        )
        if usage[bot].restarts >= MIN_RESTARTS and restarts[bot] > UNUSUAL_FACTOR * usual_restarts:
            yield Finding(
                "restarts",
                [bot],
                f"{bot} was restarted {usage[bot].restarts:,} times in {count(games[bot], 'game')}. A typical bot "
                f"would be restarted {usual_restarts * games[bot]:,.0f} times. No move was taken back.",
            )
        if waits[bot] > max(MIN_WAIT_SECONDS, UNUSUAL_FACTOR * usual_wait):
            own, usual = duration(waits[bot]), duration(usual_wait)
            yield Finding("waiting", [bot], f"{bot} waits for {own} a move, and a typical bot for {usual}.")
