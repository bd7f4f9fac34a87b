"""The Game interface: all that the rest of arena knows about a game."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from inspect import cleandoc
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from arena import spelling
from arena.engine.board import Board, Row
from arena.engine.counts import Counts
from arena.engine.moves import Catalogue, Move
from arena.engine.setup import Setup
from arena.engine.state import State
from arena.engine.view import PlainView, View
from arena.errors import InputError
from arena.validation import Keys

if TYPE_CHECKING:
    from arena.engine.evaluation import Evaluation

TABLE_SIZES = (2, 3, 4)
LARGEST_NUMBER = 10_000


class Game:
    """Subclass this, and set `id`, `title`, `moves` and `state`. docs/games.md shows how."""

    id: str
    title: str
    moves: Sequence[Move] | Mapping[int, Move]
    """Every move that can ever be legal. Results store a move as its place here, so add new ones at the end."""
    state: type[State]

    rules_version: int = 1
    """Raised whenever a seed and its moves would give another game."""
    players: Sequence[int] = TABLE_SIZES
    options: Mapping[str, tuple[str, ...] | int | Counts] = MappingProxyType({})
    """Each option's choices, the default first; or the default of a whole number."""
    streams: int = 1
    """How many independent streams of luck a state has."""
    chapters: Collection[str] = ("round", "turn")
    """The kinds of event at which a replay draws the board."""
    highlights: Collection[str] = ()
    """The kinds of event that a replay tells in colour."""
    shared_ending: str = "drawn"
    """What an ending is called in which first place is shared."""
    view: type[View] = PlainView

    def rules_page(self) -> str:
        """Markdown, for `arena rules`. This default is the title and the class's docstring."""
        return f"# {self.title}\n\n{cleandoc(self.__doc__ or 'This game has no rules page.')}"

    def rules_under(self, options: Mapping[str, Any]) -> str:
        """The same, as it is played with those options. This default lists them below the page."""
        chosen = "".join(f"\n- `{name}`: {spelling.quote(value)}" for name, value in options.items())
        return f"{self.rules_page()}\n\n## As it is played here\n{chosen}" if chosen else self.rules_page()

    def board(self, view: Any) -> Board:
        """The view as rows to draw. This default lists its fields."""
        fields = [Row(name, text=str(getattr(view, name))) for name in view.TABLE_FIELDS]
        return Board([fields if seat == view.seat else [] for seat in range(view.players)])

    def encode(self, view: Any) -> list[float]:
        """The view as numbers from 0 to 1, always equally many. Only training needs it."""
        raise NotImplementedError(f"{self.title} has no encoding for training. Its Game needs encode(self, view).")

    def evaluate(self, states: Sequence[Any]) -> Sequence[Sequence[float]]:
        """For each state, none of which is over: each seat's chance of winning. Only measuring luck needs it."""
        raise NotImplementedError

    def _evaluation(self) -> Evaluation | None:
        """A quicker way than `evaluate`. It is built on first use, since it needs numpy."""
        return None

    def write_position(self, state: Any) -> dict[str, Any]:
        """The state as JSON values that a person can edit. Only `arena.dump_position` needs it."""
        raise InputError(f"{self.title} has no written form of a position. Its plugin needs write_position.")

    def read_position(self, state: Any, given: Keys) -> None:
        """Lays out an empty state, whose `seat` is set, from what `write_position` wrote, if that is possible."""
        raise InputError(f"{self.title} has no written form of a position. Its plugin needs read_position.")

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.moves if isinstance(self.moves, Mapping) else dict(enumerate(self.moves)))

    def resolve_options(self, typed: Mapping[str, object]) -> dict[str, Any]:
        """All the options, from those that someone typed."""
        resolved = self._defaults.copy()
        for key, value in typed.items():
            way_out = "" if self.options else "It has none, so leave that out."
            name = spelling.choose(key, self.options, f"option of {self.title}", way_out)
            resolved[name] = self._read_option(name, value)
        return resolved

    @cached_property
    def _defaults(self) -> dict[str, Any]:
        return {name: kind if isinstance(kind, int | Counts) else kind[0] for name, kind in self.options.items()}

    def _read_option(self, name: str, value: object) -> Any:
        kind = self.options[name]
        if not isinstance(kind, int):
            switch = ("on" if value else "off") if isinstance(value, bool) else None
            return spelling.choose(switch if switch and switch in kind else str(value), kind, f"choice of {name}")
        if type(value) is not int or not 1 <= value <= LARGEST_NUMBER:
            raise InputError(f"{name} is {spelling.quote(value)}. Give a whole number from 1 to {LARGEST_NUMBER}.")
        return value

    def _variant(self, options: Mapping[str, Any]) -> object:
        """The options in the form in which compiled rules read them. A setup keeps it."""
        return None

    def _actions(self, options: Mapping[str, Any]) -> list[Move]:
        """The move of each training action."""
        return [move for move in self.catalogue.moves if move is not None]

    def setup(self, players: int, options: Mapping[str, object]) -> Setup:
        if type(players) is not int or players not in self.players:
            sizes = spelling.one_of(map(str, self.players))
            raise InputError(f"players is {players!r}. {self.title} seats {sizes}.")
        return Setup(self, players, self.resolve_options(options)) if options else self._usual_setups[players]

    @cached_property
    def _usual_setups(self) -> dict[int, Setup]:
        return {players: Setup(self, players, self.resolve_options({})) for players in self.players}

    def __reduce__(self) -> tuple[Any, ...]:
        return the_game, (type(self),)


_GAMES: dict[type[Game], Game] = {}


def the_game(kind: type[Game]) -> Game:
    """A process has one object of each game, so that its catalogue is built once."""
    return _GAMES.setdefault(kind, kind())
