"""A bot at a table: starts its process when one is needed, and speaks its protocol."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from arena.engine.game import Setup
from arena.engine.moves import IllegalMove
from arena.engine.state import State
from arena.engine.view import as_plain_data
from arena.entrants.program import Program
from arena.games import GAMES, game_id
from arena.plugins.limits import Limits
from arena.referee import conduct, wire
from arena.sandbox import confinement, scratch
from arena.sandbox.launcher import Interference, Launcher
from arena.sandbox.logs import Log
from arena.sandbox.process import NOT_THE_BOTS, BotFault, Process
from arena.store.records import BotReport, FaultKind

JSON_PROTOCOL = 1
IN_FINISH = "A fault in finish, which changes no result: "
DEEPEST_REPLY = 200  # Each version of Python gives up at another depth.


@dataclass(frozen=True)
class Conditions:
    """What all bots of a league run under."""

    limits: Limits = Limits()  # noqa: RUF009 - it is frozen
    confined: bool = True
    secrets: tuple[str, ...] = ()
    """Paths that no grant opens."""
    share: scratch.Room = scratch.Room()  # noqa: RUF009 - it is a tuple

    @property
    def room(self) -> scratch.Room:
        return self.share.within(self.limits.memory_mb)


def _reply_length(data: bytes) -> int:
    if len(data) < 4:
        return 0
    length = 4 + (data[2] | data[3] << 8) if wire.TEXT <= data[0] <= wire.FAULT else 4
    return length if len(data) >= length else 0


def _line_length(data: bytes) -> int:
    return data.find(b"\n") + 1


def _json_object(line: bytes) -> dict[str, Any] | None:
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        return None
    level = [reply]
    for _ in range(DEEPEST_REPLY):
        inner = (item for outer in level if isinstance(outer, list | dict) for item in _items(outer))
        if not (level := [item for item in inner if isinstance(item, list | dict)]):
            return reply if isinstance(reply, dict) else None
    return None


def _items(container: list[Any] | dict[str, Any]) -> Iterable[Any]:
    return container.values() if isinstance(container, dict) else container


class Isolated:
    """A bot in a process of its own. Any fault ends the process, and the next game gets a new one."""

    def __init__(self, program: Program, conditions: Conditions, launcher: Launcher, retry: bool) -> None:
        self.program, self.limits = program, conditions.limits
        self._conditions, self._launcher, self._retry = conditions, launcher, retry
        self._process: Process
        self._running = False
        self._log = Log()
        self._sequence = self._seat = self._events_sent = 0
        self._report = BotReport()
        self.lineage: tuple[str, ...] = ()
        self.room = conditions.room
        self.skips_finish = False

    def load(self) -> list[str]:
        """Starts the process, and gives the games that the bot plays."""
        program, conditions = self.program, self._conditions
        self._process = Process(self._launcher, self.limits, self.room, self._log, self._report, self._retry)
        self._running, self._sequence = True, 0
        readable = confinement.readable_paths(program, conditions.secrets) if conditions.confined else None
        try:
            sizes = (asdict(self.limits), self.room.megabytes)
            self._ask((vars(program), *sizes, confinement.environment(program), readable), 60)
        except BotFault as fault:
            raise Interference(f"a process for {program.name} could not be set up: {fault.detail}") from None
        self._process.shows_its_stack = not program.command
        games = self._greet() or list(GAMES)
        self._note_start()
        return games

    def start(self, state: State, seat: int, seed: int) -> None:
        try:
            if not self._running:
                self.load()
            self._process.begin_game()
            self._seat, self._events_sent = seat, 0
            self._start(state, seed)
        except BotFault as fault:
            fault.kind = FaultKind.NO_START
            raise
        self._note_start()

    def _note_start(self) -> None:
        self._report.start_seconds = max(self._report.start_seconds, self._process.spent)

    def choose(self, state: State) -> int:
        code = self._choose(state)
        report, spent = self._report, self._process.spent
        report.decisions += 1
        report.seconds += spent
        report.waited += self._process.waited
        if spent > report.slowest:
            report.slowest = spent
        return code

    def finish(self, state: State) -> None:
        if self.skips_finish or conduct.keeps_hanging(self._report, conduct.HANGS_IN_A_SEATING):
            self.stop()  # As after a hang, so that no process starts a game with the last one unfinished.
            return
        try:
            left = self._finish(state)
        except BotFault as fault:
            self._report.hangs += fault.kind == FaultKind.TIMEOUT
            self._log.add(f"{IN_FINISH}{fault.detail}\n".encode())
            self.stop()
            return
        self._report.finishes += 1
        if left:
            what = "threads" if left == wire.LEFT_THREADS else "child processes"
            self._process.fault(FaultKind.CRASH, f"left {what} running after the game")

    def stop(self) -> None:
        if self._running:
            self._running = False
            self._process.end()

    def is_over_its_room(self) -> bool:
        return self._running and self._process.is_over_its_room()

    def report(self) -> BotReport:
        self._report.log = NOT_THE_BOTS.sub("", str(self._log))
        return self._report

    def _ask(self, message: tuple[object, ...], allowance: float) -> Any:
        self._sequence = sequence = self._sequence + 1 & 255
        reply = self._process.exchange(wire.frame(message), _reply_length, allowance)
        if reply[1] == sequence:
            if reply[0] == wire.NUMBER:
                return reply[2] | reply[3] << 8
            text = reply[4 : 4 + wire.LONGEST_TEXT].decode(errors="replace")
            if reply[0] == wire.TEXT:
                return text
            kind, _, detail = text.partition("\n")
            if reply[0] == wire.FAULT and kind in tuple(FaultKind):
                self._process.fault(FaultKind(kind), detail)
        self._process.fault(FaultKind.ILLEGAL_MOVE, "sent a garbled reply")

    def _greet(self) -> list[str]:
        claim, _, lineage = str(self._ask((wire.LOAD,), self.limits.start_seconds)).partition("\n")
        self.lineage = tuple(lineage.split())
        return [game for game in GAMES if game in claim.split()]

    def _news(self, state: State) -> tuple[bytes, list[int], list[int]]:
        table, legal, events = state._seen(self._seat, self._events_sent)
        self._events_sent += events.size
        return table, legal, events.as_list()

    def _start(self, state: State, seed: int) -> None:
        setup: Setup = state._setup
        rules = (setup.game.id, setup.players, dict(setup.options))
        self._ask((wire.START, *self._news(state), self._seat, seed, rules), self.limits.start_seconds)

    def _choose(self, state: State) -> int:
        table, legal, events = self._news(state)
        code = self._ask((wire.CHOOSE, table, legal, events), self.limits.move_seconds)
        if not (isinstance(code, int) and state._legal.has(code)):
            self._process.fault(FaultKind.ILLEGAL_MOVE, "sent a garbled reply")
        return code

    def _finish(self, state: State) -> object:
        return self._ask((wire.FINISH, *self._news(state)), self.limits.move_seconds)


class Command(Isolated):
    """A program in any language, which speaks the JSON lines of docs/protocol.md."""

    def _tell(self, allowance: float, **message: object) -> dict[str, Any]:
        line = self._process.exchange(json.dumps(message).encode() + b"\n", _line_length, allowance)
        if (reply := _json_object(line)) is None:
            shown = line.decode(errors="replace").strip()[:200]
            detail = f"replied {shown!r}, which is no JSON object. Print everything else to stderr"
            self._process.fault(FaultKind.ILLEGAL_MOVE, detail)
        return reply

    def _view(self, state: State) -> dict[str, Any]:
        view = as_plain_data(state.view(self._seat), self._events_sent)
        self._events_sent += len(view["events"])
        return view

    def _greet(self) -> list[str]:
        hello = {"protocol": JSON_PROTOCOL, "settings": self.program.settings, "limits": asdict(self.limits)}
        claim = self._tell(self.limits.start_seconds, type="hello", **hello).get("games", list(GAMES))
        try:
            return sorted({game_id(str(game)) for game in (claim if isinstance(claim, list) else [claim])})
        except ValueError as error:
            self._process.fault(FaultKind.NO_START, str(error))

    def _start(self, state: State, seed: int) -> None:
        self._tell(self.limits.start_seconds, type="start", seed=seed, view=self._view(state))

    def _choose(self, state: State) -> int:
        move = self._tell(self.limits.move_seconds, type="choose", view=self._view(state)).get("move")
        try:
            return state._legal_code(move)
        except IllegalMove as error:
            self._process.fault(FaultKind.ILLEGAL_MOVE, str(error))

    def _finish(self, state: State) -> object:
        self._tell(self.limits.move_seconds, type="finish", view=self._view(state))
        return None


def isolate(program: Program, conditions: Conditions, launcher: Launcher, retry: bool = False) -> Isolated:
    return (Command if program.command else Isolated)(program, conditions, launcher, retry)
