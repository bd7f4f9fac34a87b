"""Draws a leaderboard."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from arena import advice
from arena.cli.terminal import clean, count, duration, new_table
from arena.formats.format import Column
from arena.league.reports.board import Leaderboard, Misconduct, Row, is_settled
from arena.plugins.games import GAMES
from arena.store.outcomes import OVERALL
from arena.store.reader import Progress

NARROWEST_BAR, WIDEST_BAR, NARROWEST_NAME = 8, 32, 10
LEGEND = "rating: mu − 3 sigma.  bar: mu ± 3 sigma.  ranks: 95% range"


def title_of(scope: str) -> str:
    if scope == OVERALL:
        return "Overall"
    game = GAMES.if_installed(scope)
    return game.title if game else clean(scope)


def heading(board: Leaderboard) -> Text:
    form = f"{board.format}, night {board.night}" if board.night else board.format
    return title_line(board.name, form, board.progress, board.ending)


def title_line(name: str, form: str, progress: Progress, ending: str = "") -> Text:
    state, played, planned = progress
    text = Text.assemble((clean(name), "bold"), f": {clean(form)}, ")
    if state == "finished":
        return text.append(count(played, "game") + (f"; stopped since {ending}" if ending else ""))
    extent = (
        f"{played:,} of {count(planned, 'game')} ({played / planned:.0%})" if planned else count(played, "game")
    )
    return text.append(state.upper(), "bold yellow").append(f" at {extent}")


def _bar(row: Row, low: float, high: float, width: int) -> Text:
    start, centre, end = (
        min(int((row["mu"] + sigmas * row["sigma"] - low) / (high - low) * width), width - 1)
        for sigmas in (-3, 0, 3)
    )
    colour = "green" if row["rank_low"] == 1 else "cyan"
    return Text(" " * start + "━" * (centre - start) + "●" + "━" * (end - centre), colour)


def _movement(row: Row) -> str:
    places = row["movement"]
    if places is not None and not row.get("moved", True):
        return ""
    return "new" if places is None else f"▲{places}" if places > 0 else f"▼{-places}" if places else "="


def _numbers(row: Row, columns: Sequence[Column]) -> dict[str, str]:
    low, high = row["rank_low"], row["rank_high"]
    cells = {
        **({"v": str(row["version"])} if "version" in row else {}),
        "ranks": f"{low}" if low == high else f"{low}–{high}",
        "W-D-L": f"{row['wins']}-{row['draws']}-{row['losses']}",
        "faults": str(row["faults"]),
    }
    cells |= {column.heading: f"{round(row[column.name], 2):g}" for column in columns}
    return cells | ({"move": _movement(row)} if "movement" in row else {})


def _is_marked(row: Row) -> bool:
    return row["game"] == OVERALL and bool(row.get("missing_games"))


def _name(row: Row) -> str:
    return clean(row["bot"]) + " *" * _is_marked(row)


def _table(rows: list[Row], width: int, columns: Sequence[Column], order: str) -> Table:
    numbers = [{"#": str(row[order]), "rating": f"{row['rating']:.2f}", **_numbers(row, columns)} for row in rows]
    room = width - 2 - sum(2 + max(len(name), *(len(cells[name]) for cells in numbers)) for name in numbers[0])
    longest = max(3, *(cell_len(_name(row)) for row in rows))
    name_width = min(longest, max(room - 2 * NARROWEST_BAR, min(NARROWEST_NAME, longest)))
    bar_width = min(room - name_width, WIDEST_BAR)
    low = min(row["rating"] for row in rows)
    high = max(row["mu"] + 3 * row["sigma"] for row in rows)

    bar_heading = [""] if bar_width >= NARROWEST_BAR else []
    table = new_table(">#", "bot", ">rating", *bar_heading, *(f">{name}" for name in list(numbers[0])[2:]))
    table.columns[1].width = name_width
    for row, cells in zip(rows, numbers, strict=True):
        place, rating, *rest = cells.values()
        bar = [_bar(row, low, high, bar_width) for _ in bar_heading]
        table.add_row(place, Text(_name(row), "red" if row["faults"] else ""), rating, *bar, *rest)
    return table


def verdict(rows: list[Row]) -> str:
    if is_settled(rows):
        return f"First place is settled: {clean(rows[0]['bot'])} leads."
    names = [clean(row["bot"]) for row in rows if row["rank_low"] == 1]
    if len(names) == 1:
        return f"First place is not settled: {names[0]} leads, but could still be caught."
    names = names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} others"]
    return f"First place is not settled: {', '.join(names[:-1])} or {names[-1]} could be best."


def _verdicts(board: Leaderboard, rows: list[Row], by_place: bool) -> Iterator[str]:
    by_rating = verdict([row | {"bot": board.label(row)} for row in rows])
    if by_place:
        leaders = [clean(row["bot"]) for row in rows if row["place"] == 1]
        is_won = board.progress.state == "finished" and len(leaders) == 1
        yield (f"{leaders[0]} wins. " if is_won else "") + "# is the place by the format's own rules."
        yield by_rating.replace("First", "By rating alone, first", 1)
    elif any(board.idle.values()):
        yield by_rating.replace("First", "Among those that have played, first", 1)
    else:
        yield by_rating


def _parts(board: Leaderboard, width: int, top: int | None) -> Iterator[RenderableType]:
    yield heading(board)
    tables = {scope: rows for scope, rows in board.tables.items() if rows}
    if not tables:
        yield "No game counts." if board.uncounted else "No game has been stored yet."
        yield from _remarks(board) if board.uncounted or board.waiting else ()
        return
    if len(board.tables) == 2:  # One game, whose table is the overall one too.
        del tables[OVERALL]
    for scope, rows in tables.items():
        yield Text("\n" + title_of(scope), "bold")
        is_last = scope == list(tables)[-1]  # Only this one shows what the format adds.
        order = "place" if is_last and "place" in rows[0] else "rank"
        shown = sorted(rows, key=itemgetter(order))[:top]
        yield _table(shown, width, board.columns if is_last else (), order)
        yield from _verdicts(board, rows, by_place=order == "place")
        for row in filter(_is_marked, shown):
            lacking = " or ".join(map(title_of, row["missing_games"]))
            yield f"* {clean(row['bot'])} does not play {lacking}, so it ranks below any bot that plays all."
    yield Text("\n" + _legend(board), "dim")
    if board.columns:
        yield Text(".  ".join(f"{column.heading}: {column.meaning}" for column in board.columns), "dim")
    yield from _remarks(board)
    if board.misconduct:
        show = advice.command("show", board.folder.parent, "BOT", board.name)
        yield Text(f"\nFaults (`{clean(show)}` has the tracebacks)", "bold")
        yield from map(_faults, board.misconduct)
    if any(bot.benched for bot in board.misconduct):
        yield "Where a bot is benched, its remaining games are stored as forfeits."


def _legend(board: Leaderboard) -> str:
    if not board.night:
        return f"{LEGEND}, resampling deals"
    movement = ".  move: since the night before, where it is more than noise" * ("moved" in board.rows[0])
    return f"{LEGEND}\nv: version{movement}\nW-D-L, faults: that version's, over all its nights"


def _remarks(board: Leaderboard) -> Iterator[str]:
    if board.format_error:
        yield f"The format's own columns and order are left out, for {clean(board.format_error)}"
    if board.has_first_ratings:
        yield "These ratings are from an earlier arena. `leaderboard --rerate` gives today's."
    if board.disqualified:
        names, games = ", ".join(map(clean, board.disqualified)), count(board.uncounted, "stored game")
        yield f"Disqualified: {names}." + f" {games} with them count for nobody." * bool(board.uncounted)
    if outsiders := [clean(bot) for bot, could_play in board.idle.items() if not could_play]:
        yield f"Not ranked, since they play none of these games: {', '.join(outsiders)}."
    if waiting := [clean(bot) for bot, could_play in board.idle.items() if could_play]:
        way_out = f" {board.way_to_more_games}, and run again." if board.way_to_more_games else ""
        yield f"No games yet: {', '.join(waiting)}.{way_out}"
    for bot, seconds in board.waiting.items():
        yield f"{clean(bot)} sleeps or waits for {duration(seconds)} a move."
    for bot in board.hanging:
        yield f"{clean(bot)} kept hanging in finish, which is no longer called."


def _faults(bot: Misconduct) -> str:
    line = f"{clean(bot.bot)} in {title_of(bot.game)}: "
    line += ", ".join(f"{number:,} {kind}" for kind, number in bot.kinds.items())
    if not bot.benched:
        return line
    benched, tables = bot.benched
    return f"{line}; benched" + (f" at {benched:,} of {tables:,} tables" if benched < tables else "")


def draw(board: Leaderboard, width: int, top: int | None = None) -> Group:
    return Group(*_parts(board, width, top))
