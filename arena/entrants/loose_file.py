"""A bot that is one .py file."""

import linecache
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from arena import typed
from arena.entrants import fingerprints, paths
from arena.entrants.entrant import PythonEntrant, Readers, Say
from arena.errors import InputError
from arena.plugins.bot import Bot
from arena.plugins.limits import Limits
from arena.plugins.loading import Plugin

LARGEST_FILE = 10_000_000
MODULE = "arena_loose_bot"
HOOKS = "A module of hooks needs a function arena_new_bot instead"


@dataclass(frozen=True, kw_only=True)
class LooseFile(PythonEntrant):
    KEY = "file"

    file: str
    source: bytes = field(default=b"", repr=False)
    """A copy, which is what runs. So an edit cannot reach a running league, and a cluster needs no file."""

    @classmethod
    def readers(cls, folder: Path) -> Readers:
        return {"file": lambda value: paths.locate(folder, typed.text(value))}

    def _find(self, say: Say) -> Self:
        source = self.source or _read_source(Path(self.file))
        return replace(self, source=source, fingerprint=fingerprints.of_bytes(source))

    def usual_name(self) -> str:
        return Path(self.file).stem

    def written(self, relative: Callable[[str], str]) -> dict[str, Any]:
        return {"file": relative(self.file)}

    def load(self, limits: Limits) -> Plugin:
        module = sys.modules[MODULE] = ModuleType(MODULE)
        module.__file__ = self.file
        utf16 = self.source.startswith((b"\xff\xfe", b"\xfe\xff"))
        text = self.source.decode("utf-16") if utf16 else decode_source(self.source)
        # Tracebacks name the file without its folder, so that they are equal on every machine.
        shown = self.file.rpartition("/")[2]
        linecache.cache[shown] = (len(text), None, text.splitlines(keepends=True), shown)
        exec(compile(text, shown, "exec", dont_inherit=True), vars(module))

        if "arena_new_bot" in vars(module):
            return Plugin(module, self.settings, limits)
        bot = _the_bot(module, shown)
        return Plugin(bot, self.settings, limits, [kind.__name__ for kind in bot.__mro__ if _is_own_bot(kind)])


def _read_source(path: Path) -> bytes:
    if not path.is_file():
        raise paths.missing("no file", str(path))
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path} is over {LARGEST_FILE // 10**6} MB. Make the bot a plugin.")
    return path.read_bytes()


def _is_own_bot(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Bot) and value.__module__ == MODULE


def _the_bot(module: ModuleType, shown: str) -> type:
    """The one class that no other extends. A name that starts with an underscore marks a helper."""
    own = {value for value in vars(module).values() if _is_own_bot(value)}
    public = {bot for bot in own if not bot.__name__.startswith("_")} or own
    final = public - {base for bot in public for base in bot.__mro__[1:]}
    if len(final) != 1:
        found = ", ".join(sorted(bot.__name__ for bot in final))
        problem = f"{found}. Start each helper's name with an underscore" if final else f"none. {HOOKS}"
        raise TypeError(f"{shown} must define one subclass of arena.Bot, and has: {problem}")
    chosen: type = final.pop()
    return chosen
