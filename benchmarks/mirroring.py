"""Measures how many games mirrored deals save, by comparing a pair's variance with that of two unrelated games."""

import tempfile
from pathlib import Path
from statistics import pvariance

from arena.games import DEFAULT_GAMES
from benchmarks import leagues
from tests.runs import exported, write


def saving(games: list[dict], bot: str) -> float:
    scores = [(sum(game["ranks"]) - 2 * game["ranks"][game["seats"].index(bot)] + 1) / 2 for game in games]
    pairs = [(one + other) / 2 for one, other in zip(scores[::2], scores[1::2], strict=True)]
    return 1 - pvariance(pairs) / (pvariance(scores) / 2)


if __name__ == "__main__":
    print(f"| match | {' | '.join(DEFAULT_GAMES)} |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for bots in (["greedy", "random"], ["tactician", "greedy"]):
            league = write(Path(folder), "mirror", bots=bots, deals=2000, seed=1)
            leagues.run(league)
            played = exported(league)
            savings = (
                saving([record for record in played if record["game"] == game], bots[0]) for game in DEFAULT_GAMES
            )
            print(f"| {' against '.join(bots)} | {' | '.join(f'{share:.0%}' for share in savings)} |")
