"""A bot in a process of its own, as the referee sees it, whichever protocol it speaks."""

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
from arena.referee import conduct, wire
from arena.referee.notebook import Notebook
from arena.referee.players import Player
from arena.referee.sandbox_config import Instructions, SandboxConfig
from arena.referee.seating import Seating, new_attempt
from arena.sandbox.launcher import Interference, Launcher
from arena.sandbox.logs import NOT_THE_BOTS, Log
from arena.sandbox.origin import Origin
from arena.sandbox.process import BotFault, Meter, Process
from arena.sandbox.warm_parent import NeedsAColdStart
from arena.store.records import BotReport, FaultKind, Note

SECONDS_TO_CONFINE: Final = 60.0
LATE: Final = "held up its table far beyond its share of the time, or the league's end"


class Allowance(NamedTuple):
    """The time that a bot may take in one seating. A bot that takes more forfeits the rest of the seating."""

    seconds: float = inf
    seconds_a_move: float = 0.0
    """Added for each decision, so that a long game does not use up the allowance."""

    def after(self, used: BotReport) -> Allowance:
        """Return what is left for a bot that has already used that much."""
        return self._replace(seconds=self.seconds + self.seconds_a_move * used.decisions - used.held)


class TrialIsOver(Exception):
    """A bot has been timed for long enough, in a game that does not count."""


@mypyc_attr(allow_interpreted_subclasses=True)
class BotProcess(Player):
    """The process starts when it is needed. Any fault ends it, and the next game gets a new one."""

    def __init__(
        self, entrant: Entrant, setup: Setup | None, conditions: SandboxConfig, launcher: Launcher, retry: bool
    ) -> None:
        self.entrant, self.setup, self.limits = entrant, setup, conditions.limits
        self.move_seconds = conditions.limits.move_seconds
        self.process: Process
        self.class_name = self.finish_fault = ""
        self.room = conditions.room
        self.skips_finish = False
        self.has_a_bank = conditions.limits.game_seconds is not None
        self.bank = conditions.limits.game_seconds or NO_BANK
        """What is left of `game_seconds`."""
        self._allowance, self._trial_seconds = Allowance(), inf
        self._has_a_time_limit = False
        self.answered_note: object = None
        self._notebook, self._takes_notes = Notebook(), False
        self._is_silent = entrant.is_preloaded
        self.seating: Seating | None = None
        """Without one, it starts cold."""
        self.known_as = ""
        """To its worker's warm parents."""
        self.conditions, self.launcher, self._retry = conditions, launcher, retry
        self._running = self._has_had_a_process = False
        self._log = Log()
        self._sequence = 0
        self._report = BotReport()
        # What changes at every move is kept where compiled code reaches it quickly, until `report` is asked.
        self._meter = Meter()
        self._decisions = 0
        self._move_times: list[float] = []
        self._seconds = self._waited = self._slowest = 0.0

    def limit_time(self, allowance: Allowance, trial_seconds: float) -> None:
        """`trial_seconds` is how long its decisions may take in all, before TrialIsOver is raised."""
        self._allowance, self._trial_seconds, self._has_a_time_limit = allowance, trial_seconds, True

    @property
    def held(self) -> float:
        """How long it has kept its worker."""
        return self._meter.total_seconds + self._meter.total_waited

    def _check_the_time(self) -> None:
        if not self._has_a_time_limit:
            return
        if self._seconds + self._waited > self._trial_seconds:
            raise TrialIsOver
        if self.held > self._allowance.seconds + self._allowance.seconds_a_move * self._decisions:
            raise BotFault(FaultKind.TIMEOUT, LATE)

    def load(self) -> list[str]:
        """Starts the process, and gives the games that the bot plays."""
        claimed = self.launch()
        try:
            games = game_ids(claimed)
        except ValueError as error:
            self.process.fault(FaultKind.NO_START, str(error))
        return games

    def attach(self, origin: Origin, extra: list[int]) -> None:
        """To a new process."""
        self.process = Process(origin, self.limits, self.room, self._log, self._meter, self._retry, extra)
        self.process.own_folder, self.process.move_times = self.entrant.start_folder(), self._move_times
        self._running, self._has_had_a_process, self._sequence = True, True, 0

    def confine(self, instructions: Instructions) -> None:
        try:
            self.ask(wire.pickled(wire.CONFINE, instructions), SECONDS_TO_CONFINE)
        except BotFault as fault:
            raise Interference(f"a process for {self.entrant.name} could not be set up: {fault.detail}") from None

    def start(self, view: View, seed: int) -> None:
        self.bank = self.limits.game_seconds or NO_BANK
        self._move_times.clear()
        if not self._is_silent:
            self._notebook, self._takes_notes = Notebook(), True
        self._check_the_time()
        self._begin_game(view, seed)

    def _begin_game(self, view: View, seed: int) -> None:
        try:
            if not self._running:
                self.load()
            self.process.begin_game()
            self._log.fresh, self.answered_note = b"", None
            self.send_start(view, seed)
        except BotFault as fault:
            fault.kind = FaultKind.NO_START
            raise
        self.note_start()

    def rejoin(self, view: View, seed: int, decisions: Sequence[tuple[View, Move]]) -> None:
        """Take a new process through the bot's earlier decisions, so that it remembers what the old one did.

        The recorded moves stand. A bot that now chooses another move would remember the wrong game. So it gets
        another process, which sees only the start of the game and then the present position.
        """
        self._report.restarts += self._has_had_a_process
        self._takes_notes = not self._is_silent and not self._notebook.is_full
        self._begin_in_a_new_process(view, seed)
        if not self._repeats(decisions):
            self._begin_in_a_new_process(view, seed)
        self.process.take_output()
        self._log.fresh, self.answered_note = b"", None

    def _begin_in_a_new_process(self, view: View, seed: int) -> None:
        self.stop()
        if self.seating:
            self.seating = new_attempt(self.seating.rotation, self.seating.block)
        self._begin_game(view, seed)

    def _repeats(self, decisions: Sequence[tuple[View, Move]]) -> bool:
        try:
            return all(self.send_choose(view) == move for view, move in decisions)
        except BotFault as fault:
            if fault.was_killed:
                raise
            return False

    def note_start(self) -> None:
        self._report.start_seconds = max(self._report.start_seconds, self.process.spent)

    def choose(self, view: View) -> Move:
        self._check_the_time()
        self.process.bank = self.bank
        move = self.send_choose(view)
        self.process.bank = NO_BANK
        if self.has_a_bank:
            self.bank -= self.process.spent + self.process.waited
            if self.bank < 0:
                self.process.overdraw_bank(-self.bank, stuck=False)
        self._move_times.append(self.process.spent + self.process.waited)
        self._decisions += 1
        self._seconds += self.process.spent
        self._waited += self.process.waited
        self._slowest = max(self._slowest, self.process.spent)
        return move

    def finish(self, view: View) -> None:
        if self.skips_finish or conduct.keeps_hanging(self._report, conduct.HANGS_IN_A_SEATING):
            self.stop()  # As after a hang, so that no process starts a game with the last one unfinished.
            return
        try:
            left = self.send_finish(view)
        except NeedsAColdStart:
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
            self.process.fault(FaultKind.CRASH, f"left {left} running after the game")

    def notes(self) -> list[Note] | None:
        if not self._takes_notes:
            return None
        if self._running:
            self.process.take_output()
        if self.answered_note is None and not self._log.fresh:
            return None
        notes = self._notebook.read(self._log.fresh, self.answered_note)
        self._log.fresh, self.answered_note, self._takes_notes = b"", None, not self._notebook.is_full
        return notes

    def stop(self) -> None:
        if self._running:
            self._running = False
            self.process.end()

    def obstacle(self) -> str:
        """Why it must start cold; empty if it need not."""
        return self.launcher.warm.obstacles.get(self.known_as, "")

    def is_over_its_room(self) -> bool:
        return self._running and self.process.is_over_its_room()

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
            log=NOT_THE_BOTS.sub("", str(self._log)),
        )

    def ask(self, message: bytes, allowance: float) -> Any:
        """In the private protocol, which every process speaks until it is confined. Gives a number or a text."""
        self._sequence = sequence = self._sequence + 1 & 255
        reply = self.process.exchange(message, wire.REPLIES, allowance)
        if reply[1] == sequence:
            if reply[0] == wire.NUMBER:
                return reply[2] | reply[3] << 8
            text = reply[wire.HEADER_SIZE :][: wire.LONGEST_TEXT].decode(errors="replace")
            if reply[0] == wire.TEXT:
                return text
            kind, _, detail = text.partition("\n")
            if reply[0] == wire.FAULT and kind in tuple(FaultKind):
                self.process.fault(FaultKind(kind), detail)
        self.process.fault(FaultKind.ILLEGAL_MOVE, "sent a garbled reply")

    # Each protocol fills in the rest.

    def launch(self) -> list[str]:
        """Starts a process. Gives the games that the bot claims, as it spells them."""
        raise NotImplementedError

    def send_start(self, view: View, seed: int) -> None:
        raise NotImplementedError

    def send_choose(self, view: View) -> Move:
        raise NotImplementedError

    def send_finish(self, view: View) -> str:
        """Gives what the bot left running, if anything."""
        raise NotImplementedError
