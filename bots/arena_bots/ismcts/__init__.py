"""`ismcts`: information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012).

Each iteration samples the hidden cards and walks a tree whose nodes are views, so that every player
decides from what that player knows. Long random playouts are mostly noise in these games, so:

- a node holds only the few moves that `tactician` likes best, and tries them in that order;
- a walk stops after a round, or after a few turns, and a fitted evaluation says who is ahead;
- the moves at the root all meet the same samples, and the worse half is dropped stage by stage.

Settings: `iterations`.
"""

from math import ceil, log, log2, sqrt
from typing import Any

from arena import Bot, Move, State, View
from arena_bots.ismcts.evaluation import winning_chances
from arena_bots.tactician import ranked_moves

ITERATIONS = {"four-armies": 150, "reinforcements": 100}


class Node:
    def __init__(self, moves: list[Move]) -> None:
        self.moves = moves
        self.visits = [0] * len(moves)
        self.totals = [0.0] * len(moves)

    def select(self, exploration: float, widen: float) -> int:
        """UCB1, among more moves as the node gets more visits."""
        visits = sum(self.visits)
        allowed = range(min(1 + int(visits / widen), len(self.moves)))
        if self.visits[allowed[-1]] == 0:
            return allowed[-1]
        return max(
            allowed,
            key=lambda i: self.totals[i] / self.visits[i] + exploration * sqrt(log(visits) / self.visits[i]),
        )


def clock(view: Any) -> int:
    return int(view.round if view.game == "four-armies" else view.turn)


class Ismcts(Bot):
    def start(self, view: View) -> None:
        self.iterations = self.settings.get("iterations", ITERATIONS[view.game])

    def choose(self, view: Any) -> Move:
        S = self.settings
        moves = ranked_moves(view)[: S.get("root", 8)]
        if view.phase == "draft":
            return moves[0]
        self.tree: dict[View, Node] = {}
        horizon = clock(view) + S.get("horizon", 1 if view.game == "four-armies" else 2)
        totals = dict.fromkeys(moves, 0.0)
        stages = ceil(log2(len(moves)))
        for _ in range(stages):
            for _ in range(max(self.iterations // (stages * len(moves)), 1)):
                sample = view.sample_state(self.rng)
                for move in moves:
                    state = sample.copy()
                    state.play(move)
                    totals[move] += self.walk(state, horizon)[view.seat]
            moves = sorted(moves, key=totals.__getitem__, reverse=True)[: ceil(len(moves) / 2)]
        return moves[0]

    def walk(self, state: State, horizon: int) -> list[float]:
        S = self.settings
        path = []
        while (view := state.view(seat := state.to_move or 0)).legal_moves and clock(view) < horizon:
            if (node := self.tree.get(view)) is None:
                node = self.tree[view] = Node(ranked_moves(view)[: S.get("inner", 3)])
            choice = node.select(S.get("c", 0.05), S.get("widen", 3))
            path.append((node, choice, seat))
            state.play(node.moves[choice])
        chances = winning_chances(state, view)
        for node, choice, seat in path:
            node.visits[choice] += 1
            node.totals[choice] += chances[seat]
        return chances
