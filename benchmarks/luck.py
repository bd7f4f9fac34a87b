"""Measures what the luck adjustment saves and costs, where the remaining variance is, and champion's strength."""

import argparse
import tempfile
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from arena.engine.evaluation import evaluation_of
from arena.engine.luck_analysis import trace_values
from arena.engine.places import pairwise_chances
from arena.games import DEFAULT_GAMES
from arena.league.entrants import entrant_from_argument
from arena.plugins.games import get_game
from arena.stats import luck
from arena.store.records import BotReport
from arena.tools.versus import Match, MatchConfig
from arena_bots.greedy import Greedy
from arena_bots.tactician import Tactician
from tests.luck_simulations import verdict

STRANGER = str(Path(__file__).with_name("stranger.py"))
SEED = 16  # The training's deals have keys of another form.
QUICK = [("greedy", "random"), ("tactician", "random"), ("tactician", "greedy")]
UNSEEN_IN_TRAINING = [(STRANGER, "greedy"), (STRANGER, "tactician")]
SEARCHING = {
    "four-armies": {("ismcts", "tactician"): 80, ("champion", "tactician"): 100, ("champion", "ismcts"): 200},
    "reinforcements": {("ismcts", "tactician"): 120, ("champion", "tactician"): 100, ("champion", "ismcts"): 100},
}
"""The matches between search bots, with the number of deals of each."""


class MeasuredMatch(Match):
    def __init__(self, bots, game, deals):
        config = MatchConfig(game=game, deals=deals, seed=SEED)
        super().__init__(*(entrant_from_argument(bot, print) for bot in bots), config, lambda _: None, print)
        self.game, self.reports = game, defaultdict(BotReport)
        with tempfile.TemporaryDirectory() as folder:
            self.play(Path(folder), None, keeps_last_match=False)
        self.plain, self.without_luck = self._scores.plain_scores[game], self._scores.adjusted_scores[game]

    def block_stored(self, game, rotations):
        super().block_stored(game, rotations)
        for bot, report in (item for unit in rotations for item in unit.reports.items()):
            self.reports[bot].add(report)

    def row(self):
        plain, adjusted, games = self.plain, self.without_luck, self.outcome_counts.total()
        scores = (
            f"{estimate.value:.1%} ± {50 * (estimate.high - estimate.low):.1f}"
            for estimate in (self.test.pairs.share(), self.adjusted())
        )
        times = (
            f"{1e3 * seconds / games:,.0f}" for seconds in (self._scores.play_seconds, self._scores.luck_seconds)
        )
        moves = ", ".join(
            f"{1e3 * report.seconds / report.decisions:.2g}"
            for report in map(self.reports.get, (self.first, self.second))
        )
        cells = (
            self.game,
            f"{self.first}, {self.second}",
            len(plain),
            *scores,
            f"{plain.var() / adjusted.var():.1f}",
        )
        return f"| {' | '.join(map(str, (*cells, *times, moves)))} |"


def matches(schedule):
    print("| game | match | deals | plain | adjusted | saving | ms to play | ms for luck | ms a move |")
    played = []
    for game, bots, deals in schedule:
        played.append(MeasuredMatch(bots, game, deals))
        print(played[-1].row(), flush=True)
    return played


def savings(arguments):
    played = matches([(game, bots, 500) for game in arguments.games for bots in QUICK + UNSEEN_IN_TRAINING])
    print(
        "\n| deals of | called different at 50% | missed at 53% | median games at 53% | interval holds, 30 deals |"
    )
    for match in played:
        if (match.first, match.second) in (("tactician", "greedy"), ("stranger", "greedy")):
            print(f"| {match.game}, {match.first} | {' | '.join(error_rates(match.without_luck))} |", flush=True)


def error_rates(scores, runs=1000):
    """Test the verdicts by resampling the match's adjusted scores, shifted so that the true score is known."""
    rng = np.random.default_rng(0)

    def draw(truth, count):
        return truth + rng.choice(scores, count) - scores.mean()

    level, ahead = ([verdict(partial(draw, truth)) for _ in range(runs)] for truth in (0.5, 0.53))
    holds = [luck.sum_scores(draw(0.5, 30)).estimate().could_be_even for _ in range(runs)]
    wrong = (
        np.mean([said != right for said, _ in verdicts])
        for verdicts, right in ((level, "level"), (ahead, "better"))
    )
    return [*(f"{share:.1%}" for share in wrong), f"{2 * median(n for _, n in ahead):.0f}", f"{np.mean(holds):.1%}"]


def champion(arguments):
    matches([(game, bots, deals) for game in arguments.games for bots, deals in SEARCHING[game].items()])


def variance(_, games=1500):
    """Split the variance of tactician's adjusted score against greedy in Reinforcements by kind of move."""
    setup, shares, scores = get_game("reinforcements").setup(2, {}), [], []
    for number in range(games):
        seat, key = number % 2, b"variance %d" % number
        state, moves, kinds = setup.start(key), [], []
        while not state.is_over:
            view = state.view(state.seat)
            moves.append((Tactician() if view.seat == seat else Greedy()).choose(view))
            kinds.append(kind_of(view, moves[-1]))
            state.play(moves[-1])
        styles = (2, 1) if seat else (1, 2)
        codes = list(setup.game.catalogue.codes(moves))
        steps = trace_values(evaluation_of(setup.game), setup, key, codes, pairwise_chances, samples=36)
        reached, expected = (abs(seat - values[:, 0, *styles]) for values in steps)
        shares.append(Counter())
        for kind, change in zip(kinds, expected[1:] - reached[:-1], strict=True):
            shares[-1][kind] += change
        scores.append((reached[-1], reached[-1] - (reached - expected).sum()))
    plain, adjusted = np.array(scores).T
    print(f"A game's variance is {plain.var():.3f}, and {adjusted.var():.3f} once adjusted. Of that:")
    for kind in sorted({kind for share in shares for kind in share}):
        print(f"| {kind} | {np.cov([share[kind] for share in shares], adjusted)[0, 1] / adjusted.var():.0%} |")


def kind_of(view, move):
    kind = type(move).__name__
    if kind != "Attack":
        return kind
    stacks = view.kingdoms[move.opponent].stacks
    targets = stacks if move.stack is None else [stacks[move.stack]]
    return "Attack on hidden cards" if any(None in stack.cards for stack in targets) else "Attack on seen cards"


if __name__ == "__main__":
    jobs = {"savings": savings, "champion": champion, "variance": variance}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--games", nargs="+", default=DEFAULT_GAMES)
    arguments = parser.parse_args()
    jobs[arguments.job](arguments)
