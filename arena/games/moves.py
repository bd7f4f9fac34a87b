"""Moves as typed values, and the catalogue that ties each to its text and its stored code."""

from collections.abc import Mapping
from typing import Any


class IllegalMove(ValueError):
    """The move is not one of `legal_moves`."""


class Move:
    """The base of every move. `str(move)` is short and unique, and can be played in its place."""

    _code = -1


class Catalogue:
    """Every move of a game, built once. The codes are stored in results, so they never change."""

    def __init__(self, moves: Mapping[int, Move]) -> None:
        self.moves: list[Any] = [None] * (max(moves) + 1)
        self.texts = {code: str(move) for code, move in moves.items()}
        self.actions = {code: action for action, code in enumerate(sorted(moves))}
        self._by_text = {text: code for code, text in self.texts.items()}
        for code, move in moves.items():
            object.__setattr__(move, "_code", code)
            self.moves[code] = move

    def code(self, move: object) -> int:
        """The code of a move or of its text; -1 for anything else."""
        if isinstance(move, str):
            return self._by_text.get(move, -1)
        if not isinstance(move, Move):
            return -1
        code = move._code
        if 0 <= code < len(self.moves) and self.moves[code] is move:
            return code
        code = self._by_text.get(str(move), -1)
        return code if code >= 0 and self.moves[code] == move else -1

    def refusal(self, move: object, legal: list[int]) -> str:
        if not legal:
            return "the game is over, so no move is legal"
        shown = (repr(str(move)) if isinstance(move, Move) else repr(move))[:200]
        problem = "is not legal here" if self.code(move) >= 0 else "is no move of this game"
        choices = ", ".join(self.texts[code] for code in legal[:8]) + (", ..." if len(legal) > 8 else "")
        return f"{shown} {problem}. The legal moves are: {choices}"
