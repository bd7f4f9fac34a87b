"""Calls one plugin's hooks. A league does this for a bot only in the bot's own process."""

import importlib
import marshal
import os
from collections.abc import Callable
from random import Random
from types import ModuleType
from typing import Any

import pluggy

import arena
from arena.games import DEFAULT_GAMES
from arena.plugins import hookspecs
from arena.plugins.bot import Bot
from arena.plugins.limits import Limits

# Path prefixes of the traceback frames that are outside the bot. Compiled modules have relative paths.
INTERNAL_PATHS = ("<frozen", "arena/", *(module.__path__[0] + os.sep for module in (arena, pluggy, importlib)))


def hooks_of(plugin: object) -> pluggy.HookRelay:
    """Return a plugin's hooks, or raise if one is misspelt. Each plugin has its own manager, to keep them apart."""
    manager = pluggy.PluginManager("arena")
    manager.add_hookspecs(hookspecs)
    manager.register(plugin)
    manager.check_pending()
    return manager.hook


class Plugin:
    """A loaded bot: a Bot subclass, or a module of hook implementations."""

    def __init__(self, source: object, settings: dict[str, Any], limits: Limits, class_name: str = "") -> None:
        is_bot = isinstance(source, type) and issubclass(source, Bot)
        hooks = hooks_of(source) if is_bot or isinstance(source, ModuleType) else None
        if hooks is None or not hooks.arena_new_bot.get_hookimpls():
            raise TypeError(
                f"{getattr(source, '__name__', source)!r} is no bot. Name a subclass of arena.Bot, "
                "or a module whose arena_new_bot is marked with @arena.hookimpl."
            )
        self._new_bot = hooks.arena_new_bot
        self._settings = marshal.dumps(settings)
        self.limits = limits
        self.class_name = class_name
        """For a .py file: the class that was chosen to play."""
        self.games = game_names(hooks.arena_games() if hooks.arena_games.get_hookimpls() else DEFAULT_GAMES)
        """The games that the bot plays, as its author spelled them."""
        self.before_game: Callable[[int], None] = lambda seed: None

    def new_bot(self, seed: int) -> Bot:
        self.before_game(seed)
        bot = self._new_bot(rng=Random(seed), settings=marshal.loads(self._settings), limits=self.limits)
        return bot if isinstance(bot, Bot) else _BotAdapter(bot)


class _BotAdapter(Bot):
    """Adapts an object that a hook returned, which may lack `start` and `finish`."""

    def __init__(self, bot: Any) -> None:
        if not callable(getattr(bot, "choose", None)):
            raise TypeError(f"arena_new_bot gave {bot!r}. Return an object with a method choose(self, view).")
        methods = {name: getattr(bot, name) for name in ("start", "choose", "finish") if hasattr(bot, name)}
        vars(self).update(methods)


def game_names(declared: object) -> list[str]:
    names = [declared] if isinstance(declared, str) else declared
    if not isinstance(names, list | tuple | set | frozenset) or not names:
        raise ValueError(f'`games` must list the games that the bot plays, such as ("{DEFAULT_GAMES[0]}",)')
    return sorted(map(str, names))
