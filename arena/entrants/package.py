"""A plugin that arena installs, into a folder of its own."""

import os
import site
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any, Self

from arena import spelling, typed
from arena.entrants import environments
from arena.entrants.entrant import Readers, Say
from arena.entrants.installed import Installed
from arena.plugins import discovery


@dataclass(frozen=True, kw_only=True)
class Package(Installed):
    KEY = "install"
    MISSING_MODULE = "List what it imports under `dependencies` in its pyproject.toml."

    install: str
    """The requirement."""
    site: str = ""
    """The folder that holds it and its dependencies."""

    @classmethod
    def readers(cls, folder: Path) -> Readers:
        return {"bot": typed.text, "install": lambda value: environments.locate(typed.text(value), folder)}

    def _find(self, say: Say) -> Self:
        try:
            folder = str(environments.site_for(self.install, say))
            listing = self._choose(discovery.listings(discovery.BOTS, folder))
        except environments.InstallError as error:
            name = self.name or self.bot
            raise environments.InstallError(f"{spelling.quote(name)}: {error}" if name else str(error)) from None
        own_files = discovery.code_paths(listing.target, folder)
        return replace(self._as_listed(listing)._with_files(own_files), site=folder)

    def _choose(self, among: list[discovery.Listing]) -> discovery.Listing:
        if not among:
            raise environments.InstallError(
                f"{self.install} holds no bot. It needs an entry point in {discovery.BOTS}."
            )
        if not self.bot and len(among) == 1:
            return among[0]
        names = ", ".join(listing.name for listing in among)
        return discovery.find(self.bot or self.name, among, way_out=f"{self.install} has: {names}.")

    def written(self, relative: Callable[[str], str]) -> dict[str, Any]:
        return {"bot": self.bot, "install": relative(self.install)}

    def needed_paths(self) -> list[str]:
        return [*self.own_files, self.site]

    def _own_module(self) -> dict[str, ModuleSpec | None]:
        return {}  # `open_paths` makes it importable.

    def open_paths(self) -> None:
        """Leaves it the standard library, arena and its own folder. This runs its .pth files."""
        standard = [path for path in sys.path if path.startswith(os.path.dirname(os.__file__))]
        sys.path[:] = [path for path in standard if not path.endswith(("site-packages", "dist-packages"))]
        for name in [name for name in sys.modules if name.partition(".")[0] in ("pluggy", "arena_bots")]:
            del sys.modules[name]
        site.addsitedir(self.site)
