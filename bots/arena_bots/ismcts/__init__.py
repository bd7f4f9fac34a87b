"""The `ismcts` bot: information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012).

Each iteration samples the hidden cards and descends a tree whose nodes are views, so that every player decides from
what that player knows. Long random playouts are mostly noise in these games, so:

- a node holds only the few moves that `tactician` ranks highest, and tries them in that order;
- an iteration stops at the end of the round, or after the next player's turn, and evaluates the state there;
- all the root moves are played on the same samples, and each stage drops the worse half of them.

The setting `iterations` is a number, or a table with a number for each game.
"""

from math import ceil, log, log2, sqrt
from typing import Any

from arena import Bot, Move, State, View
from arena_bots.ismcts.evaluation import winning_chances
from arena_bots.tactician import ranked_moves

ITERATIONS = {"four-armies": 600, "reinforcements": 80}  # With two players.
HORIZON = {"four-armies": 1, "reinforcements": 2}  # The search depth in rounds or turns, including this one.
ROOT_MOVES, INNER_MOVES = 8, 3
VISITS_TO_WIDEN = 3
EXPLORATION = 0.05  # This is small because one move rarely changes the chance of winning by more.


class Node:
    def __init__(self, moves: list[Move]) -> None:
        self.moves = moves
        self.visits = [0] * len(moves)
        self.totals = [0.0] * len(moves)

    def select(self) -> int:
        """Choose a move's index by UCB1. More moves are considered as the visits grow (progressive widening)."""
        visits = sum(self.visits)
        allowed = range(min(1 + visits // VISITS_TO_WIDEN, len(self.moves)))
        if self.visits[allowed[-1]] == 0:
            return allowed[-1]
        return max(
            allowed,
            key=lambda i: self.totals[i] / self.visits[i] + EXPLORATION * sqrt(log(visits) / self.visits[i]),
        )


def clock(view: Any) -> int:
    return int(view.round if view.game == "four-armies" else view.turn)


class Ismcts(Bot):
    def start(self, view: View) -> None:
        budget = self.settings.get("iterations", {})
        default = ITERATIONS[view.game] * 2 // view.players  # An iteration costs more at a larger table.
        self.iterations = int(budget.get(view.game, default) if isinstance(budget, dict) else budget)

    def choose(self, view: Any) -> Move:
        moves = ranked_moves(view)[:ROOT_MOVES]
        if view.phase == "draft":  # The value of a suit shows only far beyond the search depth.
            return moves[0]
        tree: dict[View, Node] = {}
        horizon = clock(view) + HORIZON[view.game]
        totals = dict.fromkeys(moves, 0.0)
        stages = ceil(log2(len(moves)))
        for _ in range(stages):
            for _ in range(max(self.iterations // (stages * len(moves)), 1)):
                sample = view.sample_state(self.rng)
                for move in moves:
                    state = sample.copy()
                    state.play(move)
                    totals[move] += run_iteration(tree, state, horizon)[view.seat]
            moves = sorted(moves, key=totals.__getitem__, reverse=True)[: ceil(len(moves) / 2)]
        return moves[0]


def run_iteration(tree: dict[View, Node], state: State, horizon: int) -> list[float]:
    """Play down the tree to the horizon, update the nodes, and return each seat's chance of winning there."""
    path = []
    while (view := state.view(seat := state.to_move or 0)).legal_moves and clock(view) < horizon:
        if (node := tree.get(view)) is None:
            node = tree[view] = Node(ranked_moves(view)[:INNER_MOVES])
        choice = node.select()
        path.append((node, choice, seat))
        state.play(node.moves[choice])
    chances = winning_chances(state, view)
    for node, choice, seat in path:
        node.visits[choice] += 1
        node.totals[choice] += chances[seat]
    return chances
