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
from arena.entrants.files.walker import INSTALLED, FileFilter
from arena.errors import InputError, Say, find_machine_error
from arena.plugins.limits import Limits
from arena.plugins.loading import Plugin
from arena.safe_text import normalize_name
from arena.sandbox.restrictions import Permissions

KeyReaders = Mapping[str, Callable[[Any], Any]]


class InstallContext(NamedTuple):
    """The settings for fetching, building and installing entrants."""

    say: Say
    secrets: tuple[str, ...] = ()
    """Paths that no build may read."""
    is_sandboxed: bool = True
    use_latest_commit: bool = False
    """Whether to fetch a git branch's latest commit. A league does not, since its code must stay the same."""
    entrant_paths: tuple[str, ...] = ()
    """Paths that contain entrants. They are hidden from a build even if they are inside a system folder."""
    build_seconds: float = 1800
    """How long a package's own code may run while it is built and installed."""


@dataclass(frozen=True, kw_only=True)
class Entrant:
    """A bot entered in a league. It is pickled to reach a worker, and then the bot's own process."""

    KEY: ClassVar[str]
    """The key of a tournament file that makes an entrant one of this kind."""

    name: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    permissions: Permissions = Permissions()  # noqa: RUF009 - it is frozen

    # `find` fills these in.
    version: str = ""
    fingerprint: str = ""
    own_files: tuple[str, ...] = ()
    """The files that the bot runs from, which must not change during a run."""
    file_filter: FileFilter = INSTALLED
    """Selects the files that count, inside the folders among `own_files`."""
    is_preloaded: bool = False
    """True for a small house bot. Every bot process has imported it already, and it prints nothing."""
    origin: Entrant | None = None
    """The submission in which the bot was found."""

    @classmethod
    def key_readers(cls, folder: Path) -> KeyReaders:
        """Return a function for each TOML key, which converts its value to the field of the same name."""
        raise NotImplementedError

    @classmethod
    def from_fields(cls, start: Path, **fields: Any) -> Entrant:
        return cls(**fields)

    def check_exists(self) -> None:
        """Raise if the bot is plainly missing. This only looks: it never fetches, builds or runs anything."""

    def find(self, context: InstallContext) -> Entrant:
        """Locate or install the bot on this machine, and return it with its version and fingerprint."""
        try:
            return self._find(context)
        except OSError as error:
            unreadable = InputError(f"{error.filename}: {error.strerror}. Check the path and its permissions.")
            raise find_machine_error(error) or unreadable from None

    def _find(self, context: InstallContext) -> Entrant:
        raise NotImplementedError

    def _with_files(self, own_files: Iterable[str], file_filter: FileFilter = INSTALLED) -> Self:
        files = tuple(own_files)
        fingerprint = fingerprints.hash_paths(map(Path, files), file_filter)
        return replace(self, own_files=files, file_filter=file_filter, fingerprint=fingerprint)

    @property
    def plugin_distribution(self) -> str:
        """The name of the bot's distribution if the user has installed it beside arena, and otherwise empty."""
        return ""

    def renamed(self, name: str) -> Self:
        return replace(self, name=normalize_name(name))

    def default_name(self) -> str:
        raise NotImplementedError

    def to_toml(self, relative: Callable[[str], str]) -> dict[str, Any]:
        """Return the keys that describe this entrant in a tournament file."""
        raise NotImplementedError

    def identity(self) -> dict[str, Any]:
        """Return what must stay the same for results to be comparable. It has no paths, so a league can move."""
        return {"code": self.fingerprint, "class": "", "command": [], "settings": self.settings}

    def plays_as(self, fingerprint: str, players: int) -> bool:
        """Return whether the code with that stored fingerprint plays as this bot does, at a table of that size."""
        return fingerprint == self.fingerprint

    def needed_paths(self) -> list[str]:
        return list(self.own_files)

    def private_paths(self) -> list[str]:
        """Return the paths that no other entrant may read. The first is the bot's entry point."""
        return list(self.own_files)

    def claimed_paths(self) -> list[str]:
        """Return the paths that are readable only because the bot's own files name them."""
        return []

    def all_permissions(self) -> Permissions:
        """Return the organiser's permissions plus those that the entry implies. A stored league stays hidden."""
        return self.permissions

    def start_folder(self) -> str:
        """Return the folder in which a shell would run the bot, or "" if it has none."""
        return ""

    def relative_paths(self) -> list[str]:
        """Return the paths that the bot can reach by relative paths from its `start_folder`."""
        return list(self.permissions.read)

    def variables(self, limits: Limits, scratch: str) -> dict[str, str]:
        """Return the environment variables that this kind of bot needs."""
        return {}


@dataclass(frozen=True, kw_only=True)
class PythonEntrant(Entrant):
    """An entrant that is imported. `locate_modules` runs before entering the sandbox, and `load` after."""

    def locate_modules(self, others: Mapping[str, ModuleSpec | None]) -> None:
        """Find the bot's modules now, because the sandbox may forbid listing their folders.

        This must not run any of the entrant's code, or put it on `sys.path`.
        """
        imports.add_finder({**self._modules(), **others})
        imports.index_folders(self.start_folder(), self.relative_paths())

    def _modules(self) -> dict[str, ModuleSpec | None]:
        return imports.permitted_files(self.start_folder(), self.permissions.read)

    def set_up_imports(self) -> None:
        """Set up the bot's import paths, once for each process. This may run the bot's code."""
        imports.extend_sys_path(self.start_folder(), filter(os.path.isdir, self.permissions.read))

    def load(self, limits: Limits) -> Plugin:
        raise NotImplementedError
