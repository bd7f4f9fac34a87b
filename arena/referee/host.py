"""The inside of a bot's process: it confines itself, loads the bot and answers the referee."""

import faulthandler
import marshal
import os
import random
import signal
import sys
import threading
import traceback
from typing import Any, NoReturn

from arena.engine.game import setup_of
from arena.engine.numbers import numbers
from arena.entrants.program import Program
from arena.plugins import loading
from arena.plugins.limits import Limits
from arena.referee import wire
from arena.sandbox import confinement
from arena.store.records import FaultKind

INBOX, OUTBOX = 3, 4


class Host:
    def __init__(self) -> None:
        self.sequence = 0

    def receive(self) -> Any:
        data = os.read(INBOX, 4096)
        while len(data) < 4 or len(data) < 4 + wire.LENGTH.unpack_from(data)[0]:
            data += os.read(INBOX, 1 << 20) or os._exit(0)
        self.sequence = self.sequence + 1 & 255
        return marshal.loads(data[4:])

    def reply(self, number: int = 0) -> None:
        os.write(OUTBOX, wire.REPLY.pack(wire.NUMBER, self.sequence, number))

    def reply_text(self, tag: int, text: str) -> None:
        body = text.encode(errors="replace")[: wire.LONGEST_TEXT]
        os.write(OUTBOX, wire.REPLY.pack(tag, self.sequence, len(body)) + body)

    def fail(self, kind: FaultKind, detail: str) -> NoReturn:
        try:
            _flush()
            self.reply_text(wire.FAULT, f"{kind}\n{detail}")
        except OSError:
            os.write(2, b"The bot closed its pipe to the referee.\n")
        os._exit(1)

    def run(self, scratch: str) -> NoReturn:
        fields, limits, scratch_mb, variables, readable = self.receive()
        program = Program(**fields)
        try:
            confinement.limit_resources(limits["memory_mb"], scratch_mb)
            _prepare(program, variables, readable, scratch)
        except Exception:
            self.fail(FaultKind.NO_START, traceback.format_exc())
        self.reply()  # From here on, nothing that this process says is trusted.
        try:
            if program.command:
                _become(program.command)
            self.receive()
            loading.open_site(program)
            plugin = loading.load(program, Limits(**limits))
            self.reply_text(wire.TEXT, " ".join(plugin.games) + "\n" + " ".join(plugin.lineage))
            self.serve(plugin)
        except BaseException as error:
            kind = FaultKind.OUT_OF_MEMORY if isinstance(error, MemoryError) else FaultKind.CRASH
            self.fail(kind, _describe(error))

    def serve(self, plugin: loading.Plugin) -> NoReturn:
        threads = threading.active_count()
        setup = None
        while True:
            message = self.receive()
            if message[0] == wire.START:
                _, table, legal, events, seat, seed, rules = message
                history = numbers(events)
                setup = setup or setup_of(*rules)
                view_of, catalogue = setup.game.view, setup.game.catalogue
                bot = plugin.new_bot(seed)
                bot.start(view_of(setup, seat, table, legal, history))
                self.reply()
                continue
            assert setup is not None
            kind, table, legal, events = message
            for event in events:
                history.add(event)
            view = view_of(setup, seat, table, legal, history)
            if kind == wire.CHOOSE:
                move = bot.choose(view)
                code = catalogue.code(move)
                if code not in legal:
                    self.fail(FaultKind.ILLEGAL_MOVE, catalogue.refusal(move, legal))
                self.reply(code)
            else:
                bot.finish(view)
                _flush()
                left_threads = threading.active_count() > threads
                self.reply(wire.LEFT_CHILDREN if _has_children() else wire.LEFT_THREADS * left_threads)


def _prepare(program: Program, variables: dict[str, str], readable: list[str] | None, scratch: str) -> None:
    os.chdir(scratch)
    os.environ.clear()
    os.environ.update(variables, HOME=scratch, TMPDIR=scratch)
    sys.dont_write_bytecode = True
    random.seed(0)  # A fork reseeds it; a bot that uses the global generator should still repeat.
    faulthandler.enable(2, all_threads=False)
    faulthandler.register(signal.SIGUSR1, 2, all_threads=False)
    loading.locate_modules(program)
    if readable is not None:
        confinement.confine(readable, scratch, program.network)


def _become(command: tuple[str, ...]) -> NoReturn:
    os.dup2(INBOX, 0)
    os.dup2(OUTBOX, 1)
    os.closerange(INBOX, OUTBOX + 1)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and exec would keep that.
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execv(command[0], command)
    except OSError as error:
        os.write(2, f"{os.path.basename(command[0])} cannot be run: {error.strerror}\n".encode())
        os._exit(127)


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        try:  # noqa: SIM105 - this runs after every game, and `suppress` is slower
            stream.flush()
        except Exception:
            pass


def _has_children() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _describe(error: BaseException) -> str:
    """The traceback without arena's own frames, and with paths cut to what is equal on every machine."""
    told = traceback.TracebackException.from_exception(error)
    told.stack[:] = [frame for frame in told.stack if not frame.filename.startswith(loading.MACHINERY)]
    text = "".join(told.format()).rstrip()
    for folder in sorted(filter(None, sys.path), key=len, reverse=True):
        text = text.replace(f'File "{folder}/', 'File "')
    return text if len(text) < 4000 else f"{text[:1000]}\n...\n{text[-2500:]}"
