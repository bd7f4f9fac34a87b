"""A Python bot with a folder of its own, all of which it imports and reads."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from arena.entrants import fingerprints, outline
from arena.entrants.entrant import InstallError, Intake
from arena.entrants.loose_file import LooseFile

USUAL_FILES = ("bot.py", "main.py")
MOST_FILES_READ = 200


@dataclass(frozen=True, kw_only=True)
class Folder(LooseFile):
    def _find(self, intake: Intake) -> Self:
        return super()._find(intake)._with_files([self.start_folder()], fingerprints.SUBMITTED)

    def paths_at_hand(self) -> list[str]:
        return [self.start_folder(), *self.grants.read]


def bot_file(folder: Path) -> Path | None:
    """Without running any of them. A link that leads out of the folder is not the bot's."""
    files = [path for path in sorted(folder.glob("[!.]*.py")) if holds(folder, path) and path.is_file()]
    files = [path for path in files if not path.name.startswith("test_")]
    usual = [folder / name for name in USUAL_FILES if folder / name in files]
    with_a_bot = outline.files_with_a_bot(
        [*usual, *(path for path in files if path not in usual)][:MOST_FILES_READ]
    )
    if chosen := [path for path in usual if path in with_a_bot]:
        return chosen[0]
    imported = {name for path in with_a_bot for name in outline.imported_names(path)}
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
