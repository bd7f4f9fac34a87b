"""Moves as typed values, and the catalogue that ties each to its text and its stored code."""

from collections.abc import Mapping
from typing import Any

from arena.engine.interning import Interned


class IllegalMove(ValueError):
    """The move is not one of `legal_moves`."""


class Move(Interned):
    """The base of every move. `str(move)` is short and unique, and can be played in its place."""


class Catalogue:
    """Every move of a game, built once. The codes are stored in results, so they never change."""

    def __init__(self, moves: Mapping[int, Move]) -> None:
        self.moves: list[Any] = [None] * (max(moves) + 1)
        self.texts = {code: str(move) for code, move in moves.items()}
        self.actions = {code: action for action, code in enumerate(sorted(moves))}
        self._codes: dict[object, int] = {text: code for code, text in self.texts.items()}
        for code, move in moves.items():
            self._codes[move] = code
            self.moves[code] = move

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
