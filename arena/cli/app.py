"""The commands, gathered. Each imports what it needs when it runs, so that `--help` starts quickly."""

import sys
from typing import Annotated

import typer

import arena
from arena.cli.commands import author, organiser, reader
from arena.errors import ArenaError
from arena.games import TITLES

app = typer.Typer(
    help=f"Leagues for bots that play {TITLES}. Try `arena run`.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for group in (organiser, reader, author):
    app.add_typer(group.commands)


def _show_version(asked: bool) -> None:
    if asked:
        from arena.engine.compiled import is_compiled

        print(f"arena {arena.__version__} ({'compiled' if is_compiled() else 'pure Python'} rules)")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and build."),
    ] = False,
) -> None:
    pass


def run() -> None:
    try:
        app(prog_name="arena")
    except (ArenaError, OSError) as error:
        _stop(error)
    except Exception as error:
        from arena.plugins import blame

        if not blame.place_in_a_plugin(error):
            raise
        _stop(blame.bug(error))


def _stop(error: Exception) -> None:
    from arena.cli.terminal import say

    say(str(error))
    sys.exit(getattr(error, "exit_status", 1))
