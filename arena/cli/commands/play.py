"""`arena play`: a person plays one game against bots."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from difflib import get_close_matches
from random import Random
from typing import Annotated

from rich.markdown import Markdown
from rich.table import Table

from arena import spelling
from arena.cli import params
from arena.cli.render import cards
from arena.cli.render.narration import Narrator
from arena.cli.terminal import out, say
from arena.config import game_options
from arena.config.loading import load_rules
from arena.config.model import LeagueRules
from arena.engine.evaluation import evaluation_of
from arena.engine.game import Game
from arena.engine.move_cost import best_move
from arena.engine.moves import Move
from arena.engine.view import View
from arena.errors import InputError
from arena.games import DEFAULT_GAMES
from arena.league.entrants import entrant_from_argument
from arena.plugins.game_check import check_game
from arena.plugins.games import get_game
from arena.referee import seeds
from arena.referee.bot_process import BotProcess
from arena.referee.referee import Player, play_game
from arena.referee.sandbox_config import SandboxConfig
from arena.reports.ending import build_ending
from arena.safe_text import clean
from arena.sandbox.process import BotFault
from arena.store.replay import every_position
from arena.workers.units import new_bot_process, new_launcher

HINT_EFFORT = 2
HELP = """\
Type the number of a move, or its text. You can also type:
  Enter   to see the table and the moves again
  hint    to get a good move
  rules   to read the rules
  help    to see this list
  quit    to leave the game"""


class HumanPlayer(Player):
    def __init__(self, narrator: Narrator) -> None:
        self._narrator, self._game = narrator, narrator.game

    def choose(self, view: View) -> Move:
        by_number = {str(number): move for number, move in enumerate(view.legal_moves, 1)}
        by_text = {str(move): move for move in view.legal_moves}
        commands: dict[str, Callable[[View], None]] = {
            "": self._show_choices,
            "hint": self._show_hint,
            "rules": self._show_rules,
            **dict.fromkeys(("help", "?"), _show_help),
            **dict.fromkeys(("quit", "q", "exit"), _quit),
        }
        self._show_choices(view)
        while True:
            typed = _read_line()
            if meant := spelling.find_match(typed, [*by_number, *by_text]):
                return (by_number | by_text)[meant]
            if command := commands.get(typed.lower()):
                command(view)
                continue
            near = [text for text in by_text if spelling.fold(typed) in spelling.fold(text) and not typed.isdigit()]
            near = (
                near
                or get_close_matches(typed[:100], by_text, n=1, cutoff=0.85)
                or get_close_matches(typed[:100], commands, n=1)
            )
            guess = f' Did you mean "{near[0]}"?' if len(near) == 1 else ""
            out.print(f"{clean(spelling.quote(typed))} is not a legal move.{guess} Type 1 to {len(by_text)}.")

    def finish(self, view: View) -> None:
        self._show_table(view)

    def _show_table(self, view: View) -> None:
        self._narrator.catch_up(view)
        self._narrator.show_boards({view.seat: self._game.board(view)})

    def _show_choices(self, view: View) -> None:
        self._show_table(view)
        self._show_moves(view, view.legal_moves)

    def _show_moves(self, view: View, moves: Sequence[Move]) -> None:
        menu = Table.grid(padding=(0, 2))
        menu.add_column(no_wrap=True)
        for move in moves:
            words = self._game.describe_move(move, self._narrator.names)
            menu.add_row(f"{view.legal_moves.index(move) + 1:>2}) {move}", "" if words == str(move) else words)
        out.print(menu)

    def _show_hint(self, view: View) -> None:
        if evaluation := evaluation_of(self._game):
            out.print("Judging only by what you can see, this move gives the best chance:")
            self._show_moves(view, [best_move(evaluation, view, Random(0), HINT_EFFORT)])
        else:
            out.print(f"{self._game.title} has no evaluation, so arena cannot suggest a move.")

    def _show_rules(self, view: View) -> None:
        out.print(Markdown(self._game.rules_under(view.options)))


def _show_help(_: View) -> None:
    out.print(HELP)


def _quit(_: View) -> None:
    out.print("\nYou left the game.")
    raise SystemExit(0)


def _read_line() -> str:
    try:
        return out.input("Your move (a number, hint, rules, help or quit): ").strip()
    except EOFError:
        return "quit"


class NarratedBot(Player):
    """Wraps a bot, and passes its notes to the narrator."""

    def __init__(self, bot: Player, narrator: Narrator) -> None:
        self._bot, self._narrator = bot, narrator
        self._view: View

    def start(self, view: View, seed: int) -> None:
        self._view = view
        self._bot.start(view, seed)

    def choose(self, view: View) -> Move:
        self._view = view
        return self._bot.choose(view)

    def finish(self, view: View) -> None:
        self._view = view
        self._bot.finish(view)

    def notes(self) -> None:
        if notes := self._bot.notes():
            self._narrator.queue_notes(self._view, notes)

    def stop(self) -> None:
        self._bot.stop()


def _check_supports_game(bot: BotProcess, game: Game) -> None:
    with suppress(BotFault):  # It will fault again at the table, where the fault is reported.
        if game.id not in bot.load():
            problem = f"{bot.entrant.name} does not say that it plays {game.title}"
            if game.id not in DEFAULT_GAMES:
                raise InputError(f"{problem}. Choose a bot that does, such as random.")
            say(f"{problem}, and may forfeit.")
    bot.stop()


def command(
    game: params.GameName,
    opponents: Annotated[
        list[str] | None,
        params.bot_argument("One to three opponents. Default: greedy, or random in a plugin's game."),
    ] = None,
    seat: Annotated[int, params.number("Where you sit.", 0, 3)] = 0,
    seed: params.Seed = None,
    rules_file: params.Rules = None,
    option: params.GameOptions = None,
    read: params.Read = None,
) -> None:
    rules, league = get_game(game), load_rules(rules_file) if rules_file else LeagueRules()
    seats = league.players if rules_file else min(rules.players)
    opponents = opponents or ["greedy" if rules.id in DEFAULT_GAMES else "random"] * (seats - 1)
    if len(opponents) > 3 or seat > len(opponents):
        raise InputError(
            f"seat {seat} with {len(opponents)} opponents does not fit. A table has 2 to 4 seats, from 0."
        )
    setup = rules.setup(
        len(opponents) + 1, game_options.merge(league.options.get(rules.id, {}), game_options.parse(option or []))
    )
    check_game(setup)
    entrants = [entrant_from_argument(bot, say, read or []) for bot in opponents]
    names = [entrant.name for entrant in entrants]
    names.insert(seat, "Human")
    names = [name if names.count(name) == 1 else f"{name} ({number})" for number, name in enumerate(names)]
    narrator = Narrator(rules, names, cards.as_boxes)
    out.print(f"You are Human, in seat {seat}. Type `rules` to read how to play {rules.title}.")
    with ExitStack() as stack:
        launcher = stack.enter_context(new_launcher())
        bots = [
            new_bot_process(entrant, setup, SandboxConfig(league.limits, games=(rules.id,)), launcher)
            for entrant in entrants
        ]
        for bot in bots:
            _check_supports_game(bot, rules)
        players: list[Player] = [NarratedBot(bot, narrator) for bot in bots]
        players.insert(seat, HumanPlayer(narrator))
        for player in players:
            stack.callback(player.stop)
        table_seed = os.urandom(16) if seed is None else seeds.derive(b"", seed)
        record = play_game(setup, table_seed, 1, tuple(names), players)
    *_, (_, last_state, _) = every_position(setup, record)
    narrator.show_result(record, build_ending(rules, record, last_state))
