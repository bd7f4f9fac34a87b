"""Loads the bots that a learner trains against. They run in the learner's process, with no sandbox."""

import os
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext
from os import PathLike
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from arena.api import AnyBot, class_and_settings, log_warning
from arena.engine import codec
from arena.engine.moves import IllegalMove, Move
from arena.engine.view import View
from arena.entrants.entrant import PythonEntrant
from arena.entrants.kinds.installed import InstalledEntrant, plays_at_random
from arena.entrants.kinds.loose_file import FolderEntrant
from arena.errors import InputError
from arena.league.entrants import entrant_from_argument
from arena.plugins.bot import Bot
from arena.plugins.clock import CLOCK
from arena.plugins.games import game_ids
from arena.plugins.limits import Limits
from arena.plugins.loading import Plugin
from arena.referee import mistakes


class Opponent:
    """Any Python bot that `arena.versus` takes, loaded once."""

    def __init__(self, bot: AnyBot, game: str) -> None:
        self._arguments = bot, game
        self.is_random = False
        """Whether this is the house bot `random`, which compiled code can play."""
        if isinstance(bot, str | PathLike):
            entrant = entrant_from_argument(os.fspath(bot), log_warning)
            if not isinstance(entrant, PythonEntrant):
                raise InputError(f"{entrant.name} is not a Python bot, so it cannot be an opponent in training.")
            self.name, self._folder, self._plugin = entrant.name, entrant.start_folder(), _load(entrant)
            self.is_random = plays_at_random(entrant.identity())
        else:
            kind, settings = class_and_settings(bot)
            self.name, self._folder, self._plugin = kind.__name__, "", Plugin(kind, settings, Limits())
        if game not in game_ids(self._plugin.games):
            raise InputError(f"{self.name} does not play {game}. Choose a bot that does, such as random.")

    def by_hand(self, seed: int) -> "SeatedOpponent":
        """Make the bot for one game. It has the name of `Bot.by_hand`, since pickled environments hold classes."""
        with _inside(self._folder):
            return SeatedOpponent(self._plugin.new_bot(seed), self.name, self._folder)

    def __reduce__(self) -> tuple[Any, ...]:
        return Opponent, self._arguments


class SeatedOpponent:
    """An opponent in one game. As in a league, it runs in its own folder, and its clock starts at each call."""

    def __init__(self, bot: Bot, name: str, folder: str) -> None:
        self._bot, self._name, self._folder = bot, name, folder

    def start(self, view: View) -> None:
        self._call(self._bot.start, view)

    def choose(self, view: View) -> Move:
        answer = self._call(self._bot.choose, view)
        try:
            return codec.legal_move(view, answer)
        except IllegalMove:
            problem = mistakes.explain_returned_value(view, answer)
            raise RuntimeError(f"the opponent {self._name} made an illegal move. {problem}") from None

    def finish(self, view: View) -> None:
        self._call(self._bot.finish, view)

    def _call(self, method: Any, view: View) -> Any:
        CLOCK.begin(self._bot.limits.move_seconds)
        with _inside(self._folder):
            return method(view)


def _inside(folder: str) -> Any:
    return chdir(folder) if folder else nullcontext()


def _load(entrant: PythonEntrant) -> Plugin:
    if type(entrant) is InstalledEntrant:
        return entrant.load(Limits())
    with _own_imports(_module_names(entrant)), _inside(entrant.start_folder()):
        entrant.locate_modules({})
        entrant.set_up_imports()
        return entrant.load(Limits())


def _module_names(entrant: PythonEntrant) -> set[str]:
    """Return the names of the top-level modules that are part of the bot."""
    names = {Path(path).stem for path in (*entrant.private_paths(), *entrant.own_files, *entrant.permissions.read)}
    if isinstance(entrant, FolderEntrant):
        names |= {module.name for module in iter_modules([entrant.root, os.path.dirname(entrant.file)])}
        names |= {entrant.package.name} if entrant.package else set()
    return names - sys.stdlib_module_names - {"arena", "__main__"}


@contextmanager
def _own_imports(names: set[str]) -> Iterator[None]:
    """Let a bot import its own modules of those names, and then undo its changes to the import system.

    Two versions of one bot usually have modules of the same names. Each must get its own, and so must the learner.
    """

    def forget_modules() -> None:
        for name in [name for name in sys.modules if name.partition(".")[0] in names]:
            del sys.modules[name]

    modules, path, finders, arguments = dict(sys.modules), list(sys.path), list(sys.meta_path), sys.argv
    folder_finders, writes_no_bytecode = dict(sys.path_importer_cache), sys.dont_write_bytecode
    forget_modules()
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        forget_modules()
        sys.modules.update(modules)
        sys.path[:] = dict.fromkeys([*path, *sys.path])  # The bot may import more of its modules in a game.
        sys.meta_path[:] = [*finders, *(finder for finder in sys.meta_path if finder not in finders)]
        sys.path_importer_cache.clear()
        sys.path_importer_cache.update(folder_finders)
        sys.argv, sys.dont_write_bytecode = arguments, writes_no_bytecode
