"""The referee's side of the binary protocol for Python bots. serving.py is the bot's side."""

from typing import final

from arena.engine import codec
from arena.engine.moves import Move
from arena.engine.view import View
from arena.referee import starting, wire
from arena.referee.bot_process import BotProcess
from arena.store.records import FaultKind


@final
class PythonBot(BotProcess):
    _views: codec.ViewEncoder

    def launch(self) -> list[str]:
        self.class_name, *games = starting.start(self).split("\n")
        return games or [""]

    def send_start(self, view: View, seed: int) -> None:
        self._views = codec.ViewEncoder()
        message = wire.message(wire.START)
        message.byte(view.seat)
        message.number(seed)
        self._views.write(view, message)
        self.ask(wire.finish_message(message), self.limits.start_seconds)

    def send_choose(self, view: View) -> Move:
        code = self._send_view(wire.CHOOSE, view)
        move = codec.legal_move_by_code(view, code) if isinstance(code, int) else None
        if move is None:
            self.process.fault(FaultKind.ILLEGAL_MOVE, "sent a garbled reply")
        return move

    def send_finish(self, view: View) -> str:
        left = self._send_view(wire.FINISH, view)
        if not left:
            return ""
        return "threads" if left == wire.LEFT_THREADS else "child processes"

    def _send_view(self, kind: int, view: View) -> object:
        message = wire.message(kind)
        if self.has_time_bank and kind == wire.CHOOSE:
            message.number(int(self.bank * wire.TICKS_PER_SECOND))
        self._views.write(view, message)
        return self.ask(wire.finish_message(message), self.move_seconds)
