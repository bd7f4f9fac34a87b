"""Starts `arena` by forking a process that has done its imports, which are most of a short command's time.

The command is still a process of its own, with its own folder, variables, streams, workers and bots.
"""

import atexit
import json
import os
import signal
import subprocess
import sys
import tempfile
import traceback
from functools import cache
from importlib import import_module
from pathlib import Path

# Not `arena.cli.terminal`, whose consoles look at the streams and the variables as they are imported.
PRELOADED = (
    *("arena.league.running", "arena.league.compliance", "rustworkx", "arena.league.reports.profile"),
    *("arena.games.four_armies.game", "arena.games.reinforcements.game", "numpy.random", "plotext"),
    *("rich.live", "rich.table", "rich.markdown", "rich.progress_bar"),
)
LONGEST_SECONDS = 600


@cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # A process with threads cannot safely fork.
    server = subprocess.Popen([sys.executable, "-P", __file__], text=True, env=variables, **pipes)
    atexit.register(server.communicate)
    return server


def run(arguments, folder, variables):
    with tempfile.TemporaryDirectory() as scratch:
        streams = [Path(scratch, name) for name in ("stdout", "stderr")]
        request = json.dumps([arguments, folder, variables, streams], default=str)
        print(request, file=_server().stdin, flush=True)
        status = int(_server().stdout.readline())
        return subprocess.CompletedProcess(arguments, status, *(path.read_text("utf-8") for path in streams))


def _become_arena(arguments, folder, variables, streams):
    signal.alarm(LONGEST_SECONDS)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for number, path in enumerate(streams, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    sys.path[:0] = variables["PYTHONPATH"].split(os.pathsep)
    sys.argv = ["arena", *arguments]
    tempfile.tempdir = None
    try:
        import_module("arena.cli").main()
    except SystemExit as stop:
        return stop.code or 0
    except BaseException:
        traceback.print_exc()
        return 1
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


def _serve():
    _preload()
    for line in sys.stdin:
        if (child := os.fork()) == 0:
            status = 1
            try:
                status = _become_arena(*json.loads(line))
                sys.stdout.flush()
            finally:
                os._exit(status)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


if __name__ == "__main__":
    _serve()
