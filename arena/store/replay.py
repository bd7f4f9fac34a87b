"""Replays stored games from their seeds and moves."""

import os
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from arena.engine.moves import Move
from arena.engine.setup import Setup
from arena.engine.state import State, play_without_forced_moves
from arena.engine.view import View
from arena.errors import InputError
from arena.store import folders, schema
from arena.store.reader import Store, reading
from arena.store.records import GameRecord


def every_position(setup: Setup, game: GameRecord) -> Iterator[tuple[int, State, Move | None]]:
    """Yield the number of decisions so far, the state and the next move, for every move, even a forced one.

    The final state comes last, with no move. The state is one object, changed in place.
    """
    state, catalogue = setup.start(game.seed), setup.game.catalogue
    for decision, code in enumerate(game.codes):
        if (move := catalogue.move(code)) is None or move not in state.legal_moves:
            raise schema.Damage(f"game {game.id} has an illegal move")
        yield decision, state, move
        play_without_forced_moves(state, move)
        while len(legal := state.legal_moves) == 1:
            yield decision + 1, state, legal[0]
            play_without_forced_moves(state, legal[0])
    yield game.decisions, state, None


def positions(store: Store, game: GameRecord) -> Iterator[State]:
    """Yield the state before each decision, and then the final state. It is one object, changed in place."""
    return (state for _, state, _ in every_position(store.setup(game.game), game) if len(state.legal_moves) != 1)


def stored_view(league: str, game: int, decision: int, *, results: str | PathLike[str] = "results") -> View:
    """Return the view of the bot that made a decision in a stored game. Decisions count from 0, as replays show."""
    with reading(folders.find(Path(os.path.expanduser(results)), league)) as store:
        state = state_at(store, game, decision)
    return state.view(state.seat)


def state_at(store: Store, game: int, decision: int) -> State:
    stored = store.game(game)
    for number, state in enumerate(positions(store, stored)):
        if number == decision and state.to_move is not None:
            return state
    raise InputError(f"game {game} has no decision {decision}: it had {stored.decisions}, counted from 0.")


def game_with_seat(store: Store, number: int, seat: int | None) -> GameRecord:
    """Return a stored game. Raise if it does not have that seat."""
    game = store.game(number)
    if seat is not None and seat >= len(game.seats):
        raise InputError(f"game {game.id} has no seat {seat}. Its seats are 0 to {len(game.seats) - 1}.")
    return game
