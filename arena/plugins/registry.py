"""Games and formats by name. They are trusted code, so each is imported only when something names it."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from arena import spelling
from arena.errors import InputError
from arena.plugins import blame, discovery
from arena.plugins.loading import hooks_of

Kind = TypeVar("Kind")


class Registry(Generic[Kind]):
    """Arena's own go through the same hook as a plugin's. They are listed here, so that none can replace them."""

    def __init__(
        self,
        what: str,
        group: str,
        built_in: Mapping[str, str],
        make: Callable[[Any, str], Kind],
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        """`make` takes what the hook `arena_WHAT` gave and its name, and raises if it will not do."""
        self._what, self._group, self._built_in, self._make = what, group, built_in, make
        self._aliases = aliases or {}
        self._loaded: dict[str, Kind] = {}

    def plugins(self) -> list[discovery.Listing]:
        return [listing for listing in discovery.listings(self._group) if listing.name not in self._built_in]

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self._built_in, *(listing.name for listing in self.plugins())]))

    def name(self, spelt: str) -> str:
        if spelt in self._built_in:  # Without a look at every installed package.
            return spelt
        names = self.names()
        way_out = f"Choose from: {', '.join(names)}; or install its plugin beside arena."
        return spelling.choose(spelt, names, self._what, way_out, self._aliases)

    def get(self, spelt: str) -> Kind:
        name = spelt if spelt in self._loaded else self.name(spelt)
        if name not in self._loaded:
            self._loaded[name] = (
                self._load(self._built_in[name], name) if name in self._built_in else self._plugin(name)
            )
        return self._loaded[name]

    def if_installed(self, name: str) -> Kind | None:
        """For reading a stored league, which outlives its plugins."""
        try:
            return self.get(name)
        except InputError:
            return None

    def at_hand(self) -> list[Kind]:
        """Arena's own, and those that have been named."""
        return [self.get(name) for name in dict.fromkeys([*self._built_in, *self._loaded])]

    def _plugin(self, name: str) -> Kind:
        listing = discovery.find(name, self.plugins(), self._what)
        try:
            return self._load(listing.target, name)
        except (Exception, SystemExit) as error:
            place = blame.place_in_a_plugin(error)
            raise InputError(
                f"the {self._what} {spelling.quote(name)} does not load: {type(error).__name__}: "
                f"{str(error).rstrip('.')}{place and f' at {place}'}. "
                f"Mend {listing.distribution}, and install it again."
            ) from None

    def _load(self, target: str, name: str) -> Kind:
        found, hook = discovery.load(target), f"arena_{self._what}"
        if not isinstance(found, type) and (found := getattr(hooks_of(found), hook)()) is None:
            raise TypeError(f"{target} needs a function {hook}, marked with @arena.hookimpl, that returns a class")
        return self._make(found, name)
