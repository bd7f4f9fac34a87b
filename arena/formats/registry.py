"""The formats that are installed."""

from typing import Any

from arena.formats.format import Format
from arena.plugins import discovery
from arena.plugins.registry import Registry

DEFAULT = "round-robin"
BUILT_IN = {
    "round-robin": "arena.formats.round_robin",
    "swiss": "arena.formats.swiss",
    "knockout": "arena.formats.knockout",
    "gauntlet": "arena.formats.gauntlet",
    "ladder": "arena.formats.ladder",
    "season": "arena.formats.season",
}
FOR_A_LARGE_FIELD = 'format = "ladder" with hours = 8'
FOR_NEW_VERSIONS = 'format = "season"'


def _checked(kind: Any, name: str) -> Format:
    if not (isinstance(kind, type) and issubclass(kind, Format)):
        raise TypeError(f"{kind!r} is no subclass of arena.Format")
    if getattr(kind, "name", None) != name:
        raise ValueError(f"its `name` must be that of its entry point, which is {name!r}")
    if kind.next_stage is Format.next_stage:
        raise TypeError(f"{kind.__name__} has no method next_stage(self, plan, results)")
    if isinstance(kind.keys, str):
        raise TypeError(f'its `keys` must be a tuple, such as ("{kind.keys}",)')
    if kind.keys and kind.read_keys is Format.read_keys:
        raise TypeError(f"{kind.__name__} has `keys`, and so needs a method read_keys(self, given, plan)")
    return kind()


FORMATS = Registry("format", discovery.FORMATS, BUILT_IN, _checked)
