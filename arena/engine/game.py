"""The Game interface, which holds everything that the rest of arena knows about a game."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from inspect import cleandoc
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from arena import spelling
from arena.engine.board import Board, Row
from arena.engine.counts import Counts
from arena.engine.encoding import ObservationBuilder
from arena.engine.moves import Move, MoveCatalogue
from arena.engine.narration import SEAT_PLACEHOLDERS, Emphasis, Narration, Sentence
from arena.engine.setup import Setup
from arena.engine.state import State
from arena.engine.view import PlainView, View
from arena.errors import InputError
from arena.validation import Keys, as_plain_int

if TYPE_CHECKING:
    from arena.engine.evaluation import Evaluation

TABLE_SIZES = (2, 3, 4)
MAX_OPTION_VALUE = 10_000


class Game:
    """The base class of games. A subclass sets `id`, `title`, `moves` and `state`: see docs/extending/games.md."""

    id: str
    title: str
    moves: Sequence[Move] | Mapping[int, Move]
    """Every move that can ever be legal. Results store a move as its index here, so add new moves at the end."""
    state: type[State]

    rules_version: int = 1
    """Increase this number whenever the same seed and moves would produce a different game."""
    evaluation_version: int = 1
    """Increase this number whenever `evaluate` changes."""
    players: Sequence[int] = TABLE_SIZES
    options: Mapping[str, tuple[str, ...] | int | Counts] = MappingProxyType({})
    """For each option, either a tuple of choices with the default first, or the default of a numeric option."""
    streams: int = 1
    """The number of independent random streams in a state's `luck`."""
    chapters: Collection[str] = ("round", "turn")
    """The kinds of event at which a replay draws the board."""
    highlights: Collection[str] = ()
    """The kinds of event that a replay shows in colour."""
    shared_ending: str = "drawn"
    """The name of an ending in which first place is shared, or in which the game reached its maximum length."""
    summary: str = ""
    """A few sentences that let a newcomer follow a replay. The default is the first paragraph of the rules."""
    view: type[View] = PlainView
    _newer_options: Collection[str] = ()
    """The options that a built-in game gained after `arena tune` first saved searches."""

    def rules_page(self) -> str:
        """Return the rules as Markdown, for `arena rules`. The default is the title and the class's docstring."""
        return f"# {self.title}\n\n{cleandoc(self.__doc__ or 'This game has no rules page.')}"

    def rules_under(self, options: Mapping[str, Any]) -> str:
        """Return the rules page for these options. The default lists the options below `rules_page`."""
        chosen = "".join(f"\n- `{name}`: {spelling.quote(value)}" for name, value in options.items())
        return f"{self.rules_page()}\n\n## As it is played here\n{chosen}" if chosen else self.rules_page()

    def board(self, view: Any) -> Board:
        """Return the rows to draw for a view. The default lists the view's fields as text."""
        fields = [Row(name, text=str(getattr(view, name))) for name in view.TABLE_FIELDS]
        return Board([fields if seat == view.seat else [] for seat in range(view.players)])

    def describe_move(self, move: Any, names: Sequence[str]) -> str:
        """Return the move in words, such as "defend with the 7 of Hearts". `names` has each seat's name."""
        return str(move)

    def narrate(self, events: Sequence[Any], options: Mapping[str, Any]) -> Narration:
        """Describe the events of one or more whole moves. The default is the text of each event."""
        emphases = dict.fromkeys(self.highlights, Emphasis.HIGHLIGHT) | dict.fromkeys(
            self.chapters, Emphasis.CHAPTER
        )
        return Narration(
            [
                Sentence(event.to_text(SEAT_PLACEHOLDERS), emphases.get(event.kind, Emphasis.NONE))
                for event in events
            ]
        )

    def describe_ending(self, state: Any) -> str:
        """Return why a finished game ended as it did. @0 stands for the name of seat 0, and so on."""
        scores = ", ".join(f"@{seat} {float(score):g}" for seat, score in enumerate(state.scores()))
        return f"The highest score wins: {scores}."

    def encode(self, view: Any) -> list[float]:
        """Return the view as a fixed-length list of numbers from 0 to 1. Only training needs this method."""
        raise NotImplementedError(f"{self.title} has no encoding for training. Its Game needs encode(self, view).")

    def _write_observation(self, view: Any, observation: ObservationBuilder) -> None:
        """Add the numbers of `encode` to a batch. A built-in game writes them without making a list."""
        observation.add_all(list(map(float, self.encode(view))))

    def evaluate(self, states: Sequence[Any]) -> Sequence[Sequence[float]]:
        """Return each seat's chance of winning in each state. No state is over. Only measuring luck needs this."""
        raise NotImplementedError

    def _evaluation(self) -> Evaluation | None:
        """Return a faster replacement for `evaluate`, or None. Build it on demand, because it loads numpy."""
        return None

    def write_position(self, state: Any) -> dict[str, Any]:
        """Return the state as JSON values that a person can edit. Only `arena.dump_position` needs this method."""
        raise InputError(f"{self.title} cannot export positions. Its plugin needs a write_position method.")

    def read_position(self, state: Any, given: Keys) -> None:
        """Fill an empty state from the output of `write_position`, or raise an error if the position is invalid.

        `state.seat` is already set.
        """
        raise InputError(f"{self.title} cannot load positions. Its plugin needs a read_position method.")

    @cached_property
    def catalogue(self) -> MoveCatalogue:
        return MoveCatalogue(self.moves if isinstance(self.moves, Mapping) else dict(enumerate(self.moves)))

    def resolve_options(self, typed: Mapping[str, object]) -> dict[str, Any]:
        """Validate the options that a user entered, and return them with the defaults of all other options."""
        resolved = self._defaults.copy()
        hint = "" if self.options else "This game has no options, so remove the option."
        for key, value in typed.items():
            name = spelling.require_match(key, self.options, f"option of {self.title}", hint)
            resolved[name] = self._read_option(name, as_plain_int(value))
        return resolved

    @cached_property
    def _defaults(self) -> dict[str, Any]:
        return {name: kind if isinstance(kind, int | Counts) else kind[0] for name, kind in self.options.items()}

    def _read_option(self, name: str, value: object) -> Any:
        kind = self.options[name]
        if not isinstance(kind, int):
            choice = str(value)
            if isinstance(value, bool) and (switch := "on" if value else "off") in kind:
                choice = switch
            return spelling.require_match(choice, kind, f"choice of {name}")
        if type(value) is not int or not 1 <= value <= MAX_OPTION_VALUE:
            raise InputError(
                f"{name} is {spelling.quote(value)}. Give a whole number from 1 to {MAX_OPTION_VALUE}."
            )
        return value

    def _variant(self, options: Mapping[str, Any]) -> object:
        """Return the options as an object that compiled rules can read quickly. `Setup.variant` stores it."""
        return None

    def _actions(self, options: Mapping[str, Any]) -> list[Move]:
        """Return the move for each action number of the training environment."""
        return [move for move in self.catalogue.moves if move is not None]

    def setup(self, players: int, options: Mapping[str, object]) -> Setup:
        players = as_plain_int(players)
        if type(players) is not int or players not in self.players:
            sizes = spelling.join_with_or(map(str, self.players))
            raise InputError(f"players is {players!r}. {self.title} seats {sizes}.")
        return Setup(self, players, self.resolve_options(options)) if options else self._default_setups[players]

    @cached_property
    def _default_setups(self) -> dict[int, Setup]:
        return {players: Setup(self, players, self.resolve_options({})) for players in self.players}

    def __reduce__(self) -> tuple[Any, ...]:
        return the_game, (type(self),)


def identifying_options(setup: Setup) -> dict[str, Any]:
    """Leave out a newer option while it has its default, so that a search from before it existed is resumed."""
    unused = {name for name in setup.game._newer_options if setup.options[name] == setup.game._defaults[name]}
    return {name: value for name, value in setup.options.items() if name not in unused}


_GAMES: dict[type[Game], Game] = {}


def the_game(game_class: type[Game]) -> Game:
    """Return this process's one instance of a game class, so that its move catalogue is built only once.

    Pickled views refer to `arena.engine.game.the_game`, so the function cannot be moved or renamed.
    """
    return _GAMES.setdefault(game_class, game_class())
