"""Imports one bot through pluggy. A league does this only in the bot's own process."""

import importlib
import linecache
import marshal
import os
import site
import sys
from importlib.util import decode_source, find_spec, spec_from_file_location
from random import Random
from types import ModuleType, SimpleNamespace
from typing import Any

import pluggy

import arena
from arena.entrants.program import Program
from arena.games import game_id
from arena.plugins import hookspecs
from arena.plugins.bot import Bot
from arena.plugins.limits import Limits

LOOSE_MODULE = "arena_loose_bot"

# Where the frames that are no part of a bot come from. Compiled modules give relative paths.
MACHINERY = ("<frozen", "arena/", *(module.__path__[0] + os.sep for module in (arena, pluggy, importlib)))


class Plugin:
    def __init__(self, bot_class: object, settings: dict[str, Any], limits: Limits) -> None:
        if not (isinstance(bot_class, type) and issubclass(bot_class, Bot)):
            raise TypeError(f"{bot_class!r} is no bot. Name a subclass of arena.Bot.")
        manager = pluggy.PluginManager("arena")
        manager.add_hookspecs(hookspecs)
        manager.register(bot_class)
        self._hook = manager.hook
        self._settings = marshal.dumps(settings)
        self._limits = limits
        self.lineage = [kind.__name__ for kind in bot_class.__mro__ if _is_loose_bot(kind)]
        """For a loose file: the class that plays, then those of the file that it extends."""
        self.games = claimed_games(self._hook.arena_games())

    def new_bot(self, seed: int) -> Bot:
        settings = marshal.loads(self._settings)
        bot: Bot = self._hook.arena_new_bot(rng=Random(seed), settings=settings, limits=self._limits)
        return bot


def _is_loose_bot(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Bot) and value.__module__ == LOOSE_MODULE


def claimed_games(claim: object) -> list[str]:
    names = [claim] if isinstance(claim, str) else claim
    if not isinstance(names, list | tuple | set | frozenset) or not names:
        raise ValueError('`games` must list the games that the bot plays, such as ("four-armies",)')
    return sorted({game_id(str(name)) for name in names})


def locate_modules(program: Program) -> None:
    """Finds the bot's modules now, since confinement may forbid listing the folders that they lie in.

    This comes before the guards, so it must run nothing of the entrant's, and put none of it on `sys.path`.
    """
    files = {os.path.basename(path).removesuffix(".py"): path for path in program.read if path.endswith(".py")}
    specs = {name: spec_from_file_location(name, path) for name, path in files.items()}
    top = program.target.partition(":")[0].partition(".")[0]
    if top and not program.site and top not in sys.modules:
        specs[top] = find_spec(top)
    sys.meta_path.insert(0, SimpleNamespace(find_spec=lambda name, *_: specs.get(name)))


def open_site(program: Program) -> None:
    """Leaves an `install` entrant the standard library, arena and its own folder. This runs its .pth files."""
    if not program.site:
        return
    standard = [path for path in sys.path if path.startswith(os.path.dirname(os.__file__))]
    sys.path[:] = [path for path in standard if not path.endswith(("site-packages", "dist-packages"))]
    for name in [name for name in sys.modules if name.partition(".")[0] == "pluggy"]:
        del sys.modules[name]
    site.addsitedir(program.site)


def load(program: Program, limits: Limits) -> Plugin:
    return Plugin(_class_in_file(program) if program.file else _class_at(program), program.settings, limits)


def _class_at(program: Program) -> object:
    module, _, attributes = program.target.partition(":")
    found: object = importlib.import_module(module)
    for attribute in filter(None, attributes.split(".")):
        found = getattr(found, attribute)
    return found


def _class_in_file(program: Program) -> type:
    module = sys.modules[LOOSE_MODULE] = ModuleType(LOOSE_MODULE)
    module.__file__ = program.file
    utf16 = program.source.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = program.source.decode("utf-16") if utf16 else decode_source(program.source)
    # Tracebacks name the file without its folder, so that they are equal on every machine.
    shown = program.file.rpartition("/")[2]
    linecache.cache[shown] = (len(text), None, text.splitlines(keepends=True), shown)
    exec(compile(text, shown, "exec", dont_inherit=True), vars(module))

    return _the_bot(module, shown)


def _the_bot(module: ModuleType, shown: str) -> type:
    """The one class that no other extends. A name that starts with an underscore marks a helper."""
    own = {value for value in vars(module).values() if _is_loose_bot(value)}
    public = {bot for bot in own if not bot.__name__.startswith("_")} or own
    final = public - {base for bot in public for base in bot.__mro__[1:]}
    if len(final) != 1:
        found = ", ".join(sorted(bot.__name__ for bot in final))
        problem = f"{found}. Start each helper's name with an underscore" if final else "none"
        raise TypeError(f"{shown} must define one subclass of arena.Bot, and has: {problem}")
    chosen: type = final.pop()
    return chosen
