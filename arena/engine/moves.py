"""The base class of moves, and the catalogue that maps each move to its text and to its stored code."""

from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter
from typing import Any
from zlib import crc32

from arena.validation import as_plain_int

MAX_MOVES = 1 << 16  # A code is stored in two bytes.
_INSTANCES: dict[tuple[Any, ...], Any] = {}


class IllegalMove(ValueError):
    """The move is not one of `legal_moves`."""


class _InterningMeta(type):
    """Makes equal moves the same object, so that comparing and hashing them runs no Python code.

    The hash comes from the fields. Python's default hash is the address, so a bot that iterated over a set of
    moves would play differently in every run.
    """

    def __call__(cls, *arguments: Any, **named: Any) -> Any:
        new = super().__call__(*arguments, **named)
        if cls.__hash__ is None:
            raise TypeError(f"{cls.__name__} needs @dataclass(frozen=True)")
        instance = _INSTANCES.setdefault((cls, *vars(new).values()), new)
        if instance is new:
            for name, value in list(vars(new).items()):
                if (plain := as_plain_int(value)) is not value:  # Compiled rules reject numpy ints.
                    object.__setattr__(new, name, plain)
            text = " ".join(map(str, (cls.__name__, *vars(new).values())))
            object.__setattr__(new, "_hasher", crc32(text.encode(errors="replace")).__index__)
        return instance


class Move(metaclass=_InterningMeta):
    """The base class of moves, which are frozen dataclasses. `str(move)` is unique, and can be played instead."""

    __slots__ = ("__weakref__", "_hasher")  # A slot keeps `_hasher` out of `vars(move)`, which bots call.

    # `_hasher` is a built-in method that returns the hash. It is several times faster than a Python method.
    __hash__ = property(attrgetter("_hasher"))

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        """Return the fields of a subclass that uses slots, which compiled rules read faster."""
        return {name: getattr(self, name) for name in getattr(self, "__match_args__", ())}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, name) for name in getattr(self, "__match_args__", ()))


class MoveCatalogue:
    """All the moves of a game, each with an integer code. Results store the codes, so they never change."""

    def __init__(self, moves: Mapping[int, Move]) -> None:
        self.texts = {code: str(move) for code, move in moves.items()}
        if not all(isinstance(move, Move) and 0 <= code < MAX_MOVES for code, move in moves.items()) or not moves:
            raise TypeError(f"`moves` must list from 1 to {MAX_MOVES:,} objects of subclasses of arena.Move")
        if len(set(self.texts.values())) < len(moves):
            raise ValueError("two of the game's `moves` have the same text, but str(move) must be unique")
        self.moves: list[Any] = [None] * (max(moves) + 1)
        """The moves indexed by code, with None for an unused code."""
        self.actions: list[Any] = self.moves.copy()
        """The training action numbers, indexed by code."""
        self._codes: dict[object, int] = {text: code for code, text in self.texts.items()}
        for action, code in enumerate(sorted(moves)):
            self._codes[moves[code]] = code
            self.moves[code], self.actions[code] = moves[code], action
        self.code_of = self._codes.__getitem__
        """A faster version of `code`, which raises KeyError for anything but a move of this game."""

    def codes(self, moves: Iterable[Move]) -> Iterator[int]:
        return map(self.code_of, moves)

    def move(self, code: int) -> Move | None:
        return self.moves[code] if code in self.texts else None

    def code(self, move: object) -> int:
        """Return the code of a move or of a move's text, or -1 for anything else."""
        return self._codes.get(move, -1) if isinstance(move, (Move, str)) else -1

    def illegal_move_message(self, move: object, legal: list[int]) -> str:
        """Return the message for a move that `state.play` cannot play."""
        if not legal:
            return "the game is over, so no move is legal"
        shown = (repr(str(move)) if isinstance(move, Move) else repr(move))[:200]
        problem = "is not legal here" if self.code(move) >= 0 else "is not a move of this game"
        choices = ", ".join(self.texts[code] for code in legal[:8]) + (", ..." if len(legal) > 8 else "")
        return f"{shown} {problem}. The legal moves are: {choices}"
