"""A class from the Python that calls arena, as in a notebook. It travels to the bot's process as a pickle."""

import io
import os
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from arena.entrants import imports
from arena.entrants.entrant import InstallContext, PythonEntrant
from arena.entrants.files import fingerprints, python_source
from arena.errors import InputError
from arena.plugins import distributions
from arena.plugins.limits import Limits
from arena.plugins.loading import Plugin
from arena.sandbox import confinement


@dataclass(frozen=True, kw_only=True)
class LiveClass(PythonEntrant):
    KEY = "file"

    pickled: bytes = field(repr=False)
    folder: str

    @classmethod
    def of(cls, kind: type, settings: dict[str, Any], read: tuple[str, ...]) -> Self:
        """It is granted the modules of its author's own that it refers to."""
        pickled, modules = _pickled(kind)
        grants = confinement.Grants(read=tuple(dict.fromkeys([*read, *modules])))
        return cls(name=kind.__name__, settings=settings, grants=grants, pickled=pickled, folder=os.getcwd())

    def _find(self, intake: InstallContext) -> Self:
        return replace(self, fingerprint=fingerprints.of_bytes(self.pickled))

    def written(self, relative: Callable[[str], str]) -> dict[str, Any]:
        """The file that it would be saved in."""
        return {"file": relative(os.path.join(self.folder, f"{self.name}.py"))}

    def start_folder(self) -> str:
        return self.folder

    def locate_modules(self, others: Any) -> None:
        packages = [path for path in self.grants.read if os.path.isfile(os.path.join(path, "__init__.py"))]
        super().locate_modules(
            {**{os.path.basename(path): imports.package_at(path) for path in packages}, **others}
        )

    def load(self, limits: Limits) -> Plugin:
        return Plugin(pickle.loads(self.pickled), self.settings, limits)


def _pickled(kind: type) -> tuple[bytes, list[str]]:
    """With the paths of the modules that it needs, and that are not installed."""
    import cloudpickle

    names = {kind.__module__}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> Any:
            names.add(value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "") or "")
            return super().reducer_override(value)

    try:
        Pickler(file := io.BytesIO()).dump(kind)
    except (pickle.PicklingError, TypeError, RecursionError) as error:
        raise InputError(
            f"{kind.__name__} cannot be sent to a process of its own: {error}. Make that in one of its methods."
        ) from None
    tops = {str(name).partition(".")[0] for name in names} - {"__main__"}
    return file.getvalue(), sorted({str(path) for top in tops for path in _own_paths(sys.modules.get(top))})


def _is_public(place: str) -> bool:
    """Whether every bot can read it."""
    is_a_plugins = any(confinement.is_within(path, place) for path in distributions.files_of_bot_plugins())
    return confinement.is_installed(place) and not is_a_plugins


def _own_paths(module: ModuleType | None) -> list[Path]:
    places = list(getattr(module, "__path__", None) or filter(None, [getattr(module, "__file__", None)]))
    own = [Path(place).absolute() for place in places if not _is_public(place)]
    return [*own, *(path for file in own if file.is_file() for path in python_source.modules_beside(file))]
