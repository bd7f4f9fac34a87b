"""One bot's process, seen from the referee: sends it bytes, waits within its limits, and names its end."""

import io
import os
import re
import select
import signal
from contextlib import suppress
from time import monotonic, sleep
from typing import Final, NoReturn, final

from arena.plugins.clock import NO_BANK
from arena.plugins.limits import Limits
from arena.sandbox import scratch, usage, wire
from arena.sandbox.launcher import NoRoom
from arena.sandbox.linux.syscalls import LINUX
from arena.sandbox.logs import Log, quote
from arena.sandbox.origin import Origin
from arena.store.records import LAST_OUTPUT, Fault, FaultCause, FaultKind, Timing

TICK: Final = 0.05
TICK_MS: Final = 50
MOVE_TIMES_KEPT: Final = 50  # With a timeout.
LONGEST_REPLY: Final = 65536
QUICK_READ: Final = 400  # Python allocates this much for each read, and small objects most quickly.
NOTICEABLE_WAIT: Final = 0.002
FREE_WAIT: Final = 0.1
"""The seconds that a bot may sleep or be blocked in one call before that counts towards its limit."""
LONGEST_STARVATION: Final = 100
"""A bot that barely gets the CPU is timed out after this many seconds, plus this many times its limit."""
# A process's CPU clock costs a good part of a quick move to read. On its one core, a bot cannot have used more than
# the time since the last reading. So while that is less than this, what it used is left to its next move.
CLOCK_EVERY: Final = 0.0005
HAS_CPU_CLOCKS: Final = LINUX
NO_SPACE = re.compile("No space left on device|ENOSPC|or disk is full", re.IGNORECASE)
TOO_LARGE = re.compile("File too large|File size limit exceeded|EFBIG")
NO_MEMORY = re.compile(r"out of memory|MemoryError|bad_alloc|memory allocation of .* failed", re.IGNORECASE)
ADDRESS = re.compile(r"0x[0-9a-f]{8,16}")

# Compiled code finds these at once, and would look up the originals by name at every move.
_write: Final = os.write
_now: Final = monotonic


class BotFault(Exception):
    def __init__(self, kind: FaultKind, detail: str, output: str = "", was_killed: bool = False) -> None:
        """`was_killed` is set for a SIGKILL or SIGTERM, which the bot or anyone else may have sent."""
        self.kind, self.output, self.was_killed = kind, output, was_killed
        self.timing: Timing | None = None
        self.cause = FaultCause.MEMORY if kind == FaultKind.OUT_OF_MEMORY else FaultCause.UNKNOWN
        # JSON can spell half a surrogate pair, which no file or database can hold.
        self.detail = detail.encode(errors="backslashreplace").decode().strip() or "gave no reason"

    def as_record(self, seat: int = 0, decision: int | None = None) -> Fault:
        return Fault(seat, str(self.kind), self.detail, self.output, decision, self.timing, str(self.cause))


@final
class Meter:
    """What a bot has used, over all its processes."""

    def __init__(self) -> None:
        self.total_seconds = self.total_waited = self.peak_mb = 0.0


class Framing:
    """How a protocol's replies end. This one's are lines."""

    def length(self, data: bytes) -> int:
        """Of the first reply; 0 while it is incomplete."""
        return data.find(b"\n") + 1


@final
class Process:
    def __init__(
        self,
        origin: Origin,
        limits: Limits,
        room: scratch.Room,
        log: Log,
        meter: Meter,
        retry: bool,
        extra: list[int],
    ) -> None:
        """`extra` are descriptors for it beyond its pipes."""
        self._origin, self._limits, self._room = origin, limits, room
        self._log, self._meter, self._retry = log, meter, retry
        inbox, self._to_bot = os.pipe()
        self._from_bot, outbox = os.pipe()
        self._printed, printing = os.pipe()
        self._pid = 0
        try:
            self._pid = origin.spawn([inbox, outbox, printing, *extra])
        finally:
            _close(inbox, outbox, printing, *(() if self._pid else self._pipes()))
        for pipe in self._pipes():
            os.set_blocking(pipe, False)
        self._poller = select.poll()
        self._poller.register(self._from_bot, select.POLLIN)
        self._poller.register(self._printed, select.POLLIN)
        self._read_from_bot = io.FileIO(self._from_bot, closefd=False).read
        self._poll = self._poller.poll
        self._answered = [(self._from_bot, select.POLLIN)]
        self._scratch = origin.scratch_of(self._pid)
        self._clock = usage.cpu_clock(self._pid)
        self._usage = usage.Usage()
        self._has_children, self._children_seconds = False, 0.0
        self._next_look = monotonic() + TICK
        self._queueing = usage.Queueing(self._pid)
        self._charged = self._clock_read = 0.0
        self._thought = self._asleep = 0.0
        """What the looks during an exchange have seen of it."""
        self._log_mark = log.size
        self.shows_its_stack = False
        self.own_folder = ""
        """Left out of the paths in a fault, so that those are equal on every machine."""
        self.bank = NO_BANK
        """The most that this exchange may take, waiting included."""
        self._noticeable_wait = NOTICEABLE_WAIT if limits.game_seconds is None else CLOCK_EVERY / 2
        self.unread = b""
        self.spent = 0.0
        """The CPU time of the last exchange, with any that has not been charged yet."""
        self.waited = 0.0
        """How long the bot slept or was blocked in the last exchange."""
        self.move_times: list[float] = []
        """How long each of the bot's moves in this game took, waiting included."""

    def _pipes(self) -> tuple[int, int, int]:
        return self._to_bot, self._from_bot, self._printed

    def exchange(self, message: bytes, framing: Framing, allowance: float) -> bytes:
        """Sends a message and gives the reply."""
        if not HAS_CPU_CLOCKS:
            self._charged = self._clock()
        began = _now()
        unsent = self._send(message)
        data = self.unread
        if not (unsent or data):
            data = self._quick_reply()
        length = framing.length(data)
        if unsent or not length:
            data = self._wait(unsent, data, framing, allowance)
            length = framing.length(data)
        if length > LONGEST_REPLY:
            self._refuse_long_reply()
        self.unread = b""
        if length < len(data):
            data, self.unread = data[:length], data[length:]
        now = _now()
        if now > self._next_look or self._has_children:
            self._look()
        if now - self._clock_read < min(CLOCK_EVERY, allowance / 100):
            self.spent = self.waited = 0.0
            return data
        self._clock_read = now if HAS_CPU_CLOCKS else 0.0
        was_seen_asleep = self._asleep > TICK  # A single look can be misled, as when the run is suspended.
        self._charge(now - began)
        self._enforce(allowance, self.spent, self.waited if was_seen_asleep else 0.0, stuck=False)
        return data

    def _enforce(self, allowance: float, seconds: float, waited: float, stuck: bool) -> None:
        if seconds > allowance:
            self._time_out(f"used more than {allowance:g} s of CPU time", allowance, seconds, stuck)
        if seconds + waited - FREE_WAIT > allowance:
            detail = f"took more than {allowance:g} s, counting its time spent sleeping or blocked"
            self._time_out(detail, allowance, seconds + waited, stuck)

    def _quick_reply(self) -> bytes:
        """The bot shares our core, and Linux mostly runs it as soon as we have written. So look before waiting."""
        data = self._read(QUICK_READ)
        if not data and self._poll(TICK_MS) == self._answered:
            return self._read(QUICK_READ)
        return data

    def _charge(self, elapsed: float) -> None:
        used = self._clock() + self._children_seconds
        self.spent = max(used - self._charged, 0.0)
        self._charged += self.spent
        self.waited = 0.0
        if (idle := elapsed - self.spent) > self._noticeable_wait:
            # No more than the looks allow, since the clock also runs while the whole run is suspended.
            self.waited = max(min(idle - self._queueing.since_last_asked(), self._asleep + 2 * TICK), 0.0)
        self._count(self.spent, self.waited)

    def _count(self, seconds: float, waited: float) -> None:
        self._meter.total_seconds += seconds
        self._meter.total_waited += waited
        self._thought = self._asleep = 0.0

    def _send(self, message: bytes) -> bytes:
        try:
            sent: int = _write(self._to_bot, message)
            return b"" if sent == len(message) else message[sent:]
        except BlockingIOError:
            return message
        except BrokenPipeError:
            self._died()

    def _read(self, most: int) -> bytes:
        data: bytes | None = self._read_from_bot(most)
        if data is None:  # Even after a poll: the bot can open its own pipe through /proc, and take its reply back.
            return b""
        return data or self._died()

    def _refuse_long_reply(self) -> NoReturn:
        self.fault(FaultKind.ILLEGAL_MOVE, f"sent a reply of over {LONGEST_REPLY} bytes")

    def _wait(self, unsent: bytes, data: bytes, framing: Framing, allowance: float) -> bytes:
        # Waiting is counted in ticks that this process has seen, so a suspended run charges nobody; and
        # only while the bot does not want the CPU, so a busy machine does not either.
        waited = 0.0
        while unsent or not framing.length(data):
            if len(data) > LONGEST_REPLY:
                self._refuse_long_reply()
            unsent = unsent and self._send(unsent)
            for pipe, _ in self._poller.poll(1 if unsent else TICK_MS):
                if pipe == self._printed:
                    self._drain()
                else:
                    data += self._read(LONGEST_REPLY)
            if monotonic() < self._next_look or (framing.length(data) and not unsent):
                continue
            self._look()
            waited += TICK
            self._asleep += 0.0 if self._usage.runnable else TICK
            if self._usage.exited and not select.select([self._from_bot], [], [], 0)[0]:
                self._died()
            self._thought = self._clock() + self._children_seconds - self._charged
            self._enforce(allowance, self._thought, self._asleep - TICK, stuck=True)
            if self._thought + self._asleep - TICK > self.bank:
                self.overdraw_bank(self._thought + self._asleep - TICK - self.bank, stuck=True)
            if waited > (longest := LONGEST_STARVATION * (allowance + 1)):
                self._time_out(f"did not answer within {longest:g} s", longest, waited, stuck=True)
        return data

    def _look(self) -> None:
        limit = self._limits.memory_mb
        self._usage = usage.measure(self._pid, limit << 20)
        self._has_children, self._children_seconds = len(self._usage.family) > 1, self._usage.children_seconds
        self._next_look = monotonic() + TICK
        self._meter.peak_mb = max(self._meter.peak_mb, self._usage.memory / 2**20)
        if len(self._usage.family) > usage.MOST_PROCESSES:
            self.fault(FaultKind.CRASH, f"started more than {usage.MOST_PROCESSES} processes")
        if not self._origin.is_at_rest(self._pid):
            self.fault(FaultKind.CRASH, "ran code outside its own process and its children")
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

    def overdraw_bank(self, excess: float, stuck: bool) -> NoReturn:
        bank = self._limits.game_seconds or 0.0
        self._time_out(f"used more than {bank:g} s in one game, waiting included", bank, bank + excess, stuck)

    def take_output(self) -> None:
        if self._pid and self._poll(0):
            self._drain()

    def begin_game(self) -> None:
        """A fault quotes only what was printed from here on."""
        self.take_output()
        self._log_mark = self._log.size

    def _time_out(self, detail: str, limit: float, used: float, stuck: bool) -> NoReturn:
        if stuck and self.shows_its_stack:
            with suppress(OSError):
                os.kill(self._pid, signal.SIGUSR1)  # A Python bot prints where it is.
            sleep(TICK)
        earlier = tuple(round(seconds, 4) for seconds in self.move_times[-MOVE_TIMES_KEPT:])
        try:
            self.fault(FaultKind.TIMEOUT, detail)
        except BotFault as fault:
            if fault.kind == FaultKind.TIMEOUT:
                fault.timing = Timing(limit, round(used, 4), earlier)
            raise fault from None

    def _died(self) -> NoReturn:
        status = self.end(grace=1.0)
        self._origin.explain(status)
        if status == wire.STILL_RUNNING:
            detail = "closed its pipe to the referee"
        elif status < 0:
            detail = f"died of signal {-status} ({signal.strsignal(-status)})"
        else:
            detail = f"exited with status {status}"
        output = self._output()
        kind = FaultKind.OUT_OF_MEMORY if NO_MEMORY.search(output) else FaultKind.CRASH
        was_killed = status in (-signal.SIGKILL, -signal.SIGTERM)
        try:
            self.fault(kind, f"{detail}. {LAST_OUTPUT}\n{output}" if output else detail, was_killed)
        except BotFault as fault:
            if fault.kind == FaultKind.CRASH and status > 0 and status != wire.STILL_RUNNING and not output:
                fault.cause = FaultCause.SILENT_EXIT
            raise fault from None

    def fault(self, kind: FaultKind, detail: str, was_killed: bool = False) -> NoReturn:
        if self.is_over_its_room():
            kind, detail = FaultKind.OUT_OF_MEMORY, self._room.excess
        elif kind == FaultKind.CRASH and TOO_LARGE.search(detail):
            kind, detail = FaultKind.OUT_OF_MEMORY, f"{detail}\nThe file outgrew the room of its scratch folder"
        self._count(self._thought, self._asleep)
        self.end()
        output = self._output()
        if detail != self._room.excess and self._may_have_lacked_room(detail + output):
            raise NoRoom("the disk that holds the temporary folder is full. Make room, or set TMPDIR")
        raise BotFault(
            kind, self._repeatable(detail), "" if output in detail else self._repeatable(output), was_killed
        )

    def _may_have_lacked_room(self, words: str) -> bool:
        """Through another bot. On a retry no other table plays, so it could only be one that is still here."""
        parent = self._origin.scratch
        complains = self._room.is_short and NO_SPACE.search(words)
        if complains and (not self._retry or scratch.any_is_over(self._room, parent)):
            return True
        return scratch.is_full(parent)

    def _output(self) -> str:
        return quote(self._log.since(self._log_mark))

    def _repeatable(self, text: str) -> str:
        if self.own_folder:
            text = text.replace(f'File "{self.own_folder}/', 'File "')
        return ADDRESS.sub("0x...", text.replace(self._scratch, "SCRATCH"))

    @property
    def pid(self) -> int:
        return self._pid

    def let_go(self) -> None:
        """Leaves it running, with no pipes."""
        self._drain()
        self._pid = 0
        _close(*self._pipes())

    def end(self, grace: float = 0) -> int:
        pid, self._pid = self._pid, 0
        if not pid:
            return 0
        try:
            status, peak_kb = self._origin.end(pid, grace)
            self._drain()
        finally:
            _close(*self._pipes())
        self._meter.peak_mb = max(self._meter.peak_mb, peak_kb / 1024)
        return status


def _close(*pipes: int) -> None:
    for pipe in pipes:
        os.close(pipe)
