"""Moves as typed values, and the catalogue that ties each to its text and its stored code."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from arena.engine.interning import Interned

MOST_MOVES = 1 << 16  # A code is stored in two bytes.


class IllegalMove(ValueError):
    """The move is not one of `legal_moves`."""


class Move(Interned):
    """The base of every move. `str(move)` is short and unique, and can be played in its place."""

    __slots__ = ()


class Catalogue:
    """Every move of a game, built once. The codes are stored in results, so they never change."""

    def __init__(self, moves: Mapping[int, Move]) -> None:
        self.texts = {code: str(move) for code, move in moves.items()}
        if not all(isinstance(move, Move) and 0 <= code < MOST_MOVES for code, move in moves.items()) or not moves:
            raise TypeError(f"`moves` must list from 1 to {MOST_MOVES:,} objects of subclasses of arena.Move")
        if len(set(self.texts.values())) < len(moves):
            raise ValueError("two of its `moves` have the same text")
        self.moves: list[Any] = [None] * (max(moves) + 1)
        """By code, with None where there is no move."""
        self.actions: list[Any] = self.moves.copy()
        """Each code's training action."""
        self._codes: dict[object, int] = {text: code for code, text in self.texts.items()}
        for action, code in enumerate(sorted(moves)):
            self._codes[moves[code]] = code
            self.moves[code], self.actions[code] = moves[code], action
        self.code_of = self._codes.__getitem__
        """Like `code`, but faster, and only for a move of this game."""

    def codes(self, moves: Iterable[Move]) -> Iterator[int]:
        return map(self.code_of, moves)

    def move(self, code: int) -> Move | None:
        return self.moves[code] if code in self.texts else None

    def code(self, move: object) -> int:
        """The code of a move or of its text; -1 for anything else."""
        return self._codes.get(move, -1) if isinstance(move, (Move, str)) else -1

    def refusal(self, move: object, legal: list[int]) -> str:
        if not legal:
            return "the game is over, so no move is legal"
        shown = (repr(str(move)) if isinstance(move, Move) else repr(move))[:200]
        problem = "is not legal here" if self.code(move) >= 0 else "is no move of this game"
        choices = ", ".join(self.texts[code] for code in legal[:8]) + (", ..." if len(legal) > 8 else "")
        return f"{shown} {problem}. The legal moves are: {choices}"
