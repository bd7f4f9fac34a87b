"""`arena play`: a person takes a seat."""

import os
from contextlib import ExitStack
from difflib import get_close_matches

from rich.columns import Columns

from arena import spelling
from arena.cli.drawing import board
from arena.cli.drawing.narration import Narrator
from arena.cli.terminal import clean, out, say
from arena.engine.state import State
from arena.errors import InputError
from arena.games import get_game
from arena.league import entries, typed_toml
from arena.referee import seeds
from arena.referee.players import Conditions, isolate
from arena.referee.referee import Player, play_game
from arena.sandbox.launcher import Launcher


class Person:
    def __init__(self, narrator: Narrator) -> None:
        self._narrator = narrator

    def start(self, state: State, seat: int, seed: int) -> None:
        self._seat = seat

    def _look(self, state: State) -> None:
        views = {self._seat: state.view(self._seat)}
        self._narrator.catch_up(views)
        out.print(board.draw(views, self._narrator.names))

    def choose(self, state: State) -> int:
        self._look(state)
        texts = list(map(str, state.legal_moves))
        out.print(
            Columns([f"{n:>2}) {text}" for n, text in enumerate(texts, 1)], padding=(0, 2), column_first=True)
        )
        codes = dict(zip(texts, state._legal.as_list(), strict=True))
        numbers = {str(number): code for number, code in enumerate(state._legal.as_list(), 1)}
        while True:
            try:
                typed = out.input("Your move (number or text, q to quit): ").strip()
            except EOFError:
                typed = "q"
            if typed.lower() in ("q", "quit"):
                out.print("\nYou left the game.")
                raise SystemExit(0)
            if text := spelling.find(typed, [*numbers, *codes]):
                return (numbers | codes)[text]
            hint = "".join(f' Did you mean "{near}"?' for near in get_close_matches(typed[:100], texts, n=1))
            out.print(f"{clean(spelling.quote(typed))} is not a legal move.{hint} Type 1 to {len(texts)}.")

    def finish(self, state: State) -> None:
        self._look(state)

    def stop(self) -> None:
        pass


def play(game: str, opponents: list[str], seat: int, seed: int | None, options: str, read: list[str]) -> None:
    if len(opponents) > 3 or seat > len(opponents):
        raise InputError(
            f"seat {seat} with {len(opponents)} opponents does not fit. A table has 2 to 4 seats, from 0."
        )
    setup = get_game(game).setup(len(opponents) + 1, typed_toml.inline(options))
    programs = [entries.from_argument(typed, say, read) for typed in opponents]
    names = [program.name for program in programs]
    names.insert(seat, "Human")
    names = [name if names.count(name) == 1 else f"{name} ({number})" for number, name in enumerate(names)]
    narrator = Narrator(names)
    out.print(f"You are Human, in seat {seat}. `arena rules {setup.game.id}` explains the game.")
    with ExitStack() as stack:
        launcher = stack.enter_context(Launcher())
        players: list[Player] = [isolate(program, Conditions(), launcher) for program in programs]
        players.insert(seat, Person(narrator))
        for player in players:
            stack.callback(player.stop)
        table_seed = os.urandom(16) if seed is None else seeds.derive(b"", seed)
        record = play_game(setup, table_seed, 1, tuple(names), players)
    narrator.conclude(record.ranks, record.ending, record.faults)
