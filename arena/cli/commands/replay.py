"""`arena replay`: shows one stored game move by move, or lists games."""

from typing import Annotated

import typer
from rich.text import Text

from arena import advice
from arena.cli import params
from arena.cli.render import data, lists
from arena.cli.render.bot_output import show_note
from arena.cli.render.narration import Narrator, indented
from arena.cli.terminal import err, out, say
from arena.errors import InputError
from arena.league.stored import read_league
from arena.plugins.games import dump_position
from arena.reports.game_list import find_games
from arena.reports.replay import Replay, Viewpoint, build_replay
from arena.store import folders
from arena.store.records import BEFORE_THE_GAME
from arena.store.replay import game_with_seat, state_at
from arena.wording import count


def command(
    name: params.League = None,
    number: Annotated[int | None, typer.Argument(metavar="ID", help="A game. Without it, list the games.")] = None,
    seat: params.Seat = None,
    step: Annotated[bool, typer.Option("--step", help="Wait for Enter at each decision.")] = False,
    position: Annotated[
        int | None, params.number("Write only the position at that decision, as JSON.", low=0)
    ] = None,
    bot: Annotated[str | None, typer.Option(metavar="NAME", help="List only this bot's games.")] = None,
    lost: Annotated[bool, typer.Option("--lost", help="List only the games that --bot lost.")] = False,
    faults: Annotated[bool, typer.Option("--faults", help="List only games with a fault.")] = False,
    in_round: Annotated[
        str | None, typer.Option("--round", metavar="ROUND", help="List only this round's games: 2, or final.")
    ] = None,
    game: params.OnlyGame = None,
    limit: Annotated[int, params.number("List at most this many.")] = 20,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    if lost and not bot:
        raise InputError("--lost lists one bot's losses. Add --bot NAME.")
    name, number = params.league_and_game(name, number, results)
    with read_league(folders.find(results, name)) as league:
        store = league.store
        if position is not None:
            if number is None or seat is not None:
                raise InputError("a position shows every seat of one game. Give an ID, and leave out --seat.")
            data.write_json(dump_position(state_at(store, number, position)))
        elif number is not None:
            show_replay(build_replay(league, game_with_seat(store, number, seat)), seat, step)
        elif ids := find_games(league, game, bot, lost, faults, in_round):
            out.print(lists.games_table(map(store.game, ids[:limit])))
            replay = advice.arena_command("replay", results, league.name, "ID")
            say(f"{min(limit, len(ids))} of {count(len(ids), 'game')} shown. `{replay}` shows one.")
        else:
            say("No games match.")


def show_replay(replay: Replay, seat: Viewpoint, is_stepping: bool) -> None:
    record, narrator = replay.record, Narrator(replay.game, replay.record.seats)
    seats = range(len(record.seats)) if seat is None else [seat]
    out.print(Text(f"{replay.title}, {' v '.join(narrator.names)}", "bold"))

    def show_notes_at(decision: int) -> None:
        for note in record.notes:
            if note.decision == decision and note.seat in seats:
                show_note(narrator.names[note.seat], note)

    turning_points = replay.turning_points if seat is None else {}  # They are based on every hand.
    show_notes_at(BEFORE_THE_GAME)
    for number, frame in enumerate(replay.frames):
        narrator.show_sentences(frame.narrations[seat].sentences)
        if point := turning_points.get(number):
            out.print(indented(Text(narrator.named(f"Turning point: {point.text()}"), "cyan")))
        if frame.starts_turn or not frame.move or (is_stepping and not frame.is_forced):
            narrator.show_boards({shown: frame.boards[shown] for shown in seats})
        if frame.is_forced:
            continue
        if frame.move:
            is_stepping = is_stepping and _ask_whether_to_keep_stepping()
            if frame.to_move in seats:
                out.print(Text(f"  decision {frame.decision}: {frame.move}", "dim"))
        show_notes_at(frame.decision)
    narrator.show_result(record, replay.ending, seat)
    if turning_points:
        out.print("\nTurning points")
    for point in turning_points.values():
        out.print(indented(Text(narrator.named(f"Decision {point.decision}: {point.text()}"))))


def _ask_whether_to_keep_stepping() -> bool:
    try:
        answer = err.input("Enter for the next move, r to run to the end, q to quit: ").strip().lower()
    except EOFError:
        return False
    if answer == "q":
        raise SystemExit(0)
    return answer != "r"
