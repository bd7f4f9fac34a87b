"""Lets a Python bot import from its own folder and from what it is granted, and from nothing beside those."""

import os
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from types import SimpleNamespace

from arena.sandbox.confinement import is_within

_INDEXES: dict[str, dict[str, ModuleSpec]] = {}
_WHOLE: set[str] = set()


def offer(specs: Mapping[str, ModuleSpec | None]) -> None:
    """Ahead of all other modules."""
    sys.meta_path.insert(0, _finder(specs))


def fall_back_on(names: Collection[str], folders: list[str]) -> None:
    """Look for those top-level modules in the folders, if no other finder has them."""

    def find_spec(name: str, *_: object) -> ModuleSpec | None:
        return PathFinder.find_spec(name, folders) if name in names else None

    sys.meta_path.append(SimpleNamespace(find_spec=find_spec))


def _finder(specs: Mapping[str, ModuleSpec | None]) -> SimpleNamespace:
    return SimpleNamespace(find_spec=lambda name, *_: specs.get(name))


def granted_files(own_folder: str, granted: Iterable[str]) -> dict[str, ModuleSpec | None]:
    """Of two with one name, the bot gets that of its own folder."""
    files = sorted(
        (path for path in granted if path.endswith(".py")), key=lambda path: os.path.dirname(path) == own_folder
    )
    names = {os.path.basename(path).removesuffix(".py"): path for path in files}
    return {name: spec_from_file_location(name, path) for name, path in names.items()}


def package_at(path: str) -> ModuleSpec | None:
    return _spec_in(*os.path.split(path))


def index_folders(own_folder: str, readable: Sequence[str]) -> None:
    """A rival's file in the bot's folder is left out, or it could stand in the way of a library."""
    for folder in filter(os.path.isdir, {own_folder, *readable}):
        inside = [os.path.basename(path) for path in readable if os.path.dirname(path) == folder]
        if any(is_within(folder, path) for path in readable):
            _WHOLE.add(folder)
        entries = os.listdir(folder) if folder in _WHOLE else inside
        names = {entry.partition(".")[0] for entry in entries} - {""}
        _INDEXES[folder] = {name: spec for name in names if (spec := _spec_in(folder, name))}


def _spec_in(folder: str, name: str) -> ModuleSpec | None:
    spec = PathFinder.find_spec(name, [folder])
    if spec and spec.origin is None:  # A folder with no __init__.py, whose own list of paths follows sys.path.
        spec.submodule_search_locations = [os.path.join(folder, name)]
    return spec


def open_folders(own_folder: str, granted: Iterable[str]) -> None:
    """Its own comes first, as in a shell. The others come after the installed packages."""
    others = [folder for folder in granted if folder != own_folder]
    for folder in filter(None, [own_folder, *others]):
        if folder in _WHOLE and _can_list(folder):
            sys.path_importer_cache.pop(folder, None)
        else:
            sys.path_importer_cache[folder] = _finder(_INDEXES.get(folder, {}))
    sys.path[:] = filter(None, [own_folder, *sys.path, *others])


def _can_list(folder: str) -> bool:
    """Not if it holds the results or the tournament file."""
    try:
        os.scandir(folder).close()
    except PermissionError:
        return False
    return True
