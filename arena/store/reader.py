"""Reading a league's SQLite file."""

from __future__ import annotations

import json
import math
import os
import shutil
import sqlite3
import struct
import tempfile
import zlib
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from arena import advice
from arena.engine.setup import Setup
from arena.errors import ArenaError, InputError
from arena.games import BUILT_IN
from arena.plugins.games import GAMES, get_game
from arena.store import figures, folders, schema, serializers
from arena.store.export import exported
from arena.store.nights import Excerpt, Night, Start, StoredSummary
from arena.store.outcomes import Array, Outcomes, from_blocks
from arena.store.records import BotReport, GameRecord, game_id
from arena.store.settings import LeagueSettings
from arena.store.stages import Stage, StoredStage
from arena.store.versions import SubmissionStatus, Version, split

GAMES_A_PART = 50_000


class StoredEntrant(NamedTuple):
    name: str
    games: list[str]
    identity: dict[str, Any]


class StoredBlock(NamedTuple):
    id: int
    stage: int
    round: int
    game: str
    first_game: int
    stride: int
    games: int
    entrants: tuple[int, ...]
    """By their numbers."""


class Progress(NamedTuple):
    state: str
    """running, interrupted or finished"""
    played: int
    planned: int | None
    """None where the format cannot tell."""


class Store:
    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self._sql = connection
        self.folder = folder
        self.name = folder.name
        self.has_checksums = schema.version_of(connection) >= schema.FIRST_WITH_CHECKSUMS
        self._tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}

    def _rows(self, table: str, clause: str = "", *values: object) -> Iterator[tuple[Any, ...]]:
        """Whole rows, checked against their checksums and given without them."""
        for row in self._sql.execute(f"SELECT * FROM {table} {clause}", values):
            if self.has_checksums and row[-1] != schema.checksum(*row[:-1]):
                raise schema.Damage(f"row {row[0]!r:.30} of its {table} fails its checksum")
            yield row[:-1] if self.has_checksums else row

    def _rows_if_any(self, table: str, clause: str = "", *values: object) -> list[tuple[Any, ...]]:
        """Of a table that an earlier file lacks."""
        return list(self._rows(table, clause, *values)) if table in self._tables else []

    def _intact(self, table: str, key: object, column: str = "id") -> list[tuple[Any, ...]]:
        """Return the rows with that key, or none if one is damaged."""
        try:
            return self._rows_if_any(table, f"WHERE {column} = ?", key)
        except sqlite3.DatabaseError as error:
            if schema.is_obstacle(error):
                raise
            return []

    def check_structure(self, *tables: str) -> None:
        """Finds lost rows and wrong indexes, which no row's checksum can."""
        for table in tables:
            if self._sql.execute(f"PRAGMA integrity_check({table})").fetchone()[0] != "ok":
                raise schema.Damage(f"its table of {table} is broken")

    def metadata(self, name: str, default: Any = None) -> Any:
        """One of the named values that describe the league as a whole."""
        found = list(self._rows(schema.METADATA, "WHERE name = ?", name))
        return json.loads(found[0][1]) if found else default

    @property
    def settings(self) -> LeagueSettings:
        if not (stored := self.metadata(schema.SETTINGS)):
            raise schema.Damage("it describes no league")
        return serializers.load_settings(stored)

    @property
    def game_ids(self) -> list[str]:
        return list(self.settings.games)

    def setup(self, game: str) -> Setup:
        settings = self.settings
        rules = settings.games[game]
        if game not in GAMES.names():
            raise InputError(f"{self.name} played {game}, which is not installed. Install its plugin beside arena.")
        if rules["rules_version"] != (current := get_game(game).rules_version):
            way_out = f"arena {self.metadata('arena')}" if game in BUILT_IN else "that version of its plugin"
            raise InputError(
                f"{self.name} was played under version {rules['rules_version']} of the rules of {game}, and "
                f"version {current} is installed. Read its moves with {way_out}."
            )
        return get_game(game).setup(settings.players, rules["options"])

    def verify(self) -> None:
        """Reads the whole file, or all that a night needs, so it is for a run and not for a glance."""
        if night := self.night():
            self.check_structure("versions", "nights", "boards", "summaries")
            self.outcomes(night.start.block)
            self.all_reports(night.playing)
            deque(self._rows("games", "WHERE id > ?", night.start.scheduled), maxlen=0)
            return
        if (found := self._sql.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise schema.Damage(found.splitlines()[-1])
        for read in (self.outcomes, self.stages, self.all_reports):
            read()
        # Damage to a file without checksums must be found before a migration gives it some.
        games = self._game_rows() if self.has_checksums else map(exported, self.games())
        deque(games, maxlen=0)

    def entrants(self) -> list[StoredEntrant]:
        rows = self._rows("entrants", "ORDER BY id")
        return [StoredEntrant(name, json.loads(games), json.loads(identity)) for _, name, games, identity in rows]

    def names(self) -> list[str]:
        return [row[1] for row in self._rows("entrants", "ORDER BY id")]

    def names_of(self, bot: str) -> list[str]:
        """Those under which an entrant's games are stored, oldest first."""
        has_nights = self.night() is not None
        return [name for name in self.names() if (split(name)[0] if has_nights else name) == bot]

    def versions(self) -> list[Version]:
        """Oldest first."""
        rows = self._rows_if_any("versions", "ORDER BY id")
        return [serializers.load_version((*fields, json.loads(choices))) for _, *fields, choices in rows]

    def receipts(self) -> list[SubmissionStatus]:
        return list(map(serializers.load_receipt, self.metadata("receipts", [])))

    def night(self, number: int | None = None) -> Night | None:
        """The latest, if it is given no number."""
        if number is not None:
            return next(iter(self.nights(range(number, number + 1))), None)
        return next(map(_night, self._rows_if_any("nights", "ORDER BY id DESC LIMIT 1")), None)

    def nights(self, numbers: range = range(2**31)) -> list[Night]:
        rows = self._rows_if_any("nights", "WHERE id >= ? AND id < ? ORDER BY id", numbers.start, numbers.stop)
        return list(map(_night, rows))

    @property
    def start(self) -> Start:
        """Of the latest night."""
        night = self.night()
        return night.start if night else Start()

    def board(self, night: int) -> dict[str, Any] | None:
        """None until that night is over. Also None if it is damaged and the games can rebuild it."""
        rows = self._rows_if_any("boards", "WHERE id = ?", night) if self.excerpt else self._intact("boards", night)
        return json.loads(zlib.decompress(rows[0][1])) if rows else None

    def summary(self, scope: str) -> StoredSummary | None:
        """None if it is missing or damaged. The games can rebuild it."""
        for _, nights, without, packed in self._intact("summaries", scope, column="scope"):
            return StoredSummary(nights, json.loads(without), packed)
        return None

    @cached_property
    def excerpt(self) -> Excerpt | None:
        """Set in what `arena feedback` writes."""
        stored = self.metadata("excerpt")
        return serializers.load_excerpt(stored) if stored else None

    def insist_that_it_is_whole(self, purpose: str) -> None:
        if self.excerpt:
            raise InputError(
                f"{purpose} needs the whole league, and {self.folder} is feedback, with only the games of "
                f"{self.excerpt.bot}. Ask the organiser, or give another --results DIR."
            )

    def played(self) -> int:
        return int(self.metadata("played", 0))

    def progress(self) -> Progress:
        """Of the latest night, in a league that has nights."""
        state = "finished"
        if not self.metadata("finished"):
            state = "running" if folders.is_running(self.folder) else "interrupted"
        played = self.played() - self.start.played
        return Progress(state, played, self.metadata("planned"))

    @property
    def disqualified(self) -> list[str]:
        return list(self.metadata("disqualified", []))

    def disqualified_on(self, night: int | None) -> Sequence[str]:
        """Those of today, if it is given no night."""
        return then.disqualified if night and (then := self.night(night)) else self.disqualified

    def stages(self, only_last: bool = False) -> list[Stage]:
        if not only_last:
            self.check_structure("stages")
        rows = self._rows("stages", "ORDER BY id DESC LIMIT 1" if only_last else "ORDER BY id")
        return [stage_from(row).stage for row in rows]

    def has_meetings(self) -> bool:
        """Whether any stage is a round of matches."""
        return self._sql.execute("SELECT 1 FROM stages WHERE meetings != '[]' LIMIT 1").fetchone() is not None

    def outcomes(self, after_block: int = 0, last_block: int | None = None) -> Outcomes:
        """Of all the games that are stored, whether they count or not."""
        (whole,) = self._parts(after_block, last_block, math.inf)
        return whole

    def parts(self, after_block: int = 0, last_block: int | None = None) -> Iterator[Outcomes]:
        """The same in flat memory. There is at least one part, and no deal lies in two."""
        return self._parts(after_block, last_block, GAMES_A_PART)

    def _parts(self, after_block: int, last_block: int | None, size: float) -> Iterator[Outcomes]:
        gather = partial(from_blocks, self.names(), self.game_ids, self._players)
        rows = self._rows("blocks", "WHERE id > ? AND id <= ? ORDER BY id", after_block, _or_no_end(last_block))
        blocks: list[Any] = []
        games = given = 0
        for expected, row in enumerate(rows, after_block + 1):
            if row[0] != expected:
                raise schema.Damage("some of its outcomes are missing")
            if games - given >= size:
                yield gather(blocks)
                blocks, given = [], games
            blocks.append(row[2:8])
            games += row[6]
        if not after_block and last_block is None and games != self.played():
            raise schema.Damage("some of its outcomes are missing")
        yield gather(blocks)

    def blocks_latest_first(self) -> Iterator[StoredBlock]:
        for number, stage, round_number, game, first, stride, size, outcomes, *_ in self._rows(
            "blocks", "ORDER BY id DESC"
        ):
            entrants = struct.unpack_from(f"<{3 * self._players}h", outcomes)[::3]
            yield StoredBlock(number, stage, round_number, game, first, stride, size, entrants)

    @cached_property
    def _players(self) -> int:
        return self.settings.players

    def counted(self) -> Outcomes:
        """Without the games of the disqualified."""
        return self.outcomes().without(self.disqualified)

    def counted_parts(self) -> Iterator[Outcomes]:
        out = self.disqualified
        return (part.without(out) for part in self.parts())

    def figures(self, wanted: Array) -> figures.Figures:
        """`wanted` marks some of the games of `outcomes`. The others may be given with none."""
        blocks, sizes, start, players = [], [], 0, self.settings.players
        for *_, first, stride, size, _, packed in self._blocks_with_figures():
            if not packed and wanted[start : start + size].any():  # Format 1 has them only in each game's own row.
                packed = figures.pack([self.game(game_id(first, stride, index, players)) for index in range(size)])
            blocks.append(packed or figures.blank(size))
            sizes.append(size)
            start += size
        return figures.unpack(blocks, sizes)

    def _blocks_with_figures(self) -> Iterator[tuple[Any, ...]]:
        return (row if self.has_checksums else (*row, b"") for row in self._rows("blocks", "ORDER BY id"))

    def all_reports(self, bots: Collection[str] | None = None) -> dict[tuple[str, str], BotReport]:
        """By bot and game."""
        names = self.names()
        if not self.night():  # That would read every version's log.
            self.check_structure("reports")
        numbers = ", ".join(str(number) for number, name in enumerate(names) if bots is None or name in bots)
        rows = self._rows("reports", f"WHERE entrant IN ({numbers}) ORDER BY entrant, game")
        return {(names[entrant], game): serializers.load_report(report) for entrant, game, *report in rows}

    def reports(self, bot: str) -> dict[str, BotReport]:
        return {game: report for (_, game), report in self.all_reports([bot]).items()}

    def games(self) -> Iterator[GameRecord]:
        """Where some are damaged, gives all the others before it raises."""
        return map(record_from, self._game_rows())

    def _game_rows(self) -> Iterator[tuple[Any, ...]]:
        last = count = 0
        with suppress(sqlite3.DatabaseError):
            for row in self._rows("games", "ORDER BY id"):
                if row[0] <= last:
                    break
                last, count = row[0], count + 1
                yield row
        if count != self.played():
            yield from self._salvage(last)

    def _salvage(self, last: int) -> Iterator[tuple[Any, ...]]:
        """Looks up each game by itself, and gives those after `last`."""
        lost = []
        for number in sorted(self.outcomes().ids.tolist()):
            try:
                row = self._game_row(number)
            except sqlite3.DatabaseError:
                lost.append(str(number))
                continue
            if number > last:
                yield row
        cause = f"{len(lost):,} of its games cannot be read: game {', '.join(lost[:5])}"
        raise schema.Damage(cause if lost else "its games are out of order")

    def _game_row(self, number: int) -> tuple[Any, ...]:
        rows = list(self._rows("games", "WHERE id = ?", max(0, min(number, 2**62))))
        if not rows or rows[0][0] != number:
            raise schema.Missing(f"game {number} is missing")
        return rows[0]

    def game(self, number: int) -> GameRecord:
        try:
            return record_from(self._game_row(number))
        except schema.Missing:
            if number in self.outcomes().ids.tolist():
                raise
        listing = advice.command("replay", self.folder.parent, self.name)
        raise InputError(f"{self.name} has no game {number}. Its games are listed by `{listing}`.")


def _or_no_end(block: int | None) -> int:
    return 2**62 if block is None else block


def stage_from(row: tuple[Any, ...]) -> StoredStage:
    number, round_number, first_game, _, first_deal, last_deal, block_size, meetings, tables = row
    stage = Stage(
        round_number,
        tuple(map(serializers.load_table, json.loads(tables))),
        range(first_deal, last_deal + 1),
        block_size,
        tuple(map(tuple, json.loads(meetings))),
    )
    return StoredStage(number, first_game, stage)


def _night(row: tuple[Any, ...]) -> Night:
    number, began, *lists = row
    return serializers.load_night([number, began, *map(json.loads, lists)])


def record_from(row: tuple[Any, ...]) -> GameRecord:
    number, game, round_number, deal, seats, ranks, ending, seed, moves, figures, faults, *later = row
    notes = json.loads(zlib.decompress(later[0])) if later and later[0] else []
    return GameRecord(
        id=number,
        game=game,
        round=round_number,
        deal=deal,
        seats=tuple(json.loads(seats)),
        ranks=tuple(json.loads(ranks)),
        ending=ending,
        seed=seed,
        moves=moves,
        figures=json.loads(figures),
        faults=tuple(map(serializers.load_fault, json.loads(faults))),
        notes=tuple(map(serializers.load_note, notes)),
    )


def _connect_to_read(path: Path, cleanup: ExitStack) -> sqlite3.Connection:
    """To open a league's file, SQLite writes beside it. A reader who cannot gets a copy."""
    try:
        return schema.connect_even_if_cut_short(path)
    except sqlite3.DatabaseError as error:
        if not schema.is_obstacle(error) or os.access(path.parent, os.W_OK) or not os.access(path, os.R_OK):
            raise
    copy = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="arena-")), path.name)
    for suffix in ("", "-wal", "-journal"):
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{path}{suffix}", f"{copy}{suffix}")
    return schema.connect(copy, known_as=path)


@contextmanager
def reading(folder: Path) -> Iterator[Store]:
    """One consistent snapshot, which a running league does not wait for."""
    path, checked = folder / folders.DATABASE, False
    try:
        with ExitStack() as cleanup:
            connection = cleanup.enter_context(closing(_connect_to_read(path, cleanup)))
            connection.execute("BEGIN")
            store = Store(connection, folder)
            store.check_structure(schema.METADATA, "entrants")
            _ = store.settings
            checked = store.has_checksums
            yield store
    except (ArenaError, OSError):
        raise
    except Exception as error:
        if schema.is_obstacle(error):
            raise InputError(f"{path} cannot be opened: {error}. Check its permissions, and its disk.") from None
        # Without checksums, damage shows as whatever error the wrong value leads to.
        if checked and not isinstance(error, sqlite3.DatabaseError | UnicodeDecodeError):
            raise
        raise schema.damaged(path, error) from None
