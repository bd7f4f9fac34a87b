"""The registry of built-in and plugin formats."""

from typing import Any

from arena.formats.format import Format
from arena.plugins import discovery
from arena.plugins.registry import Registry

DEFAULT = "round-robin"
BUILT_IN = {
    "round-robin": "arena.formats.round_robin:RoundRobin",
    "swiss": "arena.formats.swiss:Swiss",
    "knockout": "arena.formats.knockout:Knockout",
    "gauntlet": "arena.formats.round_robin:Gauntlet",
    "ladder": "arena.formats.ladder:Ladder",
    "season": "arena.formats.ladder:Season",
}
LARGE_LEAGUE_HINT = 'format = "ladder" with hours = 8'
SEASON_HINT = 'format = "season"'


def _validate_format(format_class: Any, name: str) -> Format:
    if not (isinstance(format_class, type) and issubclass(format_class, Format)):
        raise TypeError(f"{format_class!r} is not a subclass of arena.Format")
    if getattr(format_class, "name", None) != name:
        raise ValueError(f"the format's `name` must match its entry point, which is {name!r}")
    if format_class.next_stage is Format.next_stage:
        raise TypeError(f"{format_class.__name__} has no method next_stage(self, plan, results)")
    if isinstance(format_class.keys, str):
        raise TypeError(f'`keys` must be a tuple, such as ("{format_class.keys}",)')
    if format_class.keys and format_class.read_keys is Format.read_keys:
        raise TypeError(f"{format_class.__name__} has `keys`, and so needs a method read_keys(self, given, plan)")
    return format_class()


FORMATS = Registry("format", discovery.FORMATS, BUILT_IN, _validate_format)
