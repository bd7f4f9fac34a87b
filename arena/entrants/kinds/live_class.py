"""An entrant that is a class in the calling Python process, as in a notebook. It is sent to its process pickled."""

import io
import os
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from arena import paths, validation
from arena.entrants import imports
from arena.entrants.entrant import InstallContext, PythonEntrant
from arena.entrants.files import fingerprints, python_source
from arena.errors import InputError
from arena.plugins import distributions
from arena.plugins.bot import Bot
from arena.plugins.limits import Limits
from arena.plugins.loading import Plugin
from arena.sandbox import restrictions


@dataclass(frozen=True, kw_only=True)
class LiveClass(PythonEntrant):
    KEY = "file"

    pickled: bytes = field(repr=False)
    folder: str

    @classmethod
    def of(cls, bot_class: type, settings: dict[str, Any], read: tuple[str, ...]) -> Self:
        """Create an entrant from a class. The bot may read the author's modules that the class refers to."""
        pickled, modules = _pickle_class(bot_class)
        permissions = restrictions.Permissions(read=tuple(dict.fromkeys([*read, *modules])))
        return cls(
            name=bot_class.__name__, settings=settings, permissions=permissions, pickled=pickled, folder=os.getcwd()
        )

    def _find(self, context: InstallContext) -> Self:
        return replace(self, fingerprint=fingerprints.hash_bytes(self.pickled))

    def to_toml(self, relative: Callable[[str], str]) -> dict[str, Any]:
        """Describe the entrant as the file that it would be saved in."""
        return {"file": relative(os.path.join(self.folder, f"{self.name}.py"))}

    def start_folder(self) -> str:
        return self.folder

    def locate_modules(self, others: Any) -> None:
        packages = [path for path in self.permissions.read if os.path.isfile(os.path.join(path, "__init__.py"))]
        specs = {os.path.basename(path): imports.spec_in(*os.path.split(path)) for path in packages}
        super().locate_modules({**specs, **others})

    def load(self, limits: Limits) -> Plugin:
        return Plugin(pickle.loads(self.pickled), self.settings, limits)


def class_and_settings(bot: object) -> tuple[type[Bot], dict[str, Any]]:
    """Read a bot that is given as a class, or as an instance with settings."""
    attributes = sorted(vars(bot).keys() - {"rng", "settings"}) if isinstance(bot, Bot) else []
    if attributes and "choose" not in attributes:
        raise InputError(
            f"each game makes a new {type(bot).__name__}, which would lack this one's {', '.join(attributes)}. "
            f"Give the class, or {type(bot).__name__}.by_hand(settings), and have it read self.settings."
        )
    kind, settings = (type(bot), dict(bot.settings)) if isinstance(bot, Bot) else (bot, {})
    if not (isinstance(kind, type) and issubclass(kind, Bot)):
        raise TypeError(f"{bot!r} is not a bot. Give a subclass of arena.Bot, a bot's name or a path.")
    with validation.at("settings"):
        return kind, validation.json_table(settings)


def _pickle_class(bot_class: type) -> tuple[bytes, list[str]]:
    """Return the pickled class, and the paths of the modules that it needs and that are not installed."""
    import cloudpickle

    names = {bot_class.__module__}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> Any:
            names.add(value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "") or "")
            return super().reducer_override(value)

    try:
        Pickler(file := io.BytesIO()).dump(bot_class)
    except (pickle.PicklingError, TypeError, RecursionError) as error:
        problem = f"{bot_class.__name__} cannot be sent to its own process: {error}"
        raise InputError(f"{problem}. Create that object in one of the bot's methods.") from None
    tops = {str(name).partition(".")[0] for name in names} - {"__main__"}
    return file.getvalue(), sorted({str(path) for top in tops for path in _own_paths(sys.modules.get(top))})


def _is_public(place: str) -> bool:
    is_in_plugin = any(paths.is_within(path, place) for path in distributions.files_of_bot_plugins())
    return restrictions.is_installed(place) and not is_in_plugin


def _own_paths(module: ModuleType | None) -> list[Path]:
    places = list(getattr(module, "__path__", None) or filter(None, [getattr(module, "__file__", None)]))
    private = [Path(place).absolute() for place in places if not _is_public(place)]
    siblings = [path for file in private if file.is_file() for path in python_source.find_sibling_modules(file)]
    return private + siblings
