"""The start of a bot's process: it confines itself, and then loads the bot or becomes its program."""

import faulthandler
import os
import pickle
import signal
import sys
import traceback
from importlib import import_module
from typing import NoReturn

from arena.entrants.entrant import PythonEntrant
from arena.entrants.kinds.command import Command
from arena.entrants.kinds.installed import HOUSE_BOTS
from arena.games import BUILT_IN
from arena.plugins import discovery, loading, notes
from arena.plugins.clock import CLOCK
from arena.plugins.games import get_game
from arena.referee import clock_spy, notebook, randomness, wire
from arena.referee.sandbox_config import Instructions
from arena.referee.serving import Line, serve
from arena.sandbox import confinement, forking, standard_library, usage, working_folder
from arena.store.records import FaultKind


def preload() -> None:
    """In the warden, so that no bot's process pays for it."""
    for game in BUILT_IN:
        get_game(game)
    for target, house_bot in HOUSE_BOTS.items():
        if house_bot.is_preloaded:
            discovery.load(target)
    for kind in ("loose_file", "live_class", "package"):
        import_module(f"arena.entrants.kinds.{kind}")


def run(scratch: str) -> NoReturn:
    line = Line()
    instructions: Instructions = pickle.loads(line.receive_pickle())
    try:
        _confine(instructions, scratch)
    except Exception as error:
        line.fail(FaultKind.NO_START, repr(error))
    line.reply()  # From here on, nothing that this process says is trusted.
    try:
        _start(instructions, line, scratch)
    except BaseException as error:
        kind = FaultKind.OUT_OF_MEMORY if isinstance(error, MemoryError) else FaultKind.CRASH
        line.fail(kind, _describe(error))


def _confine(instructions: Instructions, scratch: str) -> None:
    entrant = instructions.entrant
    confinement.limit_resources(instructions.limits.memory_mb, instructions.scratch_mb)
    os.environ.clear()
    working = os.path.normpath(os.path.join(scratch, instructions.layout.working))
    granted = {name: value for name, value in instructions.variables.items() if name in entrant.grants.env}
    os.environ.update(instructions.variables | entrant.variables(instructions.limits, working) | granted)
    os.environ.update(HOME=working, TMPDIR=working)
    sys.dont_write_bytecode = True
    if isinstance(entrant, PythonEntrant):
        _import_games(instructions.games)
    faulthandler.enable(2, all_threads=False)
    faulthandler.register(signal.SIGUSR1, 2, all_threads=False)
    if isinstance(entrant, PythonEntrant):
        entrant.locate_modules(discovery.top_modules(instructions.game_modules))
    if instructions.readable is not None:
        confinement.confine(instructions.readable, [scratch], entrant.grants.network)
        standard_library.adapt()
    os.chdir(working_folder.furnish(scratch, instructions.layout))


def _import_games(games: tuple[str, ...]) -> None:
    for game in games:
        get_game(game)
        if usage.thread_count(os.getpid()) > 1:  # The guards hold only the thread that puts them up.
            raise RuntimeError(f"the game {game} starts a thread at import, so no bot can be confined")


def _start(instructions: Instructions, line: Line, scratch: str) -> NoReturn:
    entrant = instructions.entrant
    if isinstance(entrant, Command):
        entrant.become()
    assert isinstance(entrant, PythonEntrant)
    line.receive()
    entrant.open_paths()
    notes.listeners.append(notebook.send)
    CLOCK.begin(instructions.limits.start_seconds)
    plugin = randomness.load_seeded(entrant, instructions.limits)
    if instructions.spies_on_clocks:
        clock_spy.watch(plugin)
    line.reply_text(wire.TEXT, "\n".join([plugin.class_name, *plugin.games]))
    message = line.receive()
    if message.byte() == wire.PARK:
        line.reply()
        forking.park(scratch, is_confined=instructions.readable is not None)
        line.begin_again()
        message = line.receive()
        message.byte()
    setup = pickle.loads(message.rest())
    line.reply()
    serve(line, plugin, setup)


def _describe(error: BaseException) -> str:
    """The traceback without arena's own frames, and with paths cut to what is equal on every machine."""
    told = traceback.TracebackException.from_exception(error)
    told.stack[:] = [frame for frame in told.stack if not frame.filename.startswith(loading.MACHINERY)]
    text = "".join(told.format()).rstrip()
    for folder in sorted(filter(None, sys.path), key=len, reverse=True):
        text = text.replace(f'File "{folder}/', 'File "')
    return text if len(text) < 4000 else f"{text[:1000]}\n...\n{text[-2500:]}"
