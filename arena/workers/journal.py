"""A record of what a unit has played so far, which survives the worker that wrote it.

The worker writes each move to memory that it shares with the pool. When the unit fails, the pool passes the journal
to the next attempt. That attempt keeps the finished games, and continues the unfinished one from its moves.
"""

import mmap
import os
import pickle
import tempfile
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.referee.referee import Recorder, UnfinishedGame
from arena.sandbox.linux import syscalls
from arena.store.records import BotReport, Fault, GameRecord

# The journal is a list of 32-bit words. Word 0 is the number of words that follow it, and is updated last, so a
# worker that dies leaves only whole entries. An entry is the code of a move, or PICKLE, a size and that many words.
WORD = 4
PICKLE = 0xFFFFFFFF
EMPTY = bytes(WORD)


class Usage(NamedTuple):
    """Both fields are by bot."""

    reports: dict[str, BotReport]
    banks: dict[str, float]
    """What is left of `game_seconds` in the unfinished game."""


@dataclass
class Progress:
    games: list[GameRecord] = field(default_factory=list)
    unfinished: UnfinishedGame = field(default_factory=UnfinishedGame)
    usage: Usage = field(default_factory=lambda: Usage({}, {}))

    @property
    def position(self) -> tuple[int, int, int]:
        """A value that grows whenever a game moves on."""
        return len(self.games), len(self.unfinished.codes), len(self.unfinished.faults)


def _new_file() -> int:
    """On Linux the file is in memory, because a bot may fill the disk."""
    if syscalls.LINUX:
        return syscalls.memfd_create("arena-journal")
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


class Journal(Recorder):
    def __init__(self, descriptor: int | None = None) -> None:
        """Create an empty journal, or open the one that another process has created."""
        self.descriptor = _new_file() if descriptor is None else descriptor
        self._words = self._map(mmap.PAGESIZE)

    def _map(self, least_size: int) -> memoryview:
        if os.fstat(self.descriptor).st_size < least_size:
            os.ftruncate(self.descriptor, mmap.PAGESIZE * (2 * least_size // mmap.PAGESIZE))
        return memoryview(mmap.mmap(self.descriptor, 0)).cast("I")

    def _make_room(self, words: int) -> None:
        if words > len(self._words):
            self._words = self._map(words * WORD)

    def add_move(self, code: int) -> None:
        end = self._words[0] + 1
        if end >= len(self._words):
            self._make_room(end + 1)
        self._words[end] = code
        self._words[0] = end

    def add_fault(self, fault: Fault) -> None:
        self.add(fault)

    def add(self, entry: Fault | GameRecord | Usage) -> None:
        data = pickle.dumps(entry)
        data += bytes(-len(data) % WORD)
        start, size = self._words[0] + 3, len(data) // WORD
        self._make_room(start + size)
        self._words[start - 2], self._words[start - 1] = PICKLE, size
        self._words[start : start + size] = memoryview(data).cast("I")
        self._words[0] = start + size - 1

    def dump(self) -> bytes:
        end = self._words[0] + 1
        return os.pread(self.descriptor, end * WORD, 0)

    def load(self, dumped: bytes) -> None:
        """Replace the contents."""
        words = memoryview(dumped).cast("I")
        self._make_room(len(words))
        self._words[: len(words)] = words

    def close(self) -> None:
        self._words.release()
        os.close(self.descriptor)


def read(dumped: bytes) -> Progress:
    words, progress, place = memoryview(dumped).cast("I"), Progress(), 1
    while place < len(words):
        if words[place] != PICKLE:
            progress.unfinished.codes.append(words[place])
            place += 1
            continue
        start, place = place + 2, place + 2 + words[place + 1]
        match pickle.loads(words[start:place]):
            case GameRecord() as game:
                progress.games.append(game)
                progress.unfinished = UnfinishedGame()
                progress.usage.banks.clear()
            case Fault() as fault:
                progress.unfinished.faults.append(fault)
            case Usage() as usage:
                progress.usage = usage
    return progress
