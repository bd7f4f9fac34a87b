"""Reads how a bot's folder is laid out, without running any of its code. `bot_search` finds the bot in it."""

import ast
import os
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from arena.entrants.files import contents, python_source
from arena.plugins import discovery

BOT_TOML = "bot.toml"
BUILD_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
DEFAULT_BOT_FILES = ("bot.py", "main.py")
RUNNERS = {".jar": ("java", "-jar"), ".java": ("java",), ".js": ("node",), ".mjs": ("node",)}
MAX_FILES_READ = 200
FALLBACK_PACKAGE_NAME = "arena_bot_package"


class Package(NamedTuple):
    """The package that a bot's file is a module of."""

    name: str
    folder: str


def contains_path(folder: Path, path: Path) -> bool:
    return os.path.exists(path) and path.resolve().is_relative_to(folder.resolve())


def is_plugin_project(folder: Path) -> bool:
    build_files = [folder / name for name in BUILD_FILES if contains_path(folder, folder / name)]
    return any(discovery.BOTS.encode() in contents.start_of(path) for path in build_files)


def bot_of_old_version(folder: Path) -> Path:
    """Return what plays in a version that results format 1 or 2 archived. It is a file, or the folder itself.

    Those formats did not record the choice. This is the rule that made it, so it must not change.
    """
    if contains_path(folder, folder / BOT_TOML):
        return folder / BOT_TOML
    if is_plugin_project(folder):
        return folder
    files = [path for path in sorted(folder.glob("[!.]*.py")) if contains_path(folder, path) and path.is_file()]
    files = [path for path in files if not path.name.startswith("test_")]
    usual = [folder / name for name in DEFAULT_BOT_FILES if folder / name in files]
    parsed = [*usual, *(path for path in files if path not in usual)][:MAX_FILES_READ]
    with_a_bot = python_source.files_with_a_bot([path for path in parsed if not python_source.is_broken(path)])
    imported = {name for path in with_a_bot for name in python_source.imported_names(path)}
    final = [path for path in with_a_bot if path.stem not in imported]
    choices = [path for path in usual if path in with_a_bot] or (final if len(final) == 1 else usual or files)
    return choices[0] if choices and choices[0].name != "setup.py" else folder


def package_of(file: Path, root: Path) -> Package | None:
    """Return the file's package if the file is written as a module of one, and not as a script."""
    imports = [node for node in python_source.outline(file) if isinstance(node, ast.Import | ast.ImportFrom)]
    level = max((getattr(node, "level", 0) for node in imports), default=0)
    top = file.parent
    while top != root and (len(file.relative_to(top).parts) < level or (top.parent / "__init__.py").is_file()):
        top = top.parent
    # The folder's own name is lost if its files were zipped without it, but its imports may still have that name.
    modules = list(islice((path for path in contents.files_in(top) if path.suffix == ".py"), MAX_FILES_READ))
    members = {path.relative_to(top).parts[0].removesuffix(".py") for path in modules}
    own_names = [
        name
        for path in modules
        for name, member, *_ in (f"{dotted}.".split(".") for dotted in python_source.dotted_imports(path))
        if member in members and name not in (*members - {member}, *python_source.RESERVED_MODULES)
        if name == top.name or (top == root and (top / "__init__.py").is_file() and not discovery.code_paths(name))
    ]
    if not (level or own_names or file.stem in ("__init__", "__main__")):
        return None
    return Package(own_names[0] if own_names else FALLBACK_PACKAGE_NAME, str(top))


def working_folder_of(file: Path, root: Path) -> Path:
    """Return the file's own folder, unless the code names files as they are seen from a folder above it."""
    folders = [folder for folder in file.parents if folder.is_relative_to(root)]
    code = contents.code_text(root) if len(folders) > 1 else b""
    named = {text.removeprefix("./").partition("/")[0] for text in contents.quoted_texts(code)}
    return next((folder for folder in folders if not named.isdisjoint(os.listdir(folder))), file.parent)
