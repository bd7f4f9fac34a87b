"""A rules page is a Jinja template, which states the rules as some options have them."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any


def render(package: str, options: Mapping[str, Any]) -> str:
    from jinja2 import StrictUndefined, Template  # Every bot's process imports the games, and none needs this.

    source = files(package).joinpath("rules.md").read_text(encoding="utf-8")
    return str(Template(source, undefined=StrictUndefined, trim_blocks=True).render(options))
