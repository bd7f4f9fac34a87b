"""Loads the bots that a learner trains against. They run in the learner's process, with no sandbox."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from os import PathLike
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

from arena.api import AnyBot, log_warning
from arena.engine import codec
from arena.engine.moves import IllegalMove, Move
from arena.engine.view import View
from arena.entrants.entrant import PythonEntrant
from arena.entrants.kinds.installed import InstalledEntrant, plays_at_random
from arena.entrants.kinds.live_class import class_and_settings
from arena.entrants.kinds.loose_file import FolderEntrant
from arena.errors import InputError
from arena.league.entrants import entrant_from_argument
from arena.plugins.bot import Bot
from arena.plugins.clock import CLOCK
from arena.plugins.games import game_ids
from arena.plugins.limits import Limits
from arena.plugins.loading import Plugin
from arena.referee import mistakes

IMPORT_SETTINGS = ("path", "meta_path", "path_importer_cache", "argv", "dont_write_bytecode")
"""The attributes of `sys` that loading a bot changes."""


class Opponent:
    """Any Python bot that `arena.versus` takes, loaded once."""

    def __init__(self, bot: AnyBot, game: str) -> None:
        self._arguments = bot, game
        self.is_random = False
        """Whether this is the house bot `random`, which compiled code can play."""
        self._surroundings: AbstractContextManager[None] = nullcontext()
        if isinstance(bot, str | PathLike):
            entrant = entrant_from_argument(os.fspath(bot), log_warning)
            if not isinstance(entrant, PythonEntrant):
                raise InputError(f"{entrant.name} is not a Python bot, so it cannot be an opponent in training.")
            if type(entrant) is not InstalledEntrant:
                self._surroundings = _Surroundings(entrant)
            with self._surroundings:
                self.name, self._plugin = entrant.name, entrant.load(Limits())
            self.is_random = plays_at_random(entrant.identity())
        else:
            kind, settings = class_and_settings(bot)
            self.name, self._plugin = kind.__name__, Plugin(kind, settings, Limits())
        if game not in game_ids(self._plugin.games):
            raise InputError(f"{self.name} does not play {game}. Choose a bot that does, such as random.")

    def by_hand(self, seed: int) -> "SeatedOpponent":
        """Make the bot for one game. Older pickled environments hold Bot classes, which have this method too."""
        with self._surroundings:
            return SeatedOpponent(self._plugin.new_bot(seed), self.name, self._surroundings)

    def __reduce__(self) -> tuple[Any, ...]:
        return Opponent, self._arguments


class SeatedOpponent:
    """An opponent in one game. As in a league, its clock starts at each call."""

    def __init__(self, bot: Bot, name: str, surroundings: AbstractContextManager[None]) -> None:
        self._bot, self._name, self._surroundings = bot, name, surroundings

    def start(self, view: View) -> None:
        self._call(self._bot.start, view)

    def choose(self, view: View) -> Move:
        answer = self._call(self._bot.choose, view)
        try:
            return codec.legal_move(view, answer)
        except IllegalMove:
            problem = mistakes.explain_returned_value(view, answer)
            raise IllegalMove(f"the opponent {self._name} made an illegal move. {problem}") from None

    def finish(self, view: View) -> None:
        self._call(self._bot.finish, view)

    def __getstate__(self) -> dict[str, Any]:
        if isinstance(self._surroundings, _Surroundings):
            raise InputError(
                f"a game against {self._name} cannot be pickled or copied, since that bot is loaded from a file. "
                "Import its class, and give that as the opponent."
            )
        return vars(self)

    def _call(self, method: Any, view: View) -> Any:
        CLOCK.begin(self._bot.limits.move_seconds)
        with self._surroundings:
            return method(view)


class _Surroundings:
    """Gives a bot its own working folder, import paths and modules, for the length of a `with` block.

    Two versions of one bot usually have modules of the same names. Each must get its own, and so must the learner.
    """

    def __init__(self, entrant: PythonEntrant) -> None:
        self._folder, self._names = entrant.start_folder() or os.getcwd(), _module_names(entrant)
        self._modules: dict[str, ModuleType] = {}
        self._settings = {name: copy(getattr(sys, name)) for name in IMPORT_SETTINGS}
        self._settings["dont_write_bytecode"] = True
        self._module_counts = (0, 0)
        """The size of `sys.modules` at the last two swaps. The first is from the side that comes next."""
        imported = dict(sys.modules)
        with self:
            entrant.locate_modules({})
            entrant.set_up_imports()
        sys.modules.update(imported)  # Setting up a package removes some of arena's libraries.

    def __enter__(self) -> None:
        self._swap()

    def __exit__(self, *_: object) -> None:
        self._swap()

    def _swap(self) -> None:
        """Exchange what this object holds with what the process has now."""
        folder = os.getcwd()
        os.chdir(self._folder)
        self._folder = folder
        for name, value in self._settings.items():
            self._settings[name] = getattr(sys, name)
            setattr(sys, name, value)
        earlier_count, other_count = self._module_counts
        self._module_counts = other_count, len(sys.modules)
        if len(sys.modules) != earlier_count:  # Looking for new submodules is too slow to do for every move.
            self._names |= {name for name in sys.modules if name.partition(".")[0] in self._names}
        removed = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        sys.modules.update(self._modules)
        self._modules = removed


def _module_names(entrant: PythonEntrant) -> set[str]:
    """Return the names of the top-level modules that are part of the bot."""
    names = {Path(path).stem for path in (*entrant.private_paths(), *entrant.own_files, *entrant.permissions.read)}
    if isinstance(entrant, FolderEntrant):
        names |= {module.name for module in iter_modules([entrant.root, os.path.dirname(entrant.file)])}
        names |= {entrant.package.name} if entrant.package else set()
    return names - sys.stdlib_module_names - {"arena", "__main__"}
