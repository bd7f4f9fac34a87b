"""`arena debug`, and running a bot in this process for `arena check --debug`."""

import os
import pdb
import sys
import traceback
from bdb import BdbQuit
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic, process_time

from arena.cli.render.notes import show_notes
from arena.cli.terminal import out, say, show_output
from arena.engine.moves import IllegalMove
from arena.entrants.entrant import PythonEntrant
from arena.errors import ArenaError
from arena.plugins import discovery, loading, notes
from arena.plugins.games import GAMES
from arena.plugins.limits import Limits
from arena.safe_text import clean
from arena.sandbox.process import FREE_WAIT
from arena.sandbox.usage import Queueing
from arena.store.records import FaultKind, Note
from arena.tools.debug import Case
from arena.workers.in_process import InProcess

OVERRUNS_SHOWN = 5


@dataclass
class Run:
    has_failed: bool = False
    shows_notes: bool = True


@contextmanager
def in_this_process(entrant: PythonEntrant, post_mortem: bool = False) -> Iterator[Run]:
    """Tells of the bot's exception, and goes on after the block."""
    say("Playing in this process, with no limits and no confinement.")
    run = Run()

    def show(text: str, values: notes.Values) -> None:
        show_notes(clean(entrant.name), [Note(text, values, is_printed=False)] * run.shows_notes)

    notes.listeners.append(show)
    sys.dont_write_bytecode = True
    try:
        entrant.locate_modules(discovery.top_modules(listing.target for listing in GAMES.plugins()))
        os.chdir(entrant.start_folder() or ".")
        entrant.open_paths()
        yield run
    except ArenaError:
        raise
    except BdbQuit:
        run.has_failed = True
    except KeyboardInterrupt as error:
        _tell(error)  # It shows where a bot is stuck.
        raise
    except (Exception, SystemExit) as error:
        run.has_failed = True
        _tell(error)
        if post_mortem:
            pdb.post_mortem(error.__traceback__)


def _tell(error: BaseException) -> None:
    told = traceback.TracebackException.from_exception(error)
    ours = (*loading.MACHINERY, sys.modules["contextlib"].__file__ or "?")
    told.stack[:] = [frame for frame in told.stack if not frame.filename.startswith(ours)]
    say(
        f"Illegal move: {error}"
        if isinstance(error, IllegalMove) and not told.stack
        else "".join(told.format()).rstrip()
    )


class _Timer:
    """Times the bot's calls by the league's rule, and reports those that are over their limit."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._queueing = limits, Queueing(os.getpid())
        self._moves: list[float] = []
        self.overruns = 0
        self._has_stopped = False
        sys.addaudithook(self._notice_a_debugger)

    def _notice_a_debugger(self, event: str, _: object) -> None:
        """Once a debugger has started, the times include the user's and mean nothing."""
        if event == "sys.settrace":
            self._has_stopped = True

    @contextmanager
    def timing(self, what: str, limit: float, is_a_move: bool = False) -> Iterator[None]:
        self._queueing.since_last_asked()
        wall, cpu = monotonic(), process_time()
        yield
        cpu = process_time() - cpu
        if self._has_stopped:
            return
        waited = max(monotonic() - wall - cpu - self._queueing.since_last_asked(), 0)
        self._moves += [cpu + waited] * is_a_move
        if cpu + max(waited - FREE_WAIT, 0) > limit:
            self.overruns += 1
            if self.overruns <= OVERRUNS_SHOWN:
                out.print(f"{what} took {cpu + waited:.3g} s, over the league's limit of {limit:g} s.")

    def conclude(self) -> None:
        if self.overruns > OVERRUNS_SHOWN:
            out.print(f"{self.overruns - OVERRUNS_SHOWN:,} more calls were over the limit.")
        if (bank := self._limits.game_seconds) and sum(self._moves) > bank:
            self.overruns += 1
            out.print(f"Its moves took {sum(self._moves):.3g} s, over the league's {bank:g} s for a game.")
        if self._moves and not self.overruns:
            out.print(f"Its slowest move took {max(self._moves):.3f} s, of {self._limits.move_seconds:g} s.")


def debug(case: Case, post_mortem: bool) -> bool:
    """The game follows its stored moves, whatever the bot answers now."""
    name, fault = clean(case.entrant.name), case.fault
    for remark in case.remarks:
        say(remark)
    if fault and fault.ran_out_of_time:
        out.print("In the league, the bot in this seat ran out of time:")
        show_output(fault.description)
    limits, timer = case.limits, _Timer(case.limits)
    with in_this_process(case.entrant, post_mortem) as run:
        bot, usual_hook, has_differed = InProcess(case.entrant, case.limits), sys.breakpointhook, False
        with timer.timing("start", limits.start_seconds):
            bot.start(case.first_view, case.seed)
        for decision in case.decisions:
            is_last = decision is case.decisions[-1] and case.last_view is None
            run.shows_notes = is_last or not case.is_cut_short
            sys.breakpointhook = usual_hook if run.shows_notes else lambda *_, **__: None
            if is_last:
                out.print(
                    f"Decision {decision.number} of game {case.game}, with {name} in seat {decision.view.seat}:"
                )
            if is_last and fault and fault.kind == FaultKind.TIMEOUT:
                say("The stored game has its timeout here. If it does not come back, Ctrl-C shows where it is.")
            with timer.timing(f"Decision {decision.number}", limits.move_seconds, is_a_move=True):
                move = bot.choose(decision.view)
            differs = decision.stored not in (None, move)
            if is_last or (differs and not has_differed):
                then = f", and the stored game goes on with {decision.stored}" if differs else ""
                out.print(f"At decision {decision.number} it plays {move}{then}.")
            has_differed |= differs
        if case.last_view:
            bot.finish(case.last_view)
    timer.conclude()
    run.has_failed |= timer.overruns > 0
    if not run.has_failed:
        out.print("No exception and no illegal move.")
        if fault and not case.is_cut_short:
            out.print(
                f"In the league its fault was: {fault.kind}. Unless you have mended it, that came from a limit, "
                "a guard, or what the bot kept from earlier games."
            )
    return not run.has_failed
