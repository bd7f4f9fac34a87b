"""Renders a built-in game's rules.md, which is a Jinja template over the game's options."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any


def render(package: str, options: Mapping[str, Any]) -> str:
    from jinja2 import StrictUndefined, Template  # Imported late, since every bot's process loads the games.

    source = files(package).joinpath("rules.md").read_text(encoding="utf-8")
    return str(Template(source, undefined=StrictUndefined, trim_blocks=True).render(options))
