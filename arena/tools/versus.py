"""Plays a match on mirrored deals. A match between two bots goes on until a sequential test has a verdict."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from arena.analysis.scores import BotScores, score_of
from arena.config import game_options
from arena.config.loading import parse_config, read_rules
from arena.config.model import LeagueRules
from arena.engine.evaluation import evaluation_of
from arena.engine.game import TABLE_SIZES
from arena.entrants.entrant import Entrant
from arena.errors import ArenaError, InputError, Say
from arena.league.first_versions import FirstVersionsIntake
from arena.league.progress import RunObserver
from arena.league.run import run_league
from arena.league.tournament import MatchOptions, Tournament
from arena.plugins.games import game_ids, get_game
from arena.stats.intervals import Estimate, Tally
from arena.stats.sequential import FALSE_NEGATIVE_RATE, FALSE_POSITIVE_RATE, SequentialTest
from arena.store import folders
from arena.store.reader import Store
from arena.store.records import Fault, GameRecord, UnitResult, in_schedule_order
from arena.store.state import ADJUSTED, BY_RESULTS
from arena.workers.pool import LocalPool

BLOCK_SIZE = 10
MAX_DEALS = 20_000


@dataclass(frozen=True, kw_only=True)
class MatchConfig:
    """The settings of a match, as the flags of `arena versus` give them."""

    rules: LeagueRules = field(default_factory=LeagueRules)
    """The rules that the other fields change."""
    game: str | None = None
    players: int = 2
    options: Mapping[str, Any] = field(default_factory=dict)
    limits: Mapping[str, float] = field(default_factory=dict)
    deals: int | None = None
    """If None, the match stops when its sequential test has a verdict."""
    seed: int | None = None
    margin: float = 0.03
    save: str | None = None
    """A league name under which to keep the games."""
    adjusts_for_luck: bool = True

    def seating(self, bots: int, players: int | None) -> "MatchConfig":
        """Return the settings for a match of that many bots. `players` is what the user asked for, if anything."""
        if bots > max(TABLE_SIZES):
            raise InputError(f"a table seats at most {max(TABLE_SIZES)} bots, not {bots}. For more, run a league.")
        if bots > 2 and players not in (None, bots):
            raise InputError(f"{bots} bots fill {bots} seats, not {players}. Leave out the number of players.")
        return replace(self, players=bots if bots > 2 else players or self.rules.players)

    @property
    def games(self) -> list[str]:
        return list(self.rules.games) if self.game is None else game_ids([self.game])

    def tournament(self, bots: tuple[Entrant, ...], results: Path) -> Tournament:
        games = self.games
        is_adjusted = self.adjusts_for_luck and all(evaluation_of(get_game(game)) for game in games)
        document = {
            "rate_by": ADJUSTED if is_adjusted else BY_RESULTS,
            "name": folders.LAST_MATCH if self.save is None else self.save,
            "games": games,
            "players": self.players,
            "deals": MAX_DEALS if self.deals is None else self.deals,
            "limits": dict(self.limits),
            "options": game_options.split_by_game(games, self.options),
        }
        config = parse_config(document if self.seed is None else document | {"seed": self.seed})
        config = replace(config, rules=read_rules(document, self.rules))
        match, intake = MatchOptions(BLOCK_SIZE), FirstVersionsIntake()
        return intake.validate(Tournament(config=config, results=results, intake=intake, listed=bots, match=match))


def with_distinct_names(bots: Sequence[Entrant]) -> list[Entrant]:
    """Add its letter to each bot whose name is repeated."""
    names = [bot.name for bot in bots]
    lettered = [bot.renamed(f"{bot.name} ({letter})") for bot, letter in zip(bots, "ABCD", strict=False)]
    chosen = [new if names.count(bot.name) > 1 else bot for bot, new in zip(bots, lettered, strict=True)]
    return chosen if len({bot.name for bot in chosen}) == len(bots) else lettered


class MatchRun(RunObserver):
    """Plays one table of bots, and counts their faults. A subclass keeps the score."""

    def __init__(self, bots: Sequence[Entrant], sides: Mapping[str, str], config: MatchConfig, say: Say) -> None:
        """`sides` has the name under which each bot is reported. Copies of a bot may share one."""
        self._bots, self._side_of, self._config, self._say = tuple(bots), sides, config, say
        self.sides = list(dict.fromkeys(sides.values()))
        self.faults: Counter[str] = Counter(dict.fromkeys(self.sides, 0))
        self.first_fault: dict[str, Fault] = {}
        self.interrupted = False
        self.folder: Path | None = None
        """Where the games are kept. None if they are not kept."""
        self._measures_luck = False
        self._anyone_could_play = True

    def play(self, results: Path, workers: int | None, keeps_last_match: bool) -> None:
        tournament = self._config.tournament(self._bots, results)
        self._measures_luck = bool(tournament.config.rules.adjusted_games)
        is_saved = self._config.save is not None
        with ExitStack() as stack:
            if is_saved and tournament.folder.exists():
                raise InputError(f"{tournament.folder} exists already. Give --save another name.")
            if is_saved or (keeps_last_match and stack.enter_context(folders.last_match(results))):
                self.folder = tournament.folder
            else:
                tournament = replace(tournament, results=Path(stack.enter_context(tempfile.TemporaryDirectory())))
            pool = stack.enter_context(LocalPool(workers))
            self._anyone_could_play = run_league(tournament, pool, self).anyone_could_play

    @property
    def players(self) -> int:
        return self._config.players

    def raise_if_all_forfeited(self) -> None:
        if not self._anyone_could_play:
            nobody = "Neither bot" if len(self.sides) == 2 else "No bot"
            raise ArenaError(f"{nobody} could play: each forfeited, and no game was played out.")

    def say(self, message: str) -> None:
        self._say(message)

    def block_stored(self, game: str, rotations: list[UnitResult]) -> None:
        for record in in_schedule_order(rotations):
            for side, fault in {self._side_of[record.seats[fault.seat]]: fault for fault in record.faults}.items():
                self.faults[side] += 1
                self.first_fault.setdefault(side, fault)
        self._add_block(game, rotations)

    def _add_block(self, game: str, rotations: list[UnitResult]) -> None:
        raise NotImplementedError

    def game_count(self) -> int:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        raise NotImplementedError

    def first_faulted_game(self, store: Store, side: str) -> tuple[int, Entrant]:
        """Return the id of the game of `first_fault[side]`, and the entrant that faulted."""
        bots = {bot.name: bot for bot in self._bots}
        outcomes = store.outcomes()
        for record in map(store.game, outcomes.ids[outcomes.faults.any(axis=1)].tolist()):
            for bot in (record.seats[fault.seat] for fault in record.faults):
                if self._side_of[bot] == side:
                    return record.id, bots[bot]
        raise LookupError(side)


class Match(MatchRun):
    """A match between two bots. Every score is for the first bot.

    At a larger table the second bot fills the other seats. A game's score is then the share of those seats that the
    first bot finishes above.
    """

    def __init__(
        self, first: Entrant, second: Entrant, config: MatchConfig, show: Callable[["Match"], None], say: Say
    ) -> None:
        first, second = with_distinct_names([first, second])
        self.first, self.second = first.name, second.name
        names = [name for number in range(2, 6) if (name := f"{second.name} ({number})") != first.name]
        copies = [second, *(second.renamed(name) for name in names[: config.players - 2])]
        sides = {first.name: first.name} | {copy.name: second.name for copy in copies}
        super().__init__([first, *copies], sides, config, say)
        self.test = SequentialTest(config.margin)
        """The test of the scores as played."""
        self._adjusted_test = SequentialTest(config.margin)
        self._scores = BotScores(self.first)
        self.by_game: dict[str, Tally] = defaultdict(Tally)
        self.outcome_counts: Counter[str] = Counter(wins=0, draws=0, losses=0)
        self._stop_early, self._show = config.deals is None, show

    def _add_block(self, game: str, rotations: list[UnitResult]) -> None:
        for deal in zip(*(unit.games for unit in rotations), strict=True):
            self.test.add(fmean([self._count_game(record) for record in deal]))
        self._scores.add(game, rotations)
        self._show(self)

    def _count_game(self, record: GameRecord) -> float:
        score = score_of(record, self.first)
        self.outcome_counts["wins" if score > 0.5 else "draws" if score == 0.5 else "losses"] += 1
        self.by_game[record.game].add(record.deal, score)
        return score

    def game_count(self) -> int:
        return self.outcome_counts.total()

    def should_stop(self) -> bool:
        if not self._stop_early:
            return False
        plain_has_a_verdict = self.test.evaluate_scores()
        if not self._measures_luck:
            return plain_has_a_verdict
        sums = self._scores.adjusted()
        return self._adjusted_test.evaluate_totals(sums.deals, sums.total, sums.stopping_variance)

    def adjusted(self, *games: str) -> Estimate | None:
        """Return the score in those games, or in all, with the luck taken out. None if luck was not measured."""
        return self._scores.adjusted(*games).estimate() if self._measures_luck else None

    @property
    def saving(self) -> float:
        """The games that the plain score would have needed, divided by the games played."""
        plain_had_a_verdict_too = self.test.verdict != "undecided"
        return 1.0 if plain_had_a_verdict_too else self._scores.saving

    @property
    def seconds(self) -> float:
        """The workers' time so far, for playing and for measuring luck."""
        return self._scores.play_seconds + self._scores.luck_seconds

    @property
    def time_without_luck(self) -> float:
        """How long the match would have taken with --no-luck, as a share of the time that it took."""
        return self.saving * self._scores.play_seconds / self.seconds

    @property
    def verdict(self) -> str:
        """A match of fixed length is judged by its interval, since it is tested only once."""
        if self.interrupted:
            return "undecided"
        if self._stop_early:
            return (self._adjusted_test if self._measures_luck else self.test).verdict
        _, low, high, _ = self.adjusted() or self.test.pairs.share()
        if low > 0.5 or high < 0.5:
            return "better" if low > 0.5 else "worse"
        return "level" if max(high - 0.5, 0.5 - low) < self.test.margin else "undecided"

    def to_dict(self) -> dict[str, Any]:
        """Return the output of `arena versus --format json`."""
        by_game = {}
        for game, tally in self.by_game.items():
            adjusted = score_to_dict(self.adjusted(game))
            by_game[game] = {**score_to_dict(tally.share()), "games": int(tally.count), "adjusted": adjusted}
        return {
            "a": self.first,
            "b": self.second,
            "verdict": self.verdict,
            **score_to_dict(self.test.pairs.share()),
            "games": self.game_count(),
            **self.outcome_counts,
            "by_game": by_game,
            "faults": dict(self.faults),
            "margin": self.test.margin,
            "false_alarm_rate": FALSE_POSITIVE_RATE,
            "miss_rate": FALSE_NEGATIVE_RATE,
            "adjusted": score_to_dict(self.adjusted()),
        }


def score_to_dict(estimate: Estimate | None) -> Any:
    return estimate and {"score": estimate.value, "low": estimate.low, "high": estimate.high}
