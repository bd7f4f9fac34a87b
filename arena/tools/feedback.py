"""Each entrant's own results folder: its games, the standings, and its code as it played."""

import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import tomli_w

from arena import paths
from arena.config import entries
from arena.errors import InputError
from arena.league.intake.archive import Archive
from arena.reports import news, night_table, serializers
from arena.reports.career import careers
from arena.reports.leaderboard import leaderboard
from arena.store import excerpts, folders, versions
from arena.store.nights import Excerpt
from arena.store.reader import Store, reading
from arena.tools.debug import SeedFinder

SUMMARY = "summary.txt"
MARK = "replaced-by-the-next-feedback"


class Feedback:
    def __init__(self, store: Store, out: Path, games: int) -> None:
        store.insist_that_it_is_whole("feedback")
        self._store, self._out, self._seeds = store, out, SeedFinder(store)
        receipts = news.receipts(store)
        self.bots = [receipt.bot for receipt in receipts]
        if any(_is_in(out, Path(receipt.source)) for receipt in receipts):
            raise InputError(f"{out} is the folder of submissions. Give another --out DIR.")

        board = leaderboard(store)
        self._careers = careers(store, self.bots, board)
        self._board = serializers.dump_board(board.for_others())
        self._boards = {night.number: night_table.stored_form(store, night) for night in store.nights()[:-1]}
        self._boards[board.night] = store.board(board.night) or self._board
        owners = {name: versions.split(name)[0] if board.night else name for name in store.names()}
        self._blocks = excerpts.latest_blocks(store, owners, games)

    def write(self, bot: str, summarise: Callable[[Store], str]) -> None:
        """Replaces its summary and its copy of the league, and leaves anything else in its folder."""
        home = self._out / paths.as_a_file_name(bot)
        target = home / self._store.name
        if target.is_symlink() or (target.exists() and not (target / MARK).exists()):
            raise InputError(
                f"{target} is not feedback, so it is left as it is. Move it, or give another --out DIR."
            )
        self._out.mkdir(mode=0o700, parents=True, exist_ok=True)
        paths.make_private_folder(home)
        with tempfile.TemporaryDirectory(dir=home, prefix=".incoming-") as work:
            (new := Path(work, "new", target.name)).mkdir(parents=True)
            self._fill(new, bot)
            with reading(new) as own:  # So the summary can tell no more than the folder holds.
                Path(work, SUMMARY).write_text(summarise(own), encoding="utf-8", errors="replace")
            with suppress(FileNotFoundError):
                target.rename(Path(work, "old"))
            new.rename(target)
            Path(work, SUMMARY).replace(home / SUMMARY)

    def _fill(self, folder: Path, bot: str) -> None:
        (folder / MARK).touch()
        blocks = self._blocks.get(bot, [])
        career = self._careers[bot].dump() if bot in self._careers else None
        excerpt = Excerpt(bot, self._board, career, {})
        excerpts.write(self._store, folder, excerpt, blocks, self._boards, self._seeds.of)
        names = self._store.names()
        seated = {names[number] for block in blocks for number in block.entrants}
        source, copy = Archive(self._store.folder), Archive(folder)
        for version in self._store.versions():
            if version.bot == bot and version.stored_as in seated and source.folder_of(version.key).is_dir():
                shutil.copytree(source.folder_of(version.key), copy.folder_of(version.key), symlinks=True)
        folders.write_whole(folder / folders.RESOLVED, tomli_w.dumps({"bots": self._if_installed(bot)}))

    def _if_installed(self, bot: str) -> list[dict[str, object]]:
        """Its entry, where that has no path of the organiser's."""
        with suppress(InputError):
            (entry,) = entries.as_entered(self._store.folder, [bot])
            if entry.keys() <= {"name", "bot", "settings"}:
                return [entry]
        return []


def _is_in(folder: Path, source: Path) -> bool:
    return source.parent.name == folder.resolve().name and (folder / source.name).exists()
