"""The Entrant interface: a name, a version, and something that can be started."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from arena.entrants import imports
from arena.entrants.files import fingerprints
from arena.errors import InputError, Say, machine_error_behind
from arena.plugins.limits import Limits
from arena.plugins.loading import Plugin
from arena.sandbox.confinement import Grants

Readers = Mapping[str, Callable[[Any], Any]]


class InstallContext(NamedTuple):
    """How entrants are taken in, which may mean building them."""

    say: Say
    secrets: tuple[str, ...] = ()
    """Paths that no build may read."""
    confined: bool = True
    wants_the_latest: bool = False
    """Of a git branch. An author does, and a league must keep the code that it began with."""
    private: tuple[str, ...] = ()
    """Paths that hold entrants. A build cannot read them merely because they lie under a system folder."""
    build_seconds: float = 1800
    """How long a package's own code may run while it is built and installed."""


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
    scope: fingerprints.FileFilter = fingerprints.INSTALLED
    """What counts, of the folders among those."""
    is_preloaded: bool = False
    """True for a small house bot. Every bot process has imported it already, and it prints nothing."""
    origin: Entrant | None = None
    """The submission that it was found in."""

    @classmethod
    def readers(cls, folder: Path) -> Readers:
        """For each key of this kind, what turns a typed value into the field of that name."""
        raise NotImplementedError

    @classmethod
    def from_fields(cls, start: Path, **fields: Any) -> Entrant:
        """`start` is where its relative paths start."""
        return cls(**fields)

    def find(self, intake: InstallContext) -> Entrant:
        """As this machine has it, with its version and its fingerprint."""
        try:
            return self._find(intake)
        except OSError as error:
            unreadable = InputError(f"{error.filename}: {error.strerror}. Check the path and its permissions.")
            raise machine_error_behind(error) or unreadable from None

    def _find(self, intake: InstallContext) -> Entrant:
        raise NotImplementedError

    def _with_files(
        self, own_files: Iterable[str], scope: fingerprints.FileFilter = fingerprints.INSTALLED
    ) -> Self:
        files = tuple(own_files)
        fingerprint = fingerprints.of_paths(map(Path, files), scope)
        return replace(self, own_files=files, scope=scope, fingerprint=fingerprint)

    @property
    def installed_as(self) -> str:
        """The name of its distribution, if it is a plugin that the user has installed beside arena."""
        return ""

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

    def private_paths(self) -> list[str]:
        """Return the paths that no other entrant may read. The first is the one that it starts from."""
        return list(self.own_files)

    def claimed_paths(self) -> list[str]:
        """Return the paths that it gets because its own files name them. The organiser has not seen those."""
        return []

    def all_grants(self) -> Grants:
        """The organiser's, with those that the entry implies. Neither opens a stored league."""
        return self.grants

    def start_folder(self) -> str:
        """Where a shell would run it; empty if nowhere in particular."""
        return ""

    def paths_at_hand(self) -> list[str]:
        """What it finds by relative paths, as from its `start_folder`."""
        return list(self.grants.read)

    def variables(self, limits: Limits, scratch: str) -> dict[str, str]:
        """Those that its runtime needs, beyond the usual."""
        return {}


@dataclass(frozen=True, kw_only=True)
class PythonEntrant(Entrant):
    """One that its process imports. `locate_modules` runs before the guards are up, and `load` after."""

    def locate_modules(self, others: Mapping[str, ModuleSpec | None]) -> None:
        """Finds the bot's modules now, since confinement may forbid listing the folders that they lie in.

        This must run nothing of the entrant's, and put none of it on `sys.path`.
        """
        imports.offer({**self._modules(), **others})
        imports.index_folders(self.start_folder(), self.paths_at_hand())

    def _modules(self) -> dict[str, ModuleSpec | None]:
        return imports.granted_files(self.start_folder(), self.grants.read)

    def open_paths(self) -> None:
        """Arranges where its imports come from, once for each process. This may run its code."""
        imports.open_folders(self.start_folder(), filter(os.path.isdir, self.grants.read))

    def load(self, limits: Limits) -> Plugin:
        raise NotImplementedError
