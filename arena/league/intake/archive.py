"""The versions that a league keeps in its own folder, and plays from there."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from arena import paths
from arena.entrants.entrant import Entrant
from arena.entrants.files import cache
from arena.entrants.kinds.loose_file import LooseFile
from arena.entrants.kinds.submission import Submission
from arena.league.intake.collecting import CollectedFiles
from arena.sandbox.confinement import Grants
from arena.store.versions import Version

FOLDER = "archive"
INCOMING = ".incoming-"


class Archive:
    """A folder for each version. It counts only once the store has the version, and is complete by then."""

    def __init__(self, league: Path) -> None:
        self.folder = league.absolute() / FOLDER

    def sweep(self, versions: Collection[Version]) -> None:
        """Removes what a run that was killed has left. Until the store has a version, no other folder is ours."""
        kept = {self.folder_of(version.key) for version in versions}
        strays = set(self.folder.glob("*@[0-9]*")) - kept if kept else set()
        for path in {*strays, *self.folder.glob(f"{INCOMING}*")}:
            shutil.rmtree(path, ignore_errors=True)

    def folder_of(self, key: str) -> Path:
        return self.folder / paths.as_a_file_name(key)

    @contextmanager
    def workroom(self) -> Iterator[Path]:
        self.folder.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder, prefix=INCOMING, ignore_cleanup_errors=True) as work:
            yield Path(work)

    def put(self, key: str, gathered: CollectedFiles) -> str:
        """Gives the version's path, from the archive."""
        self.remove(key)
        return str((gathered.folder.rename(self.folder_of(key)) / gathered.file).relative_to(self.folder))

    def put_again(self, key: str, earlier: Version) -> str:
        """Store a copy of an earlier version's files, and return the new version's path."""
        with self.workroom() as work:
            copy = shutil.copytree(self.folder_of(earlier.key), work / "copy", symlinks=True)
            return self.put(key, CollectedFiles(copy, "/".join(Path(earlier.path).parts[1:])))

    def remove(self, key: str) -> None:
        shutil.rmtree(self.folder_of(key), ignore_errors=True)

    def flush(self, key: str) -> None:
        """To the disk, so that a power cut cannot leave a version with no files."""
        inside = [path for path in self.folder_of(key).rglob("*") if not path.is_symlink()]
        for path in filter(Path.exists, [*inside, self.folder_of(key), self.folder]):
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def copy_of(self, version: Version) -> "Archive":
        """One in the cache, with only that version."""

        def copy(work: Path) -> Path:
            shutil.copytree(
                self.folder_of(version.key), Archive(work / "copy").folder_of(version.key), symlinks=True
            )
            return work / "copy"

        return Archive(cache.folder(f"version {version.path} {version.content}", copy))

    def entrant(self, version: Version, grants: Grants) -> Entrant:
        """Not yet found."""
        path, settings = self.folder / version.path, version.choices["settings"]
        if path.parent != self.folder and path.suffix != ".whl":
            return LooseFile(name=version.bot, settings=settings, grants=grants, file=str(path))
        bot = version.choices["bot"]
        return Submission(
            name=version.bot, settings=settings, grants=grants, install=str(path), bot=bot, travels=True
        )
