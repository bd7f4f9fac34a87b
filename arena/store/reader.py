"""Reads a league's SQLite file, and checks each row against its checksum."""

import copy
import json
import math
import os
import shutil
import sqlite3
import struct
import tempfile
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from arena import advice
from arena.engine.setup import Setup
from arena.errors import InputError
from arena.games import BUILT_IN
from arena.plugins.games import GAMES, get_game
from arena.store import figures, folders, migrations, schema, serializers
from arena.store.outcomes import Array, Outcomes, from_blocks, with_luck
from arena.store.records import BotReport, GameRecord, block_game_ids
from arena.store.serializers import DatabaseRow
from arena.store.stages import Stage
from arena.store.state import ADJUSTED, BY_RESULTS, NOT_BEGUN, LeagueSettings, Night, RunState
from arena.store.submissions import Version

GAMES_PER_PART = 50_000


class StoredEntrant(NamedTuple):
    """One version of one bot."""

    key: str
    """The name under which its games are stored. It is unique in the league, and is never parsed."""
    bot: str
    version: int
    games: list[str]
    """The ids of the games that it plays."""
    identity: dict[str, Any]


class BlockLuck(NamedTuple):
    evaluation: str
    """The version of the evaluation that measured it."""
    packed: bytes
    """A row of `Outcomes.luck` for each game."""


class StoredBlock(NamedTuple):
    id: int
    stage: int
    game: str
    first_game: int
    stride: int
    games: int
    entrants: tuple[int, ...]
    """Indexes into `Store.keys()`."""
    luck: BlockLuck | None


class StoredSummary(NamedTuple):
    """The packed rating statistics of the league's first nights."""

    nights: int
    disqualified: list[str]
    packed: bytes
    rate_by: str


class NightProgress(NamedTuple):
    state: str
    """One of running, interrupted and finished."""
    played: int
    planned: int | None
    """None if the format does not know how many games there will be."""


class Store:
    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self._sql = connection
        self.folder = folder
        self.name = folder.name
        self.state = RunState(self)
        self._wants_luck = False
        self._unsaved_luck: dict[int, bytes] = {}
        self._unsaved_mixes: dict[str, bytes] = {}

    def _rows(self, table: str, clause: str = "", *values: object) -> Iterator[DatabaseRow]:
        """Yield the table's rows without their checksums. Raise Damage at a row whose checksum is wrong."""
        for row in self._sql.execute(f"SELECT {schema.COLUMNS[table]}, checksum FROM {table} {clause}", values):
            if row[-1] != schema.checksum(*row[:-1]):
                raise schema.Damage(f"row {row[0]!r:.30} of its {table} fails its checksum")
            yield row[:-1]

    def _intact_rows(self, table: str, key: object, column: str = "id") -> list[DatabaseRow]:
        """Return the rows with that key, or none if one is damaged."""
        try:
            return list(self._rows(table, f"WHERE {column} = ?", key))
        except sqlite3.DatabaseError as error:
            if schema.is_access_error(error):
                raise
            return []

    def _last_id(self, table: str) -> int:
        return int(self._sql.execute(f"SELECT coalesce(max(id), 0) FROM {table}").fetchone()[0])

    def check_structure(self, *tables: str) -> None:
        """Look for lost rows and wrong indexes, which the checksums cannot show.

        SQLite before 3.33 cannot check one table, and would check the whole file. There, only `verify` checks.
        """
        if sqlite3.sqlite_version_info < (3, 33):
            return
        for table in tables:
            if self._sql.execute(f"PRAGMA integrity_check({table})").fetchone()[0] != "ok":
                raise schema.Damage(f"its table of {table} is broken")

    def verify(self) -> None:
        """Read everything that a run builds on. Earlier nights are skipped, so the time does not grow with them."""
        night = self.latest_night
        if night.number > 1 and sqlite3.sqlite_version_info >= (3, 33):
            self.check_structure("versions", "nights", "boards", "summaries")
            deque(self._rows("games", "WHERE id > ?", night.start.scheduled), maxlen=0)
        elif (problem := self._sql.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise schema.Damage(problem.splitlines()[-1])
        else:
            self.stages()
            deque(self._game_rows(), maxlen=0)
        self.outcomes(night.start.block)
        self.all_reports(night.playing if night.number > 1 else None)

    # The league as a whole.

    def read_fact(self, name: str) -> Any:
        rows = list(self._rows("facts", "WHERE name = ?", name))
        return json.loads(rows[0][1]) if rows else None

    def write_fact(self, name: str, value: object) -> None:
        raise TypeError("only a StoreWriter can change a league")

    @property
    def settings(self) -> LeagueSettings:
        if not (settings := self.state.settings):
            raise schema.Damage("it has no league settings")
        return settings

    @property
    def game_ids(self) -> list[str]:
        return list(self.settings.games)

    @cached_property
    def _players(self) -> int:
        return self.settings.players

    def setup(self, game: str) -> Setup:
        """Return the game with the league's options, if the same version of its rules is installed."""
        played = self.settings.games[game]
        if game not in GAMES.names():
            raise InputError(f"{self.name} played {game}, which is not installed. Install its plugin beside arena.")
        if played.rules_version != (installed := get_game(game).rules_version):
            needed = f"arena {self.state.arena_version}" if game in BUILT_IN else "that version of its plugin"
            raise InputError(
                f"{self.name} was played under version {played.rules_version} of the rules of {game}, and "
                f"version {installed} is installed. Read its moves with {needed}."
            )
        return get_game(game).setup(self._players, played.options)

    # Entrants.

    @cached_property
    def entrants(self) -> dict[str, StoredEntrant]:
        """By key, in the order in which they entered."""
        return {
            key: StoredEntrant(key, bot, version, json.loads(games), json.loads(identity))
            for _, key, games, identity, bot, version in self._rows("entrants", "ORDER BY id")
        }

    def keys(self) -> list[str]:
        return list(self.entrants)

    def keys_of(self, bot: str) -> list[str]:
        """Return the keys of a bot's versions, oldest first."""
        return [entrant.key for entrant in self.entrants.values() if entrant.bot == bot]

    def versions(self) -> list[Version]:
        """Return the accepted submissions, oldest first."""
        rows = self._rows("versions", "ORDER BY id")
        return [Version._make([*fields, json.loads(choices)]) for _, *fields, choices in rows]

    def all_reports(self, keys: Collection[str] | None = None) -> dict[tuple[str, str], BotReport]:
        """Return the reports of those entrants, or of all, by key and game."""
        all_keys = self.keys()
        if self.latest_night.number == 1:  # Later, this check would read the log of every old version.
            self.check_structure("reports")
        numbers = ", ".join(str(number) for number, key in enumerate(all_keys) if keys is None or key in keys)
        rows = self._rows("reports", f"WHERE entrant IN ({numbers}) ORDER BY entrant, game")
        return {(all_keys[row[0]], row[1]): serializers.report_from_row(row) for row in rows}

    def reports(self, key: str) -> dict[str, BotReport]:
        """Return one entrant's reports, by game."""
        return {game: report for (_, game), report in self.all_reports([key]).items()}

    # Nights.

    @property
    def latest_night(self) -> Night:
        return next(map(serializers.night_from_row, self._rows("nights", "ORDER BY id DESC LIMIT 1")), NOT_BEGUN)

    def night(self, number: int) -> Night | None:
        return next(iter(self.nights(range(number, number + 1))), None) if number < 2**31 else None

    def nights(self, numbers: range = range(2**31)) -> list[Night]:
        rows = self._rows("nights", "WHERE id >= ? AND id < ? ORDER BY id", numbers.start, numbers.stop)
        return list(map(serializers.night_from_row, rows))

    def last_block_of(self, night: Night) -> int | None:
        """Return None for the latest night, which may still get more blocks."""
        following = self.night(night.number + 1)
        return following.start.block if following else None

    @property
    def disqualified(self) -> list[str]:
        return self.latest_night.disqualified

    def progress(self) -> NightProgress:
        """Return the progress of the latest night."""
        state = "finished"
        if not self.state.is_finished:
            state = "running" if folders.is_running(self.folder) else "interrupted"
        return NightProgress(state, self.state.played - self.latest_night.start.played, self.state.planned)

    def board(self, night: int) -> dict[str, Any] | None:
        """Return the leaderboard that was stored for that night. None if it is missing or damaged."""
        rows = self._intact_rows("boards", night)
        return serializers.decompress(rows[0][1]) if rows else None

    def summary(self, scope: str) -> StoredSummary | None:
        """Return None if it is missing or damaged. It can be rebuilt from the games."""
        for _, nights, disqualified, packed, rate_by in self._intact_rows("summaries", scope, column="scope"):
            return StoredSummary(nights, json.loads(disqualified), packed, rate_by)
        return None

    # The schedule, and the outcomes of the games.

    def stages(self, only_last: bool = False) -> list[Stage]:
        if not only_last:
            self.check_structure("stages")
        rows = self._rows("stages", "ORDER BY id DESC LIMIT 1" if only_last else "ORDER BY id")
        return [serializers.stage_from_row(row).stage for row in rows]

    def has_meetings(self) -> bool:
        """Return whether any stage is a round of matches."""
        return self._sql.execute("SELECT 1 FROM stages WHERE meetings != '[]' LIMIT 1").fetchone() is not None

    def outcomes(self, after_block: int = 0, last_block: int | None = None) -> Outcomes:
        """Return the outcomes in that range of blocks, including the games of disqualified bots."""
        (whole,) = self._parts(after_block, last_block, math.inf)
        return whole

    def outcomes_through(self, night: Night) -> Outcomes:
        """Return the outcomes up to the end of that night, including the games of disqualified bots."""
        return self.outcomes(0, self.last_block_of(night))

    def parts(self, after_block: int = 0, last_block: int | None = None) -> Iterator[Outcomes]:
        """Yield the same games as `outcomes` in parts, to save memory. No deal is split between two parts."""
        return self._parts(after_block, last_block, GAMES_PER_PART)

    def counted_parts(self, night: Night | None = None) -> Iterator[Outcomes]:
        """Yield the games up to the end of that night, or of the latest, without those of disqualified bots."""
        night = night or self.latest_night
        return (part.without(night.disqualified) for part in self.parts(0, self.last_block_of(night)))

    def _parts(self, after_block: int, last_block: int | None, size: float) -> Iterator[Outcomes]:
        unpack, uses_luck = partial(from_blocks, self.keys(), self.game_ids, self._players), self.uses_luck

        def to_outcomes(rows: list[DatabaseRow]) -> Outcomes:
            outcomes = unpack([row[2:8] for row in rows])
            lucks = ((row[6], row[10] or self._unsaved_luck.get(row[0])) for row in rows)
            return with_luck(outcomes, lucks) if uses_luck else outcomes

        end = 2**62 if last_block is None else last_block
        rows = self._rows("blocks", "WHERE id > ? AND id <= ? ORDER BY id", after_block, end)
        blocks: list[Any] = []
        games = yielded = 0
        for expected_id, row in enumerate(rows, after_block + 1):
            if row[0] != expected_id:
                raise schema.Damage("some of its outcomes are missing")
            if games - yielded >= size:
                yield to_outcomes(blocks)
                blocks, yielded = [], games
            blocks.append(row)
            games += row[6]
        if not after_block and last_block is None and games != self.state.played:
            raise schema.Damage("some of its outcomes are missing")
        yield to_outcomes(blocks)

    def blocks_latest_first(self) -> Iterator[StoredBlock]:
        return map(self._block, self._rows("blocks", "ORDER BY id DESC"))

    def _block(self, row: DatabaseRow) -> StoredBlock:
        number, stage, _, game, first, stride, size, outcomes, _, evaluation, packed = row
        entrants = struct.unpack_from(f"<{3 * self._players}h", outcomes)[::3]
        luck = BlockLuck(evaluation, packed) if packed else None
        return StoredBlock(number, stage, game, first, stride, size, entrants, luck)

    def figures(self, wanted: Array) -> figures.Figures:
        """Return the figures of all games. Only those that the boolean array `wanted` marks are sure to be set."""
        blocks, sizes, start = [], [], 0
        for *_, first, stride, size, _, packed, _, _ in self._rows("blocks", "ORDER BY id"):
            if not packed and wanted[start : start + size].any():  # A block need not repeat its games' figures.
                ids = block_game_ids(first, stride, size, self._players)
                packed = figures.pack(list(map(self.game, ids)))
            blocks.append(packed or figures.blank(size))
            sizes.append(size)
            start += size
        return figures.unpack(blocks, sizes)

    # Luck.

    @property
    def uses_luck(self) -> bool:
        """Whether outcomes come with their luck, so that the ratings from them are adjusted."""
        return self._wants_luck or self.settings.rate_by == ADJUSTED

    @property
    def rate_by(self) -> str:
        return ADJUSTED if self.uses_luck else BY_RESULTS

    def using_luck(self) -> Self:
        """Return a view of the same league that uses luck, whatever the league's own `rate_by` is."""
        twin = copy.copy(self)
        twin._wants_luck = True
        return twin

    def unmeasured_blocks(self, game: str) -> list[StoredBlock]:
        """Return the game's blocks whose luck has not been measured, oldest first."""
        rows = self._rows("blocks", "WHERE luck IS NULL AND game = ? ORDER BY id", game)
        return [self._block(row) for row in rows if row[0] not in self._unsaved_luck]

    def style_mix(self, game: str, evaluation: str, key: str) -> bytes | None:
        """Return None if it is missing or damaged. It can be learnt again."""
        name = serializers.to_json([game, evaluation, key])
        return self._unsaved_mixes.get(name) or next(
            (row[1] for row in self._intact_rows("style_mixes", name)), None
        )

    def add_luck(self, block: StoredBlock, luck: BlockLuck, mixes: Mapping[str, bytes]) -> None:
        """Keep a block's luck, and the style mixes of its entrants by key. Only a StoreWriter saves them."""
        self._unsaved_luck[block.id] = luck.packed
        self._unsaved_mixes.update(self._mix_rows(block, luck, mixes))

    def _mix_rows(self, block: StoredBlock, luck: BlockLuck, mixes: Mapping[str, bytes]) -> list[tuple[str, bytes]]:
        return [(serializers.to_json([block.game, luck.evaluation, key]), mixes[key]) for key in sorted(mixes)]

    def commit(self, write: Callable[[], None]) -> None:
        """Call `write`. A StoreWriter does that in a transaction."""
        write()

    # Whole games.

    def games(self) -> Iterator[GameRecord]:
        """Yield every game by id. If some are damaged, yield all the others before raising."""
        return map(serializers.game_from_row, self._game_rows())

    def _game_rows(self) -> Iterator[DatabaseRow]:
        last_id = count = 0
        with suppress(sqlite3.DatabaseError):
            for row in self._rows("games", "ORDER BY id"):
                if row[0] <= last_id:
                    break
                last_id, count = row[0], count + 1
                yield row
        if count != self.state.played:
            yield from self._intact_games_after(last_id)

    def _intact_games_after(self, last_id: int) -> Iterator[DatabaseRow]:
        """Look up each game separately, and then report the ones that are lost."""
        lost = []
        for number in sorted(self.outcomes().ids.tolist()):
            try:
                row = self._game_row(number)
            except sqlite3.DatabaseError:
                lost.append(str(number))
                continue
            if number > last_id:
                yield row
        cause = f"{len(lost):,} of its games cannot be read: game {', '.join(lost[:5])}"
        raise schema.Damage(cause if lost else "its games are out of order")

    def _game_row(self, number: int) -> DatabaseRow:
        rows = list(self._rows("games", "WHERE id = ?", max(0, min(number, 2**62))))
        if not rows or rows[0][0] != number:
            raise schema.MissingRow(f"game {number} is missing")
        return rows[0]

    def game(self, number: int) -> GameRecord:
        try:
            return serializers.game_from_row(self._game_row(number))
        except schema.MissingRow:
            if number in self.outcomes().ids.tolist():
                raise
        listing = advice.arena_command("replay", self.folder.parent, self.name)
        raise InputError(f"{self.name} has no game {number}. Its games are listed by `{listing}`.")


def _connect_to_read(path: Path, cleanup: ExitStack) -> sqlite3.Connection:
    """SQLite writes beside a file in order to open it. A user who cannot write there reads a copy."""
    try:
        return schema.connect_even_if_truncated(path)
    except sqlite3.DatabaseError as error:
        if not schema.is_access_error(error) or os.access(path.parent, os.W_OK) or not os.access(path, os.R_OK):
            raise
    copied = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="arena-")), path.name)
    for suffix in ("", "-wal", "-journal"):
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{path}{suffix}", f"{copied}{suffix}")
    return schema.connect(copied, shown_path=path)


@contextmanager
def reading(folder: Path) -> Iterator[Store]:
    """Open a consistent snapshot of a league. A run of that league does not wait for its readers."""
    path = folder / folders.DATABASE
    try:
        with schema.reporting_damage(path), ExitStack() as cleanup:
            connection = cleanup.enter_context(closing(_connect_to_read(path, cleanup)))
            connection = cleanup.enter_context(migrations.in_current_format(connection, folder))
            connection.execute("BEGIN")
            store = Store(connection, folder)
            store.check_structure("facts", "entrants", "nights")
            _ = store.settings
            yield store
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} cannot be opened: {error}. Check its permissions, and its disk.") from None
