"""A bot that is one .py file."""

import linecache
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from arena import paths, validation
from arena.entrants.entrant import InstallContext, PythonEntrant, Readers
from arena.entrants.files import fingerprints, python_source
from arena.errors import InputError
from arena.plugins.bot import Bot
from arena.plugins.limits import Limits
from arena.plugins.loading import Plugin

SPARE_NAME = "arena_loose_bot"
"""The module name for a file that has the same name as a library."""
HOOKS = "A module of hooks needs a function arena_new_bot instead"


@dataclass(frozen=True, kw_only=True)
class LooseFile(PythonEntrant):
    KEY = "file"

    file: str
    source: bytes = field(default=b"", repr=False)
    """A copy, which is what runs. So an edit cannot reach a running league, and a cluster needs no file."""
    beside: tuple[str, ...] = ()
    """Those of its grants that it has only in its author's own commands."""

    @classmethod
    def readers(cls, folder: Path) -> Readers:
        return {"file": lambda value: paths.locate(folder, validation.text(value))}

    def _find(self, intake: InstallContext) -> Self:
        source = self.source or _read_source(Path(self.file))
        return replace(self, source=source, fingerprint=fingerprints.of_bytes(source))

    def with_modules_beside(self) -> Self:
        beside = tuple(map(str, python_source.modules_beside(Path(self.file))))
        read = tuple(dict.fromkeys([*self.grants.read, *beside]))
        return replace(self, beside=beside, grants=replace(self.grants, read=read))

    def usual_name(self) -> str:
        return Path(self.file).stem

    def written(self, relative: Callable[[str], str]) -> dict[str, Any]:
        return {"file": relative(self.file)}

    def needed_paths(self) -> list[str]:
        return [*self.own_files, *filter(os.path.isfile, [self.file])]

    def private_paths(self) -> list[str]:
        return [*self.own_files, self.file]

    def start_folder(self) -> str:
        return os.path.dirname(self.file)

    def load(self, limits: Limits) -> Plugin:
        module = self._run()
        if "arena_new_bot" in vars(module):
            return Plugin(module, self.settings, limits)
        bot = self._the_bot(module)
        return Plugin(bot, self.settings, limits, bot.__name__)

    def _run(self) -> ModuleType:
        name, text = self._module_name(), python_source.text_of(self.source)
        spec = spec_from_loader(name, SourceFileLoader(name, self.file))
        assert spec is not None
        module = sys.modules[name] = module_from_spec(spec)
        sys.argv = [self.file]
        linecache.cache[self.file] = (len(text), None, text.splitlines(keepends=True), self.file)
        exec(compile(text, self.file, "exec", dont_inherit=True), vars(module))
        return module

    def _module_name(self) -> str:
        name = Path(self.file).stem
        if "." in name or name in sys.modules or name in sys.stdlib_module_names:
            return SPARE_NAME
        other = find_spec(name)
        return name if other is None or other.origin in (None, self.file) else SPARE_NAME

    def _the_bot(self, module: ModuleType) -> type:
        """The one class that no other extends. A name that starts with an underscore marks a helper."""
        bots = [value for value in vars(module).values() if _is_a_bot(value)]
        own = {bot for bot in bots if bot.__module__ == module.__name__} or set(filter(self._is_from_beside, bots))
        public = {bot for bot in own if not bot.__name__.startswith("_")} or own
        final = public - {base for bot in public for base in bot.__mro__[1:]}
        if len(final) != 1:
            found = ", ".join(sorted(bot.__name__ for bot in final))
            problem = f"{found}. Start each helper's name with an underscore" if final else f"none. {HOOKS}"
            raise TypeError(
                f"{os.path.basename(self.file)} must define one subclass of arena.Bot, and has: {problem}"
            )
        chosen: type = final.pop()
        return chosen

    def _is_from_beside(self, bot: type) -> bool:
        top = bot.__module__.partition(".")[0]
        home = getattr(sys.modules.get(bot.__module__), "__file__", None) or ""
        return top != "arena" and home.startswith(os.path.join(self.start_folder(), top))


def _read_source(path: Path) -> bytes:
    if not path.is_file():
        raise paths.missing("no file", str(path))
    if path.stat().st_size > python_source.LARGEST_FILE:
        raise InputError(f"{path} is over {python_source.LARGEST_FILE // 10**6} MB. Make the bot a plugin.")
    return path.read_bytes()


def _is_a_bot(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Bot)


@dataclass(frozen=True, kw_only=True)
class Folder(LooseFile):
    def _find(self, intake: InstallContext) -> Self:
        return super()._find(intake)._with_files([self.start_folder()], fingerprints.SUBMITTED)

    def paths_at_hand(self) -> list[str]:
        return [self.start_folder(), *self.grants.read]
