"""`arena replay NAME ID`."""

from rich.text import Text

from arena.cli.drawing.leaderboard import title_of
from arena.cli.drawing.narration import Narrator
from arena.cli.terminal import err, out
from arena.errors import InputError
from arena.store.reader import Store
from arena.store.records import GameRecord
from arena.store.replay import positions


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
    for number, state in enumerate(positions(store, game)):
        views = {watcher: state.view(watcher) for watcher in watching}
        last = number == game.decisions
        if narrator.catch_up(views) or step or last:
            narrator.show_board(views)
        if not last:
            step = step and _keep_stepping()
            if state.to_move in views:
                out.print(Text(f"  decision {number}: {texts[codes[number]]}", "dim"))
    narrator.conclude(game.ranks, game.ending, game.faults, seat)
