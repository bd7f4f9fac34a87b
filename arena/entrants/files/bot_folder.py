"""TODO"""

from pathlib import Path

from arena.entrants.files import archives, python_source
from arena.errors import InstallError
from arena.plugins import discovery

DESCRIPTION = "bot.toml"

BUILD_FILES = ("pyproject.toml", "setup.py", "setup.cfg")


def is_a_plugin(folder: Path) -> bool:
    build_files = [folder / name for name in BUILD_FILES if holds(folder, folder / name)]
    return any(discovery.BOTS.encode() in _start_of(path) for path in build_files)


def innermost(folder: Path) -> Path:
    """An archive, or what comes of unpacking it, often holds just one folder."""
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


USUAL_FILES = ("bot.py", "main.py")

MOST_FILES_READ = 200


def bot_file(folder: Path) -> Path | None:
    """Without running any of them. A link that leads out of the folder is not the bot's."""
    files = [path for path in sorted(folder.glob("[!.]*.py")) if holds(folder, path) and path.is_file()]
    files = [path for path in files if not path.name.startswith("test_")]
    usual = [folder / name for name in USUAL_FILES if folder / name in files]
    with_a_bot = python_source.files_with_a_bot(
        [*usual, *(path for path in files if path not in usual)][:MOST_FILES_READ]
    )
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
        raise InstallError(f"several of its files have a Bot: {names}. Name the one that plays bot.py.")
    return None


def holds(folder: Path, path: Path) -> bool:
    return path.exists() and path.resolve().is_relative_to(folder.resolve())
