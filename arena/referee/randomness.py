"""Seeds the random number generators in a bot's process anew for each game.

A process is forked from one that has imported the bot, so every seating would otherwise start from the same state.
The seeds come from the bot's own seed for the game, so a seeded league still repeats.
"""

import gc
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from itertools import chain
from types import ModuleType
from typing import Any, NamedTuple

from arena.entrants.entrant import PythonEntrant
from arena.plugins.limits import Limits
from arena.plugins.loading import Plugin

# The size of a bot's seed. Higher bits keep each generator's numbers different from those of `self.rng`.
SEED_BITS = 48


def _seed_numpy(generator: Any, seed: int) -> None:
    generator.__setstate__(type(generator)(seed).__getstate__())


class _Library(NamedTuple):
    seed_global: Callable[[Any, int], object]
    """Seeds the library's global generator. Its first argument is the module."""
    class_name: str
    """The class of the generators that a bot can create."""
    identify: Callable[[Any], int]
    """Return a number that depends on such a generator's state."""
    seed: Callable[[Any, int], object]


LIBRARIES = {
    "random": _Library(
        seed_global=lambda module, seed: module.seed(1 << SEED_BITS | seed),
        class_name="Random",
        identify=lambda generator: random.Random.getrandbits(generator, 64),
        seed=random.Random.seed,
    ),
    "numpy.random": _Library(
        seed_global=lambda module, seed: module.seed([*divmod(seed, 2**32), 1]),
        class_name="BitGenerator",
        identify=lambda generator: int(generator.random_raw()),
        seed=_seed_numpy,
    ),
    "torch": _Library(
        seed_global=lambda module, seed: module.default_generator.manual_seed(seed),
        class_name="Generator",
        identify=lambda generator: int(generator.initial_seed()),
        seed=lambda generator, seed: generator.manual_seed(hash((seed, 0))),
    ),
}


class _Generators:
    """Seeds this process's generators. It is also an import hook, because a bot may import a library in a game."""

    def __init__(self) -> None:
        self._seed = 0
        self._bot_generators: dict[int, tuple[_Library, Any, int]] = {}
        """The generators that the bot's import has created, by id, each with its library and identifying number."""
        self._is_searching = False

    def seed(self, seed: int) -> None:
        self._seed = seed
        for library, generator, number in self._bot_generators.values():
            library.seed(generator, (number + 2) << SEED_BITS | seed)
        for name in LIBRARIES:
            if name in sys.modules:
                self._seed_global(sys.modules[name], name)

    def _seed_global(self, module: ModuleType, name: str) -> None:
        with suppress(AttributeError):  # A bot's own module may have that name.
            LIBRARIES[name].seed_global(module, self._seed)

    def find_bot_generators(self) -> None:
        for name, library in LIBRARIES.items():
            kind = getattr(sys.modules.get(name), library.class_name, None)
            for generator in _instances(kind) if isinstance(kind, type) else ():
                if id(generator) not in self._bot_generators:
                    self._bot_generators[id(generator)] = (library, generator, library.identify(generator))

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in LIBRARIES or self._is_searching:
            return None
        self._is_searching = True
        try:
            spec = find_spec(name)
        finally:
            self._is_searching = False
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_seed(module: ModuleType) -> None:
                execute(module)
                if module.__name__ == name:
                    self._seed_global(module, name)

            vars(spec.loader)["exec_module"] = execute_and_seed
        return spec


def _instances(kind: type) -> Iterator[Any]:
    """Find all instances of a class. `gc` does not track torch's generators, only their referrers."""
    tracked = gc.get_objects()
    others = gc.get_referents(*tracked) if kind.__module__.startswith("torch") else []
    return (found for found in chain(tracked, others) if issubclass(type(found), kind))


_GENERATORS = _Generators()


def load_seeded(entrant: PythonEntrant, limits: Limits) -> Plugin:
    """Import a bot, and arrange for the generators to be seeded before each of its games."""
    if entrant.is_preloaded:  # Preloaded house bots use only `self.rng`.
        return entrant.load(limits)
    if _GENERATORS not in sys.meta_path:
        sys.meta_path.insert(0, _GENERATORS)
    _GENERATORS.seed(0)
    plugin = entrant.load(limits)
    _GENERATORS.find_bot_generators()
    plugin.before_game = _GENERATORS.seed
    return plugin
