"""Compares arena with other frameworks, in decisions per CPU second of random play.

Machines speed up and slow down, so each round measures everything once, and a ratio is the median of the
rounds' own ratios.
"""

import argparse
import random
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from statistics import median

import arena
from arena.engine.compiled import is_compiled
from arena.games import DEFAULT_GAMES
from benchmarks import leagues, peers
from tests.runs import ARENA

SECONDS = 1.0


def stepped(game: str) -> float:
    """Return the decisions per second when Python calls `legal_moves` and `play` for each."""
    rng = random.Random(0)

    def play() -> int:
        state, decisions = arena.new_game(game, seed=rng.getrandbits(32)), 0
        while not state.is_over:
            decisions += 1
            state.play(rng.choice(state.legal_moves))
        return decisions

    return peers.rate(play, SECONDS)


def playouts(game: str, decisions_per_game: float) -> float:
    """As with OpenSpiel, making the first state is not timed."""
    rng, games, spent = random.Random(0), 0, 0.0
    while spent < SECONDS:
        states, began = [arena.new_game(game, seed=games + n) for n in range(200)], time.process_time()
        for state in states:
            state.playout(rng)
        spent += time.process_time() - began
        games += len(states)
    return games * decisions_per_game / spent


def copy_and_sample(game: str) -> tuple[float, float]:
    """Return the calls per second of `copy` and of `sample_state`, over every decision of 20 games."""
    rng, states = random.Random(0), []
    for seed in range(20):
        state = arena.new_game(game, seed=seed)
        while not state.is_over:
            states.append(state.copy())
            state.play(rng.choice(state.legal_moves))
    views = [state.view(state.to_move or 0) for state in states]

    def calls(function: Callable[[], object]) -> float:
        return 20 * len(states) / timeit.timeit(function, number=20, timer=time.process_time)

    return calls(lambda: all(s.copy() for s in states)), calls(lambda: all(v.sample_state(rng) for v in views))


def one_round(folder: Path, deals: int) -> dict[str, float]:
    rates = {"kaggle": peers.kaggle(SECONDS), "pipe": peers.pipe(SECONDS)}
    for game in DEFAULT_GAMES:
        league = leagues.random_league(folder, game, games=[game], deals=deals)
        before = peers.rlcard(SECONDS)
        cost = leagues.run(league, "--workers", 1)
        decisions = leagues.decisions(league)
        rates |= {f"{game} run": decisions / cost.cpu, f"{game} rlcard": (before + peers.rlcard(SECONDS)) / 2}
        rates |= {f"{game} python": peers.open_spiel_from_python(SECONDS), f"{game} stepped": stepped(game)}
        rates[f"{game} copy"], rates[f"{game} sample"] = copy_and_sample(game)
        rates[f"{game} cpp"] = peers.open_spiel_in_cpp(SECONDS)
        rates[f"{game} playout"] = playouts(game, decisions / (2 * deals))
    return rates


def against_peers(folder: Path, rounds: int, deals: int) -> None:
    measured = [one_round(folder, deals) for _ in range(rounds)]
    print("| game | ours | a second | against | a second | ratio (lowest to highest) |\n|---|---|---|---|---|---|")
    for game in DEFAULT_GAMES:
        for ours, label, theirs, peer in (
            ("run", "`arena run`", "kaggle", "kaggle-environments"),
            ("run", "`arena run`", "rlcard", "RLCard"),
            ("run", "`arena run`", "pipe", "a bare pipe round trip"),
            ("run", "`arena run`", "python", "OpenSpiel from Python"),
            ("stepped", "`legal_moves`, `play`", "python", "OpenSpiel from Python"),
            ("playout", "`playout`", "cpp", "OpenSpiel in C++"),
            ("stepped", "a move", "copy", "`copy`"),
            ("stepped", "a move", "sample", "`sample_state`"),
        ):
            pairs = [
                (rates[f"{game} {ours}"], rates.get(theirs) or rates[f"{game} {theirs}"]) for rates in measured
            ]
            ratios, (mine, other) = [a / b for a, b in pairs], map(median, zip(*pairs, strict=True))
            spread = f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            print(f"| {game} | {label} | {mine:,.0f} | {peer} | {other:,.0f} | {spread} |")


def scaling(folder: Path, rounds: int, deals: int) -> None:
    print("\n| scaling | measured |\n|---|---|")
    league = leagues.random_league(folder, "workers", deals=deals // 2)
    gains = [
        leagues.run(league, "--workers", 1).wall / leagues.run(league, "--workers", 2).wall for _ in range(rounds)
    ]
    print(f"| games a second, two workers over one | {median(gains):.2f} |")
    small = leagues.run(league)
    large = leagues.run(tenfold := leagues.random_league(folder, "tenfold", deals=5 * deals))
    print(f"| time for ten times the games | {large.wall / small.wall:.1f} |")
    print(f"| peak memory for ten times the games | {large.peak_mb / small.peak_mb:.2f} |")
    print(f"| bytes a stored game | {leagues.database(tenfold).stat().st_size / (20 * deals):.0f} |")
    crowd = leagues.random_league(folder, "crowd", 200, format="swiss", rounds=1, deals=2)
    most = max(sample.processes for sample in leagues.run(crowd, "--workers", 2, sample_every=0.05).samples)
    print(f"| most processes with 200 entrants and two workers | {most} |")
    commands = ([ARENA, "--help"], [sys.executable, "-c", "import typer"])
    starts = [[leagues.measure(command, folder).wall for command in commands] for _ in range(20)]
    print(f"| `arena --help` over `import typer` | {median(ours / bare for ours, bare in starts):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--deals", type=int, default=5000)
    arguments = parser.parse_args()
    print(f"arena {arena.__version__}, {'compiled' if is_compiled() else 'pure Python'}\n")
    with tempfile.TemporaryDirectory() as folder:
        against_peers(Path(folder), arguments.rounds, arguments.deals)
        scaling(Path(folder), arguments.rounds, arguments.deals)


if __name__ == "__main__":
    main()
