"""One bot's process, seen from the referee: sends it bytes, waits within its limits, and names its end."""

import os
import re
import select
import signal
from collections.abc import Callable
from contextlib import suppress
from time import monotonic, sleep
from typing import NoReturn

from arena.plugins.limits import Limits
from arena.sandbox import scratch, usage, wire
from arena.sandbox.launcher import Interference, Launcher, NoRoom
from arena.sandbox.linux.syscalls import LINUX
from arena.sandbox.logs import Log
from arena.store.records import BotReport, FaultKind

TICK = 0.05
TICK_MS = 50
LONGEST_REPLY = 65536
NOTICEABLE_WAIT = 0.002
NO_SPACE = re.compile("No space left on device|ENOSPC|or disk is full", re.IGNORECASE)
TOO_LARGE = re.compile("File too large|File size limit exceeded|EFBIG")
NO_MEMORY = re.compile(r"out of memory|MemoryError|bad_alloc|memory allocation of .* failed", re.IGNORECASE)
ADDRESS = re.compile(r"0x[0-9a-f]{8,16}")
OUR_FILES = "/arena/(referee|sandbox|entrants|plugins)/|<frozen"
NOT_THE_BOTS = re.compile(rf'^(  File ".*({OUR_FILES}).*|Extension modules: .*)\n?', re.M)


class BotFault(Exception):
    def __init__(self, kind: FaultKind, detail: str, output: str = "") -> None:
        self.kind, self.output = kind, output
        # JSON can spell half a surrogate pair, which no file or database can hold.
        self.detail = detail.encode(errors="backslashreplace").decode().strip() or "gave no reason"


def sleep_allowance(cpu_seconds: float) -> float:
    return 2 * cpu_seconds + 2


class Process:
    def __init__(
        self, launcher: Launcher, limits: Limits, room: scratch.Room, log: Log, report: BotReport, retry: bool
    ) -> None:
        self._launcher, self._limits, self._room = launcher, limits, room
        self._log, self._report, self._retry = log, report, retry
        inbox, self._to_bot = os.pipe()
        self._from_bot, outbox = os.pipe()
        self._printed, printing = os.pipe()
        self._pid = 0
        try:
            self._pid = launcher.spawn([inbox, outbox, printing])
        finally:
            _close(inbox, outbox, printing, *(() if self._pid else self._pipes()))
        for pipe in self._pipes():
            os.set_blocking(pipe, False)
        self._poller = select.poll()
        self._poller.register(self._from_bot, select.POLLIN)
        self._poller.register(self._printed, select.POLLIN)
        self._answered = [(self._from_bot, select.POLLIN)]
        self._scratch = os.path.join(launcher.scratch, str(self._pid))
        self._clock = usage.cpu_clock(self._pid)
        self._usage = usage.Usage()
        self._next_look = monotonic() + TICK
        self._queueing = usage.Queueing(self._pid)
        self._charged = 0.0
        self._thought = self._asleep = 0.0
        """What the looks during an exchange have seen of it."""
        self._log_mark = log.size
        self.shows_its_stack = False
        self.unread = b""
        self.spent = 0.0
        """The CPU time of the last exchange, with any that was used since the one before."""
        self.waited = 0.0
        """How long the bot slept or was blocked in the last exchange."""

    def _pipes(self) -> tuple[int, int, int]:
        return self._to_bot, self._from_bot, self._printed

    def exchange(self, message: bytes, length_of: Callable[[bytes], int], allowance: float) -> bytes:
        """Sends a message and gives the reply. `length_of` measures a reply; 0 while it is incomplete."""
        if not LINUX:
            self._charged = self._clock()
        began = monotonic()
        unsent = self._send(message)
        data = self.unread
        if not (unsent or data) and self._poller.poll(TICK_MS) == self._answered:
            data = self._read(4096)
        length = length_of(data)
        if unsent or not length:
            data = self._wait(unsent, data, length_of, allowance)
            length = length_of(data)
        if length > LONGEST_REPLY:
            self._refuse_long_reply()
        self.unread = data[length:]
        now = monotonic()
        if now > self._next_look or len(self._usage.family) > 1:
            self._look()
        self._charge(now - began)
        if self.spent > allowance:
            self._time_out(f"used more than {allowance:g} s of CPU time", stuck=False)
        return data[:length]

    def _charge(self, elapsed: float) -> None:
        used = self._clock() + self._usage.children_seconds
        self.spent = max(used - self._charged, 0.0)
        self._charged += self.spent
        self.waited = 0.0
        if (idle := elapsed - self.spent) > NOTICEABLE_WAIT:
            # No more than the looks allow, since the clock also runs while the whole run is suspended.
            self.waited = max(min(idle - self._queueing.since_last_asked(), self._asleep + 2 * TICK), 0.0)
        self._count(self.spent, self.waited)

    def _count(self, seconds: float, waited: float) -> None:
        self._report.total_seconds += seconds
        self._report.total_waited += waited
        self._thought = self._asleep = 0.0

    def _send(self, message: bytes) -> bytes:
        try:
            return message[os.write(self._to_bot, message) :]
        except BlockingIOError:
            return message
        except BrokenPipeError:
            self._died()

    def _read(self, most: int) -> bytes:
        try:
            return os.read(self._from_bot, most) or self._died()
        except BlockingIOError:  # The bot can open its own pipe through /proc, and take its reply back.
            return b""

    def _refuse_long_reply(self) -> NoReturn:
        self.fault(FaultKind.ILLEGAL_MOVE, f"sent a reply of over {LONGEST_REPLY} bytes")

    def _wait(self, unsent: bytes, data: bytes, length_of: Callable[[bytes], int], allowance: float) -> bytes:
        # Waiting is counted in ticks that this process has seen, so a suspended run charges nobody; and
        # only while the bot does not want the CPU, so a busy machine does not either.
        waited = 0.0
        while unsent or not length_of(data):
            if len(data) > LONGEST_REPLY:
                self._refuse_long_reply()
            unsent = unsent and self._send(unsent)
            for pipe, _ in self._poller.poll(1 if unsent else TICK_MS):
                if pipe == self._printed:
                    self._drain()
                else:
                    data += self._read(LONGEST_REPLY)
            if monotonic() < self._next_look or (length_of(data) and not unsent):
                continue
            self._look()
            waited += TICK
            self._asleep += 0.0 if self._usage.runnable else TICK
            if self._usage.exited and not select.select([self._from_bot], [], [], 0)[0]:
                self._died()
            self._thought = self._clock() + self._usage.children_seconds - self._charged
            if self._thought > allowance:
                self._time_out(f"used more than {allowance:g} s of CPU time")
            if self._asleep > sleep_allowance(allowance) or waited > 50 * sleep_allowance(allowance):
                self._time_out(f"did not answer, after sleeping or waiting {sleep_allowance(allowance):g} s")
        return data

    def _look(self) -> None:
        limit = self._limits.memory_mb
        self._usage = usage.measure(self._pid, limit << 20)
        self._next_look = monotonic() + TICK
        self._report.peak_mb = max(self._report.peak_mb, self._usage.memory / 2**20)
        if len(self._usage.family) > usage.MOST_PROCESSES:
            self.fault(FaultKind.CRASH, f"started more than {usage.MOST_PROCESSES} processes")
        if self._usage.memory > limit << 20:
            self.fault(FaultKind.OUT_OF_MEMORY, f"used more than {limit} MB of memory")
        if self.is_over_its_room():
            self.fault(FaultKind.OUT_OF_MEMORY, self._room.excess)

    def is_over_its_room(self) -> bool:
        return self._pid != 0 and scratch.is_over(self._room, self._scratch, self._usage.family or [self._pid])

    def _drain(self) -> None:
        with suppress(BlockingIOError, KeyError):
            if printed := os.read(self._printed, 1 << 20):
                self._log.add(printed)
            else:
                self._poller.unregister(self._printed)

    def begin_game(self) -> None:
        """A fault quotes only what was printed from here on."""
        self._log_mark = self._log.size

    def _time_out(self, detail: str, stuck: bool = True) -> NoReturn:
        if stuck and self.shows_its_stack:
            with suppress(OSError):
                os.kill(self._pid, signal.SIGUSR1)  # A Python bot prints where it is.
            sleep(TICK)
        self.fault(FaultKind.TIMEOUT, detail)

    def _died(self) -> NoReturn:
        status = self.end(grace=1.0)
        if status in (-signal.SIGKILL, -signal.SIGTERM) and not self._retry:
            raise Interference("a bot's process was killed from outside")
        if status == wire.STILL_RUNNING:
            detail = "closed its pipe to the referee"
        elif status < 0:
            detail = f"died of signal {-status} ({signal.strsignal(-status)})"
        else:
            detail = f"exited with status {status}"
        output = self._output()
        kind = FaultKind.OUT_OF_MEMORY if NO_MEMORY.search(output) else FaultKind.CRASH
        self.fault(kind, f"{detail}. Its last output:\n{output}" if output else detail)

    def fault(self, kind: FaultKind, detail: str) -> NoReturn:
        if self.is_over_its_room():
            kind, detail = FaultKind.OUT_OF_MEMORY, self._room.excess
        elif kind == FaultKind.CRASH and TOO_LARGE.search(detail):
            kind, detail = FaultKind.OUT_OF_MEMORY, f"{detail}\nThe file outgrew the room of its scratch folder"
        self._count(self._thought, self._asleep)
        self.end()
        output = self._output()
        if detail != self._room.excess and self._may_have_lacked_room(detail + output):
            raise NoRoom("the disk that holds the temporary folder is full. Make room, or set TMPDIR")
        raise BotFault(kind, self._repeatable(detail), "" if output in detail else output)

    def _may_have_lacked_room(self, words: str) -> bool:
        """Through another bot. On a retry no other table plays, so it could only be one that is still here."""
        parent = self._launcher.scratch
        complains = self._room.is_short and NO_SPACE.search(words)
        if complains and (not self._retry or scratch.any_is_over(self._room, parent)):
            return True
        return scratch.is_full(parent)

    def _output(self) -> str:
        return NOT_THE_BOTS.sub("", self._log.since(self._log_mark)).strip()

    def _repeatable(self, text: str) -> str:
        return ADDRESS.sub("0x...", text.replace(self._scratch, "SCRATCH"))

    def end(self, grace: float = 0) -> int:
        pid, self._pid = self._pid, 0
        if not pid:
            return 0
        try:
            status, peak_kb = self._launcher.end(pid, grace)
            self._drain()
        finally:
            _close(*self._pipes())
        self._report.peak_mb = max(self._report.peak_mb, peak_kb / 1024)
        return status


def _close(*pipes: int) -> None:
    for pipe in pipes:
        os.close(pipe)
