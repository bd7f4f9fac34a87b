"""`arena review`: shows where one game was won and lost."""

from typing import Annotated, Any

import typer
from rich.table import Table
from rich.text import Text

from arena import advice
from arena.analysis.review import GameReview, review_game
from arena.cli import params
from arena.cli.render import data
from arena.cli.render.plots import show_plot
from arena.cli.terminal import new_table, out, show_output
from arena.errors import InputError
from arena.reports.leaderboard import title_of
from arena.safe_text import clean
from arena.store import folders
from arena.store.reader import Store, reading
from arena.store.replay import game_with_seat
from arena.wording import percentage_points

LEGEND = (
    "Start, luck and play add up to the result. Play is the effect of every seat's moves. Given up is the cost of "
    "this seat's own decisions, judged on what it could know."
)
UNITS_OF_TWO = "All numbers are points of winning chance."
UNITS_OF_MORE = "All numbers are points of score: 100 for first place, and 0 for last."


def command(
    name: params.League = None,
    number: Annotated[int | None, typer.Argument(metavar="ID", help="One of its games.")] = None,
    seat: params.Seat = None,
    top: Annotated[int, params.number("List at most this many decisions.")] = 5,
    output: params.Output = params.TableOrJson.TABLE,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    name, number = params.league_and_game(name, number, results)
    with reading(folders.find(results, name)) as store:
        if number is None:
            listing = advice.arena_command("replay", results, store.name)
            raise InputError(f"a review is of one game. Give its ID, which `{listing}` lists.")
        game = game_with_seat(store, number, seat)
        seats = list(range(len(game.seats))) if seat is None else [seat]
        review = review_game(store.setup(game.game), game, seats)
    if output is params.TableOrJson.JSON:
        data.write_json(_to_dict(review, seats, top))
        return
    out.print(Text(f"Game {game.id}: {title_of(game.game)}, {' v '.join(map(clean, game.seats))}", "bold"))
    _show_chances(review, seats[:1] if len(game.seats) == 2 else seats)
    units = UNITS_OF_TWO if len(game.seats) == 2 else UNITS_OF_MORE
    out.print("", _breakdown_table(review, seats), Text(f"{units} {LEGEND}", "dim"), sep="\n")
    for fault in game.faults:
        out.print(Text(f"{clean(game.seats[fault.seat])} forfeited: {fault.kind}", "red"))
    _show_decisions(store, review, top)


def _to_dict(review: GameReview, seats: list[int], top: int) -> dict[str, Any]:
    game = review.game
    breakdowns = []
    for seat in seats:
        parts = review.breakdown(seat)._asdict()
        breakdowns.append({"seat": seat, "bot": game.seats[seat], **parts, "given_up": review.given_up(seat)})
    costliest = [
        {"decision": number, "seat": seat, "played": str(played), "better": str(better), "cost": cost}
        for number, seat, (played, better, cost, _) in review.costliest()[:top]
    ]
    by_step = {
        "chances": review.chances.reached[:, :, 0],
        "scores": review.scores.reached,
        "luck": review.scores.luck,
    }
    steps = {name: values.tolist() for name, values in by_step.items()}
    return {"id": game.id, "game": game.game, "seats": breakdowns, "costliest": costliest, **steps}


def _show_chances(review: GameReview, seats: list[int]) -> None:
    for seat in seats if review.game.decisions else ():
        bot = clean(review.game.seats[seat])
        shown = f"chance that {bot} wins" if len(review.game.seats) == 2 else f"expected score of {bot}"
        out.print(f"\nThe {shown}, in percent, by decision")
        scores = (100 * review.scores.reached[:, seat]).tolist()
        show_plot(list(enumerate(scores)), height=12 if len(seats) == 1 else 8, levels=(0, 50, 100))


def _breakdown_table(review: GameReview, seats: list[int]) -> Table:
    changes = (">luck", ">play", ">forfeit") if review.game.faults else (">luck", ">play")
    table = new_table(">seat", "bot", ">start", *changes, ">result", ">given up")
    for seat in seats:
        start, luck, play, forfeit, result = review.breakdown(seat)
        cells = map(percentage_points, (luck, play, forfeit)[: len(changes)])
        totals = (f"{100 * result:.0f}", f"{100 * max(review.given_up(seat), 0):.1f}")
        table.add_row(str(seat), clean(review.game.seats[seat]), f"{100 * start:.1f}", *cells, *totals)
    return table


def _show_decisions(store: Store, review: GameReview, top: int) -> None:
    if not (costliest := review.costliest()[:top]):
        out.print("\nThe evaluation finds no better move for any decision.")
        return
    table = new_table(">decision", "bot", "played", "better", ">cost")
    for number, seat, (played, better, cost, _) in costliest:
        texts = map(clean, (review.game.seats[seat], str(played), str(better)))
        table.add_row(str(number), *texts, f"{100 * cost:.1f}")
    out.print(Text("\nThe costliest decisions", "bold"), table, sep="\n")
    out.print("To see the game as the first of those seats did:")
    flags = ("--seat", str(costliest[0].seat))
    show_output(advice.arena_command("replay", store.folder.parent, store.name, review.game.id, flags=flags))
