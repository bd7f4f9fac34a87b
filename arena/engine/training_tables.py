"""Plays the games of the Gymnasium environments. It is compiled, so a step of many games runs no Python code.

A "table" has one learner, whose moves come from outside, and opponents in the other seats.
"""

from typing import Any, Final, final

from mypy_extensions import i64

from arena.engine.encoding import ObservationBuilder
from arena.engine.luck import new_luck
from arena.engine.numbers import IntList, empty_int_list, int_list
from arena.engine.setup import Setup
from arena.engine.state import State

MAX_GAMES_WITHOUT_A_DECISION: Final = 1000


@final
class Table:
    """One learner's games, one after another. The learner moves on by one seat for each game."""

    def __init__(self, setup: Setup, opponents: list[Any], seed: int) -> None:
        """Each opponent has a method `by_hand(seed=...)` that makes a bot. None stands for the bot `random`."""
        self._setup: Final = setup
        self._opponents: Final = opponents
        self._key: Final = f"training table {seed}".encode()
        self._choices: Final = new_luck(self._key, 1)
        self._games: i64 = 0
        self._bots: list[Any] = []
        """The bot in each seat. It is None for the learner, and for `random`."""
        self.seat: i64 = (seed - 1) % setup.players
        self.state: State = setup.empty_state(b"")
        self.is_forfeited = False
        self.start_game()

    def is_over(self) -> bool:
        return self.is_forfeited or self.state._legal.size == 0

    def start_game(self) -> None:
        """Start the next game, and play until the learner must decide. A game that ends sooner is skipped."""
        self.seat, self.is_forfeited = (self.seat + 1) % self._setup.players, False
        for _ in range(MAX_GAMES_WITHOUT_A_DECISION):
            self._games += 1
            self.state = self._setup.start(self._key + f" game {self._games}".encode())
            self._bots = [None if seat == self.seat else self._new_bot(seat) for seat in range(self._setup.players)]
            self._play_opponents()
            if not self.is_over():
                return
        raise RuntimeError(f"seat {self.seat} never has a choice in this game, so it has nothing to learn")

    def _new_bot(self, seat: i64) -> Any:
        opponent = self._opponents[self._choices.below(len(self._opponents))]
        if opponent is None:
            return None
        seed = 0
        for _ in range(3):
            seed = seed << 16 | int(self._choices.below(1 << 16))
        bot = opponent.by_hand(seed=seed)
        bot.start(self.state.view(seat))
        return bot

    def play(self, code: i64) -> None:
        """Play the learner's move, and the opponents' replies. An illegal move forfeits the game."""
        if self.state._legal.has(code):
            self._apply(code)
            self._play_opponents()
        else:
            self.is_forfeited = True
            self._finish_bots()

    def _apply(self, code: i64) -> None:
        self.state.apply(self._setup.moves_by_code[code])
        self.state._play_forced_moves()

    def _play_opponents(self) -> None:
        state = self.state
        while state._legal.size and state.seat != self.seat:
            bot = self._bots[state.seat]
            if bot is None:
                self._apply(state._legal.at(self._choices.below(state._legal.size)))
            else:
                state.play(bot.choose(state.view(state.seat)))
        if not state._legal.size:
            self._finish_bots()

    def _finish_bots(self) -> None:
        for seat, bot in enumerate(self._bots):
            if bot is not None:
                bot.finish(self.state.view(seat))


@final
class Tables:
    """Several tables that take their steps together."""

    def __init__(self, setup: Setup, tables: list[Table]) -> None:
        catalogue = setup.game.catalogue
        self.tables: Final = tables
        self._codes: Final = int_list(list(catalogue.codes(setup.game._actions(setup.options))))
        """The move code of each action."""
        self._actions: Final = int_list([action or 0 for action in catalogue.actions])
        """The action of each move code."""
        self._write_observation: Final[Any] = setup.game._write_observation
        self._observations: Final = ObservationBuilder()

    def first_illegal(self, actions: list[int]) -> int:
        """Return the index of the first table whose action is illegal, or -1 if there is none."""
        for index, table in enumerate(self.tables):
            if not table.is_over() and not table.state._legal.has(self._codes.at(actions[index])):
                return index
        return -1

    def step(self, actions: list[int]) -> list[int]:
        """Play an action at each table, or start a game where one is over. Return the indexes of those that end."""
        ended = []
        for index, table in enumerate(self.tables):
            if table.is_over():
                table.start_game()
            else:
                table.play(self._codes.at(actions[index]))
                if table.is_over():
                    ended.append(index)
        return ended

    def observe(self, tables: list[Table]) -> ObservationBuilder:
        """Return the learners' observations, one after another. The next call overwrites them."""
        self._observations.clear()
        for table in tables:
            self._write_observation(table.state.view(table.seat), self._observations)
        return self._observations

    def legal_positions(self) -> IntList:
        """Return the true cells of the flattened action masks. Where a game is over, any action is accepted."""
        positions, width = empty_int_list(capacity=16 * len(self.tables)), self._codes.size
        start: i64 = 0
        for table in self.tables:
            if table.is_over():
                for action in range(width):
                    positions.add(start + action)
            else:
                legal = table.state._legal
                for index in range(legal.size):
                    positions.add(start + self._actions.at(legal.at(index)))
            start += width
        return positions
