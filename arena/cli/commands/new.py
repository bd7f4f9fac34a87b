"""`arena new`: creates a bot plugin from the templates."""

import json
import keyword
import re
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Annotated

import typer

from arena import advice, spelling
from arena.cli import params
from arena.cli.terminal import out
from arena.config.loading import load_rules
from arena.errors import InputError
from arena.games import DEFAULT_GAMES
from arena.plugins import discovery
from arena.reports import league_rules

TEMPLATE_TARGETS = {
    "pyproject.toml": "pyproject.toml",
    "init.py": "$module/__init__.py",
    "bot.py": "$module/bot.py",
    "test.py": "test_$module.py",
}


def command(
    typed: Annotated[str, typer.Argument(metavar="NAME", help="Letters, digits and dashes.")],
    rules_file: params.Rules = None,
) -> None:
    rules = load_rules(rules_file) if rules_file else None
    name = re.sub(r"[\s_]+", "-", typed.strip().lower()).removeprefix("cardbot-")
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name) or len(name) > 60:
        raise InputError(f"{spelling.quote(typed)} cannot name a package. Use up to 60 of a-z, 0-9 and dashes.")
    folder = Path(f"cardbot-{name}")
    if folder.exists():
        raise InputError(f"{folder} exists already. Choose another name, or move it.")
    if name == "arena" or name in (listing.name for listing in discovery.entry_points(discovery.BOTS)):
        raise InputError(f"the name {spelling.quote(name)} is taken. Choose another.")
    title = name.title().replace("-", "")
    is_valid_class_name = title.isidentifier() and not keyword.iskeyword(title) and title != "Bot"
    values = {
        "name": name,
        "module": f"cardbot_{name.replace('-', '_')}",
        "title": title if is_valid_class_name else f"My{title}",
        "games": json.dumps(rules.games if rules else DEFAULT_GAMES)[1:-1]
        + ("," if rules and len(rules.games) == 1 else ""),
        "rules": f'    rules = Path(__file__).with_name("{league_rules.FILE_NAME}")\n' if rules else "",
    }
    (folder / values["module"]).mkdir(parents=True)
    for template, target in TEMPLATE_TARGETS.items():
        text = files("arena.cli").joinpath(f"templates/{template}.template").read_text(encoding="utf-8")
        path = folder / Template(target).substitute(values)
        path.write_text(Template(text).substitute(values), encoding="utf-8")
    flags = ""
    if rules:
        (folder / league_rules.FILE_NAME).write_text(league_rules.rules_toml(rules), encoding="utf-8")
        flags = f" --rules {folder}/{league_rules.FILE_NAME}"
    out.print(
        f"Wrote {folder}. The bot is in {values['module']}/bot.py.\n"
        "Its helper modules and data files go beside it. Next:\n\n"
        f"  arena check ./{folder}{flags}\n  arena versus ./{folder} random{flags}\n"
        f"  {advice.python_command('-m', 'pytest', str(folder))}",
        soft_wrap=True,
    )
