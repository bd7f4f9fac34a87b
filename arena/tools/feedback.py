"""Writes a results folder for each entrant, with its games, the standings, and its code as it played."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from arena import paths
from arena.config.model import LeagueRules
from arena.errors import InputError
from arena.league.intake.archive import Archive
from arena.league.stored import StoredLeague, read_league
from arena.reports import league_rules
from arena.reports.history import LeagueHistory
from arena.reports.listings import submission_statuses
from arena.store import feedback
from arena.store.state import FeedbackData

SUMMARY_FILE = "summary.txt"
MARKER_FILE = "replaced-by-the-next-feedback"
ROWS_OF_EARLIER_NIGHTS = 30
"""Otherwise the tables of a large, long season would take more room than the games."""


class FeedbackWriter:
    def __init__(self, league: StoredLeague, out: Path, games: int, work: Path) -> None:
        """Each entrant gets about `games` of its latest games. `work` is a temporary folder."""
        league.require_all_games("feedback")
        self._league, self._out = league, out
        statuses = submission_statuses(league.store)
        self.bots = [status.bot for status in statuses]
        sources = (Path(status.source) for status in statuses)
        if any(source.parent.name == out.resolve().name and (out / source.name).exists() for source in sources):
            raise InputError(f"{out} is the folder of submissions. Give another --out DIR.")
        self._rules = league_rules.rules_toml(LeagueRules.of_league(league.store.settings))
        self._histories = LeagueHistory(league).of_bots(self.bots, league.night())
        self._boards = {night.number: league.leaderboard_of(night).public_copy() for night in league.store.nights()}
        latest = self._boards.pop(league.night().number, None) or league.leaderboard().public_copy()
        self._stores = feedback.FeedbackStores(league.store, work, latest.to_stored())
        self._blocks = feedback.latest_blocks(league.store, games)

    def write(self, bot: str, summarise: Callable[[StoredLeague, str], str]) -> None:
        """Replace the bot's summary, the rules and its copy of the league. Anything else in its folder stays."""
        home = self._out / paths.to_file_name(bot)
        target = home / self._league.name
        if target.is_symlink() or (target.exists() and not (target / MARKER_FILE).exists()):
            raise InputError(
                f"{target} is not feedback, so it was not replaced. Move it, or give another --out DIR."
            )
        self._out.mkdir(mode=0o700, parents=True, exist_ok=True)
        paths.make_private_folder(home)
        with tempfile.TemporaryDirectory(dir=home, prefix=".incoming-") as work:
            (new := Path(work, "new", target.name)).mkdir(parents=True)
            self._write_league(new, bot)
            with read_league(new) as copy:  # The summary can then reveal no more than the folder holds.
                Path(work, SUMMARY_FILE).write_text(summarise(copy, bot), encoding="utf-8", errors="replace")
            Path(work, league_rules.FILE_NAME).write_text(self._rules, encoding="utf-8")
            paths.replace(Path(work, league_rules.FILE_NAME), home / league_rules.FILE_NAME)
            with suppress(FileNotFoundError):
                paths.replace(target, Path(work, "old"))
            paths.replace(new, target)
            paths.replace(Path(work, SUMMARY_FILE), home / SUMMARY_FILE)

    def _write_league(self, folder: Path, bot: str) -> None:
        store, blocks = self._league.store, self._blocks.get(bot, [])
        (folder / MARKER_FILE).touch()
        data = FeedbackData(bot, msgspec.to_builtins(self._histories[bot]), {})
        boards = {
            night: board.excerpt(bot, ROWS_OF_EARLIER_NIGHTS).to_stored() for night, board in self._boards.items()
        }
        self._stores.write(folder, data, blocks, boards, self._league.bot_seed)
        entrants = list(store.entrants.values())
        played = {(entrants[index].bot, entrants[index].version) for block in blocks for index in block.entrants}
        archive = Archive(store.folder)
        own = [version for version in self._stores.versions[bot] if (bot, version.number) in played]
        archive.copy_to(folder, [version for version in own if archive.folder_of(version).is_dir()])
