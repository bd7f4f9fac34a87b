"""A plugin that arena installs, into a folder of its own."""

import os
import site
import sys
from dataclasses import dataclass, replace
from importlib.machinery import ModuleSpec
from typing import TYPE_CHECKING, Self

from arena.entrants import imports
from arena.entrants.entrant import InstallContext
from arena.entrants.kinds.installed import Installed
from arena.errors import InstallError
from arena.plugins import discovery, distributions

if TYPE_CHECKING:
    from arena.entrants.install.environments import Source


@dataclass(frozen=True, kw_only=True)
class Package(Installed):
    KEY = "install"

    source: "Source | None"
    """None once it is installed."""
    site: str = ""
    """The folder that holds it and its dependencies."""
    arenas_libraries: tuple[str, ...] = ()
    """The modules that arena's own API needs. They come from beside arena, unless the package has its own."""

    def _find(self, intake: InstallContext) -> Self:
        from arena.entrants.install import environments  # A bot's own process needs none of that.

        assert self.source is not None
        folder = str(environments.site_for(self.source, intake, self.grants.read))
        listing = self._choose(discovery.listings(discovery.BOTS, folder))
        own_files = discovery.code_paths(listing.target, folder)
        return replace(
            self._as_listed(listing)._with_files(own_files),
            site=folder,
            source=None,
            arenas_libraries=distributions.libraries_of_arena(),
        )

    def _choose(self, among: list[discovery.Listing]) -> discovery.Listing:
        if not among:
            raise InstallError(f"it holds no bot. It needs an entry point in {discovery.BOTS}.")
        if not self.bot and len(among) == 1:
            return among[0]
        names = ", ".join(listing.name for listing in among)
        return discovery.find(self.bot or self.name, among, way_out=f"The package has: {names}.")

    @property
    def installed_as(self) -> str:
        return ""

    def needed_paths(self) -> list[str]:
        return [*self.own_files, self.site]

    def _own_module(self) -> dict[str, ModuleSpec | None]:
        return {}  # `open_paths` makes it importable.

    def open_paths(self) -> None:
        """Leave it the standard library, arena and its libraries, and its own folder. This runs its .pth files."""
        imports.fall_back_on(self.arenas_libraries, list(sys.path))
        standard = [path for path in sys.path if path.startswith(os.path.dirname(os.__file__))]
        sys.path[:] = [path for path in standard if not path.endswith(("site-packages", "dist-packages"))]
        brings_its_own = {name.partition(".")[0] for name in os.listdir(self.site)} & {"arena_bots"}
        for name in [name for name in sys.modules if name.partition(".")[0] in ("pluggy", *brings_its_own)]:
            del sys.modules[name]
        site.addsitedir(self.site)
        super().open_paths()
