"""`arena review`."""

from typing import Any

from rich.table import Table
from rich.text import Text

from arena import advice
from arena.analysis.review import GameReview, review
from arena.cli.render import data
from arena.cli.render.plots import show_plot
from arena.cli.terminal import new_table, out, show_output
from arena.errors import InputError
from arena.reports.words import title_of
from arena.safe_text import clean
from arena.store.reader import Store
from arena.wording import points

LEGEND = (
    "In points of winning chance. The columns before the result add up to it. Play is every seat's, hidden "
    "cards and all. Given up is by the seat's own decisions, judged on what it could know."
)


def show(store: Store, number: int | None, seat: int | None, top: int, as_json: bool) -> None:
    if number is None:
        listing = advice.command("replay", store.folder.parent, store.name)
        raise InputError(f"a review is of one game. Give its ID, which `{listing}` lists.")
    game = store.game(number)
    if seat is not None and seat >= len(game.seats):
        raise InputError(f"game {game.id} has no seat {seat}. Its seats are 0 to {len(game.seats) - 1}.")
    seats = list(range(len(game.seats))) if seat is None else [seat]
    found = review(store.setup(game.game), game, seats)
    if as_json:
        data.write_json(_as_data(found, seats, top))
        return
    out.print(Text(f"Game {game.id}: {title_of(game.game)}, {' v '.join(map(clean, game.seats))}", "bold"))
    _show_chances(found, seats[:1] if len(game.seats) == 2 else seats)
    out.print("", _accounts(found, seats), Text(LEGEND, "dim"), sep="\n")
    for fault in game.faults:
        out.print(Text(f"{clean(game.seats[fault.seat])} forfeited: {fault.kind}", "red"))
    _show_decisions(store, found, top)


def _as_data(found: GameReview, seats: list[int], top: int) -> dict[str, Any]:
    game = found.game
    accounts = [
        {"seat": seat, "bot": game.seats[seat], **found.account(seat)._asdict(), "given_up": found.given_up(seat)}
        for seat in seats
    ]
    costliest = [
        {"decision": number, "seat": seat, "played": str(played), "better": str(better), "cost": cost}
        for number, seat, (played, better, cost, _) in found.costliest()[:top]
    ]
    steps = {"chances": found.chances.reached.tolist(), "luck": found.chances.luck.tolist()}
    return {"id": game.id, "game": game.game, "seats": accounts, "costliest": costliest, **steps}


def _show_chances(found: GameReview, seats: list[int]) -> None:
    for seat in seats if found.game.decisions else ():
        out.print(f"\nThe chance that {clean(found.game.seats[seat])} wins, in percent, by decision")
        chances = (100 * found.chances.reached[:, seat]).tolist()
        show_plot(list(enumerate(chances)), height=12 if len(seats) == 1 else 8, levels=(0, 50, 100))


def _accounts(found: GameReview, seats: list[int]) -> Table:
    has_a_forfeit = bool(found.game.faults)
    headings = (">start", ">luck", ">play", *[">forfeit"] * has_a_forfeit, ">result", ">given up")
    table = new_table(">seat", "bot", *headings)
    for seat in seats:
        start, luck, play, forfeit, result = found.account(seat)
        changes = map(points, (luck, play, *[forfeit] * has_a_forfeit))
        totals = (f"{100 * result:.0f}", f"{100 * max(found.given_up(seat), 0):.1f}")
        table.add_row(str(seat), clean(found.game.seats[seat]), f"{100 * start:.1f}", *changes, *totals)
    return table


def _show_decisions(store: Store, found: GameReview, top: int) -> None:
    if not (costliest := found.costliest()[:top]):
        out.print("\nThe evaluation finds no better move for any decision.")
        return
    table = new_table(">decision", "bot", "played", "better", ">cost")
    for number, seat, (played, better, cost, _) in costliest:
        table.add_row(
            str(number), *map(clean, (found.game.seats[seat], str(played), str(better))), f"{100 * cost:.1f}"
        )
    out.print(
        Text("\nThe costliest decisions", "bold"),
        table,
        "To see the game as the first of those seats did:",
        sep="\n",
    )
    flags = ("--seat", str(costliest[0].seat))
    show_output(advice.command("replay", store.folder.parent, store.name, found.game.id, flags=flags))
