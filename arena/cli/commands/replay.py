"""`arena replay NAME ID`."""

from rich.text import Text

from arena.cli.render import data
from arena.cli.render.narration import Narrator
from arena.cli.render.notes import show_notes
from arena.cli.terminal import err, out
from arena.errors import InputError
from arena.plugins.positions import dump_position
from arena.reports.words import title_of
from arena.store.reader import Store
from arena.store.records import BEFORE_THE_GAME, GameRecord
from arena.store.replay import positions, state_at


def _keep_stepping() -> bool:
    try:
        answer = err.input("Enter for the next move, r to run on, q to quit: ").strip().lower()
    except EOFError:
        return False
    if answer == "q":
        raise SystemExit(0)
    return answer != "r"


def tell(store: Store, game: GameRecord, seat: int | None, step: bool) -> None:
    if seat is not None and seat >= len(game.seats):
        raise InputError(f"game {game.id} has no seat {seat}. Its seats are 0 to {len(game.seats) - 1}.")
    rules, codes = store.setup(game.game).game, game.codes
    narrator, texts = Narrator(rules, game.seats), rules.catalogue.texts
    watching = range(len(game.seats)) if seat is None else [seat]
    out.print(Text(f"Game {game.id}: {title_of(game.game)}, {' v '.join(narrator.names)}", "bold"))

    def show_those_of(decision: int) -> None:
        for note in game.notes:
            if note.decision == decision and note.seat in watching:
                show_notes(narrator.names[note.seat], [note])

    show_those_of(BEFORE_THE_GAME)
    for number, state in enumerate(positions(store, game)):
        views = {watcher: state.view(watcher) for watcher in watching}
        last = number == game.decisions
        if narrator.catch_up(views) or step or last:
            narrator.show_board(views)
        if not last:
            step = step and _keep_stepping()
            if state.to_move in views:
                out.print(Text(f"  decision {number}: {texts[codes[number]]}", "dim"))
        show_those_of(number)
    narrator.conclude(game, seat)


def write_position(store: Store, number: int | None, decision: int, seat: int | None) -> None:
    if number is None or seat is not None:
        raise InputError("a position is one game's, with every seat's cards. Give an ID, and leave out --seat.")
    data.write_json(dump_position(state_at(store, number, decision)))
