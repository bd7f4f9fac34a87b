"""The `arena` command. It imports only the subcommand that is used, so that `arena --help` starts quickly."""

import sys
from importlib import import_module
from inspect import getdoc
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

import arena
from arena.cli.commands import COMMANDS
from arena.errors import ArenaError
from arena.games import TITLES

SUMMARIES = {name: summary for group in COMMANDS.values() for name, summary in group.items()}


def load_command(name: str) -> Any:
    function = import_module(f"arena.cli.commands.{name}").command
    single = typer.Typer(add_completion=False, rich_markup_mode=None)
    single.command(name, help=f"{SUMMARIES[name]}\n\n{getdoc(function) or ''}")(function)
    return typer.main.get_command(single)


class LazyGroup(TyperGroup):
    """Holds a placeholder for each command, which is enough for completion and for suggesting a spelling."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = {name: TyperCommand(name, help=summary) for name, summary in SUMMARIES.items()}

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in SUMMARIES:
            self.commands[args[0]] = load_command(args[0])
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, SUMMARIES))
        for heading, group in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in group.items()])


app = typer.Typer(
    cls=LazyGroup,
    help=f"Leagues for bots that play {TITLES}. Try `arena run`.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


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
        _exit_with(error)
    except Exception as error:
        from arena.plugins import bug_reports

        if not bug_reports.plugin_location(error):
            raise
        _exit_with(bug_reports.bug_error(error))


def _exit_with(error: Exception) -> None:
    from arena.cli.terminal import say

    say(str(error))
    sys.exit(getattr(error, "exit_status", 1))
