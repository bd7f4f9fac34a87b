"""A match of mirrored deals between two bots, which stops when it has its answer."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from arena.analysis.scores import Scores, score_of
from arena.config import entries, game_options, tournament_file
from arena.config.tournament_file import Tournament
from arena.engine.evaluation import evaluation_of
from arena.entrants.entrant import Entrant
from arena.errors import ArenaError, InputError, Say
from arena.games import DEFAULT_GAMES
from arena.league.progress import Observer
from arena.league.run import run_league
from arena.plugins.games import game_ids
from arena.stats.intervals import Estimate, Tally
from arena.stats.sequential import FALSE_ALARMS, MISSES, SequentialTest
from arena.store import folders
from arena.store.reader import Store
from arena.store.records import Fault, GameRecord, UnitResult
from arena.workers.pool import LocalPool

BLOCK_SIZE = 10
MOST_DEALS = 20_000


@dataclass(frozen=True)
class MatchConfig:
    """What a match is played under."""

    game: str | None
    players: int
    options: Mapping[str, Any]
    deals: int | None
    """None to stop at the answer."""
    seed: int | None
    margin: float
    limits: Mapping[str, float]
    save: str | None
    takes_out_luck: bool = True

    def tournament(self, bots: tuple[Entrant, ...], say: Say) -> Tournament:
        games = list(DEFAULT_GAMES) if self.game is None else game_ids([self.game])
        document = {
            "name": folders.LAST_MATCH if self.save is None else self.save,
            "games": games,
            "players": self.players,
            "deals": MOST_DEALS if self.deals is None else self.deals,
            "limits": dict(self.limits),
            "options": game_options.by_game(games, self.options),
            **({} if self.seed is None else {"seed": self.seed}),
        }
        tournament = tournament_file.parse(document, say, bots=bots)
        measures_luck = self.takes_out_luck and all(evaluation_of(own.game) for own in tournament.setups.values())
        plan = replace(tournament.plan, block_size=BLOCK_SIZE)
        return replace(tournament, plan=plan, is_match=True, measures_luck=measures_luck)


class Match(Observer):
    """Scores are the first bot's. At a larger table the second fills the other seats.

    A game's score is then the share of them that the first finishes above."""

    def __init__(
        self, first: Entrant, second: Entrant, contest: MatchConfig, show: Callable[["Match"], None], say: Say
    ) -> None:
        if first.name == second.name:
            first, second = (
                entries.renamed(first, f"{first.name} (A)"),
                entries.renamed(second, f"{first.name} (B)"),
            )
        self.first, self.second = first.name, second.name
        names = [name for number in range(2, 6) if (name := f"{second.name} ({number})") != first.name]
        self._bots = (first, second, *(entries.renamed(second, name) for name in names[: contest.players - 2]))
        self.test = SequentialTest(contest.margin)
        """On the plain scores."""
        self._adjusted_test = SequentialTest(contest.margin)
        self._scores = Scores(self.first)
        self._measures_luck = False
        self.by_game: dict[str, Tally] = defaultdict(Tally)
        self.record: Counter[str] = Counter(wins=0, draws=0, losses=0)
        self.faults: Counter[str] = Counter({self.first: 0, self.second: 0})
        self.first_fault: dict[str, Fault] = {}
        self.interrupted = False
        self.folder: Path | None = None
        """Where its games are kept, if they are."""
        self._contest, self._stop_early, self._show, self._say = contest, contest.deals is None, show, say
        self._anyone_could_play = True

    def play(self, results: Path, workers: int | None, keeps_the_last: bool) -> None:
        tournament = self._contest.tournament(self._bots, self._say)
        self._measures_luck = tournament.measures_luck
        with ExitStack() as stack:
            if self._contest.save is not None and (results / tournament.name).exists():
                raise InputError(f"{results / tournament.name} exists already. Give --save another name.")
            if self._contest.save is not None or (
                keeps_the_last and stack.enter_context(folders.last_match(results))
            ):
                self.folder = results / tournament.name
            else:
                results = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            pool = stack.enter_context(LocalPool(workers))
            self._anyone_could_play = run_league(tournament, results, pool, self).anyone_could_play

    @property
    def players(self) -> int:
        return self._contest.players

    def insist_that_one_could_play(self) -> None:
        if not self._anyone_could_play:
            raise ArenaError("Neither bot could play: each forfeited, and no game was played out.")

    def say(self, message: str) -> None:
        self._say(message)

    def stored(self, game: str, rotations: list[UnitResult]) -> None:
        for deal in zip(*(unit.games for unit in rotations), strict=True):
            self.test.add(fmean([self._count(record) for record in deal]))
        self._scores.add(game, rotations)
        self._show(self)

    def _count(self, record: GameRecord) -> float:
        score = score_of(record, self.first)
        self.record["wins" if score > 0.5 else "draws" if score == 0.5 else "losses"] += 1
        self.by_game[record.game].add(record.deal, score)
        for side, fault in {self._side(record.seats[fault.seat]): fault for fault in record.faults}.items():
            self.faults[side] += 1
            self.first_fault.setdefault(side, fault)
        return score

    def _side(self, bot: str) -> str:
        return bot if bot == self.first else self.second

    def first_game_with_a_fault(self, store: Store, side: str) -> tuple[int, Entrant]:
        """The one of `first_fault`."""
        bots = {bot.name: bot for bot in self._bots}
        outcomes = store.outcomes()
        for record in map(store.game, outcomes.ids[outcomes.faults.any(axis=1)].tolist()):
            for bot in (record.seats[fault.seat] for fault in record.faults):
                if self._side(bot) == side:
                    return record.id, bots[bot]
        raise LookupError(side)

    def has_seen_enough(self) -> bool:
        if not self._stop_early:
            return False
        plain_has_a_verdict = self.test.look()
        if not self._measures_luck:
            return plain_has_a_verdict
        sums = self._scores.adjusted()
        return self._adjusted_test.look_at(sums.deals, sums.total, sums.variance_to_stop_by)

    def adjusted(self, *games: str) -> Estimate | None:
        """The score in those games, or in all, with the luck taken out; None if that was not measured."""
        return self._scores.adjusted(*games).estimate() if self._measures_luck else None

    @property
    def saving(self) -> float:
        """How many times as many games the plain score would have needed."""
        plain_had_a_verdict_too = self.test.verdict != "undecided"
        return 1.0 if plain_had_a_verdict_too else self._scores.saving

    @property
    def time_without_luck(self) -> float:
        """How long those would have taken, as a share of this match's time."""
        scores = self._scores
        return self.saving * scores.play_seconds / (scores.play_seconds + scores.luck_seconds)

    @property
    def verdict(self) -> str:
        """A match of fixed length is judged by its interval, since it looked only once."""
        if self.interrupted:
            return "undecided"
        if self._stop_early:
            return (self._adjusted_test if self._measures_luck else self.test).verdict
        _, low, high, _ = self.adjusted() or self.test.pairs.share()
        if low > 0.5 or high < 0.5:
            return "better" if low > 0.5 else "worse"
        return "level" if max(high - 0.5, 0.5 - low) < self.test.margin else "undecided"

    def summary(self) -> dict[str, Any]:
        def scored(estimate: Estimate | None) -> Any:
            return estimate and dict(zip(("score", "low", "high"), estimate, strict=False))

        by_game = {
            game: {**scored(tally.share()), "games": int(tally.count), "adjusted": scored(self.adjusted(game))}
            for game, tally in self.by_game.items()
        }
        return {
            "a": self.first,
            "b": self.second,
            "verdict": self.verdict,
            **scored(self.test.pairs.share()),
            "games": self.record.total(),
            **self.record,
            "by_game": by_game,
            "faults": dict(self.faults),
            "margin": self.test.margin,
            "false_alarm_rate": FALSE_ALARMS,
            "miss_rate": MISSES,
            "adjusted": scored(self.adjusted()),
        }
