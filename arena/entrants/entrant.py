"""The Entrant interface: a name, a version, and something that can be started."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar, Self

from arena.entrants import fingerprints
from arena.errors import InputError
from arena.plugins.limits import Limits
from arena.plugins.loading import Plugin
from arena.sandbox.confinement import Grants

Say = Callable[[str], None]
Readers = Mapping[str, Callable[[Any], Any]]


@dataclass(frozen=True, kw_only=True)
class Entrant:
    """It is pickled to reach a worker, on this machine or another, and then the bot's own process."""

    KEY: ClassVar[str]
    """The key of a tournament file that makes an entrant one of this kind."""

    name: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    grants: Grants = Grants()  # noqa: RUF009 - it is frozen

    # `find` fills these in.
    version: str = ""
    fingerprint: str = ""
    """A hash of the bot's code."""
    own_files: tuple[str, ...] = ()
    """The files that it runs from, which must not change during a run."""

    @classmethod
    def readers(cls, folder: Path) -> Readers:
        """For each key of this kind, what turns a typed value into the field of that name."""
        raise NotImplementedError

    @classmethod
    def from_fields(cls, folder: Path, **fields: Any) -> Self:
        """`folder` is where its relative paths start."""
        return cls(**fields)

    def find(self, say: Say) -> Self:
        """As this machine has it, with its version and its fingerprint."""
        try:
            return self._find(say)
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}. Check the path and its permissions.") from None

    def _find(self, say: Say) -> Self:
        raise NotImplementedError

    def _with_files(self, own_files: Iterable[str]) -> Self:
        files = tuple(own_files)
        return replace(self, own_files=files, fingerprint=fingerprints.of_paths(map(Path, files)))

    def usual_name(self) -> str:
        """For one that was given none."""
        raise NotImplementedError

    def written(self, relative: Callable[[str], str]) -> dict[str, Any]:
        """The keys of this kind, as a tournament file has them."""
        raise NotImplementedError

    def identity(self) -> dict[str, Any]:
        """What must stay the same for its results to be comparable. With no paths, so that a league can move."""
        return {"code": self.fingerprint, "class": "", "command": [], "settings": self.settings}

    def needed_paths(self) -> list[str]:
        """What its process must be able to read."""
        return list(self.own_files)


@dataclass(frozen=True, kw_only=True)
class PythonEntrant(Entrant):
    """One that its process imports. `locate_modules` runs before the guards are up, and `load` after."""

    MISSING_MODULE: ClassVar[str] = (
        "--read helper.py lets it import that file. A package must be installed beside arena."
    )

    def locate_modules(self, others: Mapping[str, ModuleSpec | None]) -> None:
        """Finds the bot's modules now, since confinement may forbid listing the folders that they lie in.

        This must run nothing of the entrant's, and put none of it on `sys.path`.
        """
        specs = {**self._modules(), **others}
        sys.meta_path.insert(0, SimpleNamespace(find_spec=lambda name, *_: specs.get(name)))

    def _modules(self) -> dict[str, ModuleSpec | None]:
        helpers = {os.path.basename(path)[:-3]: path for path in self.grants.read if path.endswith(".py")}
        return {name: spec_from_file_location(name, path) for name, path in helpers.items()}

    def open_paths(self) -> None:
        """Arranges where its imports come from, once for each process. This may run its code."""

    def load(self, limits: Limits) -> Plugin:
        raise NotImplementedError
