"""Finds the bot in a submitted folder, without running any of its code."""

from pathlib import Path

from arena.entrants.files import archives, python_source
from arena.errors import InstallError
from arena.plugins import discovery

BOT_TOML = "bot.toml"
BUILD_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
DEFAULT_BOT_FILES = ("bot.py", "main.py")
MAX_FILES_READ = 200


def is_plugin_project(folder: Path) -> bool:
    build_files = [folder / name for name in BUILD_FILES if contains_path(folder, folder / name)]
    return any(discovery.BOTS.encode() in _start_of(path) for path in build_files)


def unwrap_single_folder(folder: Path) -> Path:
    """Descend while a folder contains only one subfolder, as an unpacked archive often does."""
    while True:
        entries = [path for path in folder.glob("[!.]*") if path.name != archives.MACOS_EXTRAS]
        if len(entries) != 1 or not entries[0].is_dir() or entries[0].is_symlink():
            return folder
        folder = entries[0]


def _start_of(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(1 << 20)


def find_bot_file(folder: Path) -> Path | None:
    """Return the Python file that defines the bot, or None. Links that lead out of the folder are ignored."""
    files = [path for path in sorted(folder.glob("[!.]*.py")) if contains_path(folder, path) and path.is_file()]
    files = [path for path in files if not path.name.startswith("test_")]
    usual = [folder / name for name in DEFAULT_BOT_FILES if folder / name in files]
    candidates = [*usual, *(path for path in files if path not in usual)]
    with_a_bot = python_source.files_with_a_bot(candidates[:MAX_FILES_READ])
    if chosen := [path for path in usual if path in with_a_bot]:
        return chosen[0]
    imported = {name for path in with_a_bot for name in python_source.imported_names(path)}
    final = [path for path in with_a_bot if path.stem not in imported]
    if len(final) == 1:
        return final[0]
    if usual or len(files) == 1:
        return (usual or files)[0]
    if final:
        names = ", ".join(path.name for path in final)
        raise InstallError(f"Several files define a Bot: {names}. Rename the one that should play to bot.py.")
    return None


def contains_path(folder: Path, path: Path) -> bool:
    return path.exists() and path.resolve().is_relative_to(folder.resolve())
