"""The referee's view of a bot that runs in its own process. Each protocol subclasses BotProcess."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import Any, Final, NamedTuple

from mypy_extensions import mypyc_attr

from arena.engine.moves import Move
from arena.engine.setup import Setup
from arena.engine.view import View
from arena.entrants.entrant import Entrant
from arena.plugins.clock import NO_BANK
from arena.plugins.games import game_ids
from arena.referee import bench_rules, wire
from arena.referee.note_collector import NoteCollector
from arena.referee.referee import Player
from arena.referee.sandbox_config import SandboxConfig, StartupConfig
from arena.sandbox.backend import (
    InfrastructureError,
    Launcher,
    NeedsColdStart,
    ReusingSpawner,
    Seating,
    Spawner,
    new_attempt,
)
from arena.sandbox.logs import INTERNAL_LINES, OutputLog
from arena.sandbox.process import BotFault, Process, UsageMeter
from arena.store.records import BotReport, FaultKind, Note

SANDBOX_SETUP_SECONDS: Final = 60.0
OVER_ALLOWANCE: Final = "held up its table far beyond its share of the time, or the league's end"


class TimeAllowance(NamedTuple):
    """The time that a bot may take in one seating. A bot that takes more forfeits the rest of the seating."""

    seconds: float = inf
    seconds_per_move: float = 0.0
    """Added for each decision, so that a long game does not use up the allowance."""

    def after(self, used: BotReport) -> TimeAllowance:
        """Return the allowance that remains after the usage in `used`."""
        return self._replace(seconds=self.seconds + self.seconds_per_move * used.decisions - used.held)


class TrialFinished(Exception):
    """A bot has been timed for long enough, in a game that does not count."""


@mypyc_attr(allow_interpreted_subclasses=True)
class BotProcess(Player):
    """A bot's process starts on first use. Any fault ends it, and the next game starts a new one."""

    def __init__(
        self, entrant: Entrant, setup: Setup | None, sandbox: SandboxConfig, launcher: Launcher, retry: bool
    ) -> None:
        self.entrant, self.setup, self.limits = entrant, setup, sandbox.limits
        self.move_seconds = sandbox.limits.move_seconds
        self.process: Process
        self.class_name = self.finish_fault = ""
        self.scratch_quota = sandbox.scratch_quota
        self.skips_finish = False
        self.has_time_bank = sandbox.limits.game_seconds is not None
        self.bank = sandbox.limits.game_seconds or NO_BANK
        """What is left of `game_seconds`."""
        self._allowance, self._trial_seconds = TimeAllowance(), inf
        self._has_time_limit = False
        self.reply_note: object = None
        self._notes, self._takes_notes = NoteCollector(), False
        self._is_silent = entrant.is_preloaded
        self.seating: Seating | None = None
        """If this is None, the bot always starts cold."""
        self.warm_key = ""
        """The bot's key among its worker's warm parents."""
        self.sandbox, self.launcher, self._retry = sandbox, launcher, retry
        self._running = self._has_started = self._is_reusable = self._is_between_games = False
        self._log = OutputLog()
        self._sequence = 0
        self._report = BotReport()
        # These change at every move. Compiled code updates them faster here, and `report` copies them over.
        self._meter = UsageMeter()
        self._decisions = 0
        self._move_times: list[float] = []
        self._seconds = self._waited = self._slowest = 0.0

    def limit_time(self, allowance: TimeAllowance, trial_seconds: float) -> None:
        """`trial_seconds` is the total time that the bot's decisions may take before `TrialFinished` is raised."""
        self._allowance, self._trial_seconds, self._has_time_limit = allowance, trial_seconds, True

    @property
    def busy_seconds(self) -> float:
        """The total time for which the bot has occupied its worker."""
        return self._meter.total_seconds + self._meter.total_waited

    def _check_time_limit(self) -> None:
        if not self._has_time_limit:
            return
        if self._seconds + self._waited > self._trial_seconds:
            raise TrialFinished
        if self.busy_seconds > self._allowance.seconds + self._allowance.seconds_per_move * self._decisions:
            raise BotFault(FaultKind.TIMEOUT, OVER_ALLOWANCE)

    def load(self) -> list[str]:
        """Start the process, and return the games that the bot plays."""
        claimed = self.launch()
        try:
            games = game_ids(claimed)
        except ValueError as error:
            self.process.fault(FaultKind.NO_START, str(error))
        return games

    def attach(self, spawner: Spawner, extra: list[int]) -> None:
        """Start a new, empty process and connect to it."""
        self.process = Process(
            spawner, self.limits, self.scratch_quota, self._log, self._meter, retry=self._retry, extra=extra
        )
        self.process.bot_folder, self.process.move_times = self.entrant.start_folder(), self._move_times
        self._running, self._has_started, self._sequence = True, True, 0
        self._is_reusable, self._is_between_games = isinstance(spawner, ReusingSpawner), False

    def enter_sandbox(self, config: StartupConfig) -> None:
        try:
            self.ask(wire.pickled_message(wire.CONFINE, config), SANDBOX_SETUP_SECONDS)
        except BotFault as fault:
            raise InfrastructureError(
                f"a process for {self.entrant.name} could not be set up: {fault.detail}"
            ) from None

    def start(self, view: View, seed: int) -> None:
        self.bank = self.limits.game_seconds or NO_BANK
        self._move_times.clear()
        if not self._is_silent:
            self._notes, self._takes_notes = NoteCollector(), True
        self._check_time_limit()
        self._begin_game(view, seed)

    def _begin_game(self, view: View, seed: int) -> None:
        try:
            if not self._running:
                self.load()
            self._is_between_games = False
            self.process.begin_game()
            self._log.recent, self.reply_note = b"", None
            self.send_start(view, seed)
        except BotFault as fault:
            fault.kind = FaultKind.NO_START
            raise
        self.record_start_time()

    def rejoin(self, view: View, seed: int, decisions: Sequence[tuple[View, Move]]) -> None:
        """Replay the bot's earlier decisions in a new process, to rebuild its memory of the game.

        The recorded moves stand. If the bot now chooses a different move, it would remember the wrong game. In that
        case it gets another process, which sees only the start of the game and then the current position.
        """
        self._report.restarts += self._has_started
        self._takes_notes = not self._is_silent and not self._notes.is_full
        self._restart(view, seed)
        if not self._replay_matches(decisions):
            self._restart(view, seed)
        self.process.take_output()
        self._log.recent, self.reply_note = b"", None

    def _restart(self, view: View, seed: int) -> None:
        self.stop()
        if self.seating:
            self.seating = new_attempt(self.seating.rotation, self.seating.block)
        self._begin_game(view, seed)

    def _replay_matches(self, decisions: Sequence[tuple[View, Move]]) -> bool:
        try:
            return all(self.send_choose(view) == move for view, move in decisions)
        except BotFault as fault:
            if fault.was_killed:
                raise
            return False

    def record_start_time(self) -> None:
        self._report.start_seconds = max(self._report.start_seconds, self.process.spent)

    def choose(self, view: View) -> Move:
        self._check_time_limit()
        self.process.bank = self.bank
        move = self.send_choose(view)
        self.process.bank = NO_BANK
        if self.has_time_bank:
            self.bank -= self.process.spent + self.process.waited
            if self.bank < 0:
                self.process.fault_on_empty_bank(-self.bank, is_running=False)
        self._move_times.append(self.process.spent + self.process.waited)
        self._decisions += 1
        self._seconds += self.process.spent
        self._waited += self.process.waited
        self._slowest = max(self._slowest, self.process.spent)
        return move

    def finish(self, view: View) -> None:
        if self.skips_finish or bench_rules.keeps_hanging(self._report, bench_rules.MAX_HANGS_PER_SEATING):
            self.stop()  # No process may start a game while its previous game is unfinished.
            return
        try:
            left = self.send_finish(view)
        except NeedsColdStart:
            self._report.restarts += 1
            self.stop()
            return
        except BotFault as fault:
            self._report.restarts += fault.was_killed
            self._report.hangs += fault.kind == FaultKind.TIMEOUT
            self.finish_fault = fault.detail
            self._log.add(f"A fault in finish, which changes no result: {fault.detail}\n".encode())
            self.stop()
            return
        self._report.finishes += 1
        if left:
            self.process.fault(FaultKind.CRASH, f"left {left} running after the game. End them in `finish`.")
        self._is_between_games = True

    def notes(self) -> list[Note] | None:
        if not self._takes_notes:
            return None
        if self._running:
            self.process.take_output()
        if self.reply_note is None and not self._log.recent:
            return None
        notes = self._notes.read(self._log.recent, self.reply_note)
        self._log.recent, self.reply_note, self._takes_notes = b"", None, not self._notes.is_full
        return notes

    def stop(self) -> None:
        if self._running:
            self._running = False
            if self._is_reusable and self._is_between_games:
                self.process.detach()
            else:
                self.process.end()

    def cold_start_reason(self) -> str:
        """Return why the bot must start cold, or "" if it need not."""
        return self.launcher.cold_start_reasons.get(self.warm_key, "")

    def is_over_quota(self) -> bool:
        return self._running and self.process.is_over_quota()

    def report(self) -> BotReport:
        return replace(
            self._report,
            decisions=self._decisions,
            seconds=self._seconds,
            waited=self._waited,
            slowest=self._slowest,
            total_seconds=self._meter.total_seconds,
            total_waited=self._meter.total_waited,
            peak_mb=self._meter.peak_mb,
            log=INTERNAL_LINES.sub("", str(self._log)),
        )

    def ask(self, message: bytes, allowance: float) -> Any:
        """Send a message in the binary protocol, which every process starts with, and return the reply."""
        self._sequence = sequence = self._sequence + 1 & 255
        reply = self.process.exchange(message, wire.REPLIES, allowance)
        if reply[1] == sequence:
            if reply[0] == wire.NUMBER:
                return reply[2] | reply[3] << 8
            text = reply[wire.HEADER_SIZE :][: wire.MAX_TEXT_BYTES].decode(errors="replace")
            if reply[0] == wire.TEXT:
                return text
            kind, _, detail = text.partition("\n")
            if reply[0] == wire.FAULT and kind in tuple(FaultKind):
                self.process.fault(FaultKind(kind), detail)
        self.process.fault(FaultKind.ILLEGAL_MOVE, "sent a garbled reply")

    # Each protocol implements the methods below.

    def launch(self) -> list[str]:
        """Start a process, and return the games that the bot says it plays, in its own spelling."""
        raise NotImplementedError

    def send_start(self, view: View, seed: int) -> None:
        raise NotImplementedError

    def send_choose(self, view: View) -> Move:
        raise NotImplementedError

    def send_finish(self, view: View) -> str:
        """Return a description of what the bot left running, or ""."""
        raise NotImplementedError
