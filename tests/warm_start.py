"""Starts `arena`, its workers and their supervisors by forking processes that have done their imports.

Imports are most of a short command's time. Each of those is still a process of its own.
A test that needs the real start-up passes `cold=True` to `Organiser.start` or `Organiser.arena`.
"""

import atexit
import gc
import json
import os
import select
import signal
import site
import socket
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

from arena.engine.compiled import is_compiled

# Not `arena.cli.terminal`, whose consoles look at the streams and the variables as they are imported.
PRELOADED = (
    *("arena.runner", "arena.checking.compliance", "rustworkx", "arena.reports.bot_details"),
    *("arena.games.four_armies.game", "arena.games.reinforcements.game", "numpy.random", "plotext"),
    *("arena.workers.worker", "arena.site.publisher", "arena.tools.versus", "arena.tools.dry_run"),
    *("arena.reports.crosstable", "arena.reports.export", "arena.reports.game_list", "arena.tools.debug.session"),
    *("arena.formats.round_robin", "arena.formats.swiss", "arena.formats.knockout", "arena.formats.ladder"),
    *("arena.cli.params", "arena.cli.render.data", "arena.engine.network", "email.parser", "platformdirs"),
    *("rich.live", "rich.table", "rich.markdown", "rich.progress_bar"),
)
LONGEST_SECONDS = 600


@cache
def _server():
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # A process with threads cannot safely fork.
    with theirs:
        server = subprocess.Popen([sys.executable, "-P", __file__], stdin=theirs, env=variables)
    atexit.register(lambda: ours.close() or server.wait())
    return ours


class WarmArena(subprocess.Popen):
    """Like `Popen` of the `arena` command. Its parent is a process that reports its id, and then its status."""

    def __init__(self, arguments, cwd, env, real_processes, **streams):
        self._request = json.dumps([arguments, str(cwd), env, real_processes]).encode()
        super().__init__(arguments, **streams)

    def _execute_child(self, *arguments):
        pipes = arguments[10:16]
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            socket.send_fds(_server(), [self._request], [pipes[0], pipes[3], pipes[5], theirs.fileno()])
        self._close_pipe_fds(*pipes)
        self._parent, self.pid = ours, int(ours.recv(32))

    def wait(self, timeout=None):
        if self.returncode is None:
            if not select.select([self._parent], [], [], timeout)[0]:
                raise subprocess.TimeoutExpired(self.args, timeout)
            with self._parent:
                self.returncode = int(self._parent.recv(32))
        return self.returncode

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            return self.wait(0)


def _open_paths():
    """As a new Python does."""
    sys.path[:0] = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    sys.modules.pop("sitecustomize", None)
    site.execsitecustomize()


def _become_arena(arguments, folder, variables, real_processes):
    signal.alarm(LONGEST_SECONDS)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    sys.argv = sys.orig_argv = ["arena", *arguments]
    _open_paths()
    if not real_processes and not is_compiled():  # Compiled code checks the types that a stand-in replaces.
        import_module("in_process").skip_processes_for_trusted_bots()
    if not is_compiled():  # The analysis in `arena show` takes seconds. tests/compiled and the tutorial test it.
        import_module("arena.reports.bot_details").QUICK = None
    tempfile.tempdir = None
    try:
        import_module("arena.cli").main()
    except SystemExit as stop:
        return stop.code or 0
    except BaseException:
        traceback.print_exc()
        return 1
    finally:  # This process ends with `os._exit`, which skips the deletion that a real exit does.
        import_module("arena.store.migrations").delete_copies()
    return 0


def _preload():
    import typer

    from arena.cli.app import app as arena
    from arena.engine.game import the_game
    from arena.games.four_armies.game import FourArmiesGame
    from arena.games.reinforcements.game import ReinforcementsGame

    def command(count: int = 0, folder: Path = Path()): ...

    for name in PRELOADED:
        import_module(name)
    app = typer.Typer()
    app.command()(command)
    app(["--count", "1"], standalone_mode=False)  # Typer imports its validators when they are first used.
    typer.main.get_command = cache(typer.main.get_command)
    typer.main.get_command(arena)
    assert the_game(FourArmiesGame).catalogue and the_game(ReinforcementsGame).catalogue


class _ForkedWorker:
    """Takes the place of `subprocess.Popen` in the pool."""

    def __init__(self, command, pass_fds, **_):
        self.pid = os.fork()
        if self.pid == 0:
            try:
                _keep_only(os.open(os.devnull, os.O_RDONLY), *pass_fds, _ForkedSupervisor.server.fileno())
                for number in (signal.SIGTERM, signal.SIGHUP):
                    signal.signal(number, signal.SIG_DFL)
                sys.argv = command[command.index("-m") + 1 :]
                import_module(sys.argv[0]).main()
            finally:
                os._exit(0)

    def kill(self):
        os.kill(self.pid, signal.SIGKILL)

    def wait(self):
        os.waitpid(self.pid, 0)


def _keep_only(stdin, *others):
    """Closes every other descriptor, and sends the output nowhere."""
    os.dup2(stdin, 0)
    for number in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), number)
    for number in {*map(int, os.listdir("/proc/self/fd"))} - {0, 1, 2, *others}:
        os.closerange(number, number + 1)


class _ForkedSupervisor:
    """Takes the place of `subprocess.Popen` in a launcher. It comes from a server that has never seen a league."""

    server = None

    def __init__(self, command, stdin, env, **_):
        request = json.dumps([command[command.index("-m") + 1 :], env, os.getcwd()]).encode()
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                socket.send_fds(self.server, [request], [stdin, theirs.fileno()])
            pid, (self._handle,), _, _ = socket.recv_fds(ours, 32, 1)
        self.pid = int(pid)

    def wait(self):
        select.select([self._handle], [], [])
        os.close(self._handle)


def _become_a_supervisor(arguments, variables, folder, control, reply):
    from arena.sandbox.linux import supervisor, syscalls

    socket.send_fds(socket.socket(fileno=os.dup(reply)), [b"%d" % os.getpid()], [syscalls.pidfd_open(os.getpid())])
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()
    _keep_only(control)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    _open_paths()
    sys.argv, sys.modules["__main__"], tempfile.tempdir = arguments, supervisor, None
    supervisor.main()


def _serve_supervisors():
    import_module("arena.sandbox.linux.supervisor")
    import_module("arena.referee.host").preload()
    _fork_for_each_request(lambda request, descriptors: _become_a_supervisor(*json.loads(request), *descriptors))


def _fork_for_each_request(serve):
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    requests = socket.socket(fileno=0)
    gc.freeze()
    while True:
        request, descriptors, _, _ = socket.recv_fds(requests, 1 << 16, 4)
        if not request:
            return
        if os.fork() == 0:
            try:
                serve(request, descriptors)
            finally:
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)


def _fork_workers_and_supervisors():
    from arena.sandbox.linux import launcher
    from arena.workers import pool

    _ForkedSupervisor.server, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        variables = {"PYTHONHASHSEED": "0", "LANG": "C.UTF-8"}
        subprocess.Popen([sys.executable, "-P", __file__, "supervisors"], stdin=theirs, stdout=2, env=variables)
    pool.subprocess = SimpleNamespace(Popen=_ForkedWorker, DEVNULL=None)
    launcher.subprocess = SimpleNamespace(Popen=_ForkedSupervisor, DEVNULL=None)


def _start_and_report(request, descriptors):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if (child := os.fork()) == 0:
        status = 1
        try:
            for number, descriptor in enumerate(descriptors):
                if number < 3:
                    os.dup2(descriptor, number)
                os.close(descriptor)
            sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115 - the old ones remember the server's files
            sys.stderr = open(2, "w", 1, errors="backslashreplace", closefd=False)  # noqa: SIM115
            status = _become_arena(*json.loads(request))
            sys.stdout.flush()
        finally:
            os._exit(status)
    report = descriptors[3]
    _keep_only(report)
    os.write(0, b"%d" % child)
    os.write(0, b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def _serve():
    _fork_workers_and_supervisors()
    _preload()
    gc.set_threshold(50_000)  # As in conftest.py.
    sys.path.append(os.path.dirname(__file__))
    import_module("in_process")
    sys.path.pop()
    _fork_for_each_request(_start_and_report)


if __name__ == "__main__":
    _serve_supervisors() if sys.argv[1:] == ["supervisors"] else _serve()
