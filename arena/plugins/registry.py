"""Looks up games and formats by name. Their code is not sandboxed, so each is imported only when it is named."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from arena import spelling
from arena.errors import InputError
from arena.plugins import bug_reports, discovery
from arena.plugins.loading import hooks_of

Item = TypeVar("Item")


class Registry(Generic[Item]):
    """The built-in and plugin items of one kind. Built-in items are listed here, so no plugin can replace them."""

    def __init__(
        self,
        what: str,
        group: str,
        built_in: Mapping[str, str],
        make: Callable[[Any, str], Item],
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        """`make` takes the class from the hook `arena_<what>` and its name, and raises if it is invalid."""
        self._what, self._group, self._built_in, self._make = what, group, built_in, make
        self._aliases = aliases or {}
        self._loaded: dict[str, Item] = {}

    def plugins(self) -> list[discovery.EntryPoint]:
        return [entry for entry in discovery.entry_points(self._group) if entry.name not in self._built_in]

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self._built_in, *(entry.name for entry in self.plugins())]))

    def name(self, typed: str) -> str:
        if typed in self._built_in:  # This avoids scanning every installed package.
            return typed
        names = self.names()
        hint = f"Choose from: {', '.join(names)}; or install its plugin beside arena."
        return spelling.require_match(typed, names, self._what, hint, self._aliases)

    def get(self, typed: str) -> Item:
        name = typed if typed in self._loaded else self.name(typed)
        if name not in self._loaded:
            target = self._built_in.get(name)
            self._loaded[name] = self._load(target, name) if target else self._load_plugin(name)
        return self._loaded[name]

    def get_if_installed(self, name: str) -> Item | None:
        """Return None if the plugin is missing. A stored league must still open after its plugins are removed."""
        try:
            return self.get(name)
        except InputError:
            return None

    def built_in_and_loaded(self) -> list[Item]:
        return [self.get(name) for name in dict.fromkeys([*self._built_in, *self._loaded])]

    def _load_plugin(self, name: str) -> Item:
        entry = discovery.find(name, self.plugins(), self._what)
        try:
            return self._load(entry.target, name)
        except (Exception, SystemExit) as error:
            place = bug_reports.plugin_location(error)
            raise InputError(
                f"the {self._what} {spelling.quote(name)} does not load: {type(error).__name__}: "
                f"{str(error).rstrip('.')}{place and f' at {place}'}. "
                f"Fix {entry.distribution}, and install it again."
            ) from None

    def _load(self, target: str, name: str) -> Item:
        found, hook = discovery.load(target), f"arena_{self._what}"
        if not isinstance(found, type) and (found := getattr(hooks_of(found), hook)()) is None:
            raise TypeError(f"{target} needs a function {hook}, marked with @arena.hookimpl, that returns a class")
        return self._make(found, name)
