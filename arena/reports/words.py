"""What a leaderboard says in words, the same in a terminal and on a page."""

from collections.abc import Iterator

from arena.plugins.games import GAMES
from arena.safe_text import clean
from arena.standings.leaderboard import Leaderboard, Misconduct, Row, is_settled
from arena.store.outcomes import OVERALL
from arena.store.reader import Progress
from arena.wording import count, duration


def title_of(scope: str) -> str:
    if scope == OVERALL:
        return "Overall"
    game = GAMES.if_installed(scope)
    return game.title if game else clean(scope)


def form_of(board: Leaderboard) -> str:
    return clean(f"{board.format}, night {board.night}" if board.night else board.format)


def extent(progress: Progress) -> str:
    state, played, planned = progress
    if state == "finished" or not planned:
        return count(played, "game")
    return f"{played:,} of {count(planned, 'game')} ({played / planned:.0%})"


def ranks(row: Row) -> str:
    low, high = row["rank_low"], row["rank_high"]
    return f"{low}" if low == high else f"{low}–{high}"


def record(row: Row) -> str:
    return f"{row['wins']:,} won, {row['draws']:,} drawn, {row['losses']:,} lost"


def movement(row: Row) -> str:
    places = row["movement"]
    if places is not None and not row.get("moved", True):
        return ""
    return "new" if places is None else f"▲{places}" if places > 0 else f"▼{-places}" if places else "="


def cells(board: Leaderboard, scope: str, row: Row) -> dict[str, str]:
    """A row's figures, by their headings."""
    figures = {
        "#": str(row[board.order(scope)]),
        "rating": f"{row['rating']:.2f}",
        **({"v": str(row["version"])} if "version" in row else {}),
        "ranks": ranks(row),
        "W-D-L": f"{row['wins']}-{row['draws']}-{row['losses']}",
        "faults": str(row["faults"]),
    }
    if scope == board.main:
        figures |= {clean(column.heading): f"{round(row[column.name], 2):g}" for column in board.columns}
    return figures | ({"move": movement(row)} if "movement" in row else {})


def bars(rows: list[Row]) -> list[list[float]]:
    """For each row: mu less 3 sigma, mu, and mu plus 3 sigma, on a scale from 0 to 1 that they share."""
    marks = [[row["mu"] + sigmas * row["sigma"] for sigmas in (-3, 0, 3)] for row in rows]
    low, high = min(map(min, marks)), max(map(max, marks))
    return [[(mark - low) / (high - low) for mark in own] for own in marks]


def is_marked(row: Row) -> bool:
    """Whether it ranks low for lack of a game."""
    return row["game"] == OVERALL and bool(row.get("missing_games"))


def marked(row: Row) -> str:
    lacking = " or ".join(map(title_of, row["missing_games"]))
    return f"* {clean(row['bot'])} does not play {lacking}, so it ranks below any bot that plays all."


def _by_rating(rows: list[Row], first_place: str) -> str:
    if is_settled(rows):
        return f"{first_place} is settled: {clean(rows[0]['bot'])} leads."
    names = [clean(row["bot"]) for row in rows if row["rank_low"] == 1]
    if len(names) == 1:
        return f"{first_place} is not settled: {names[0]} leads, but could still be caught."
    names = names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} others"]
    return f"{first_place} is not settled: {', '.join(names[:-1])} or {names[-1]} could be best."


def verdicts(board: Leaderboard, scope: str) -> Iterator[str]:
    rows = board.tables[scope]
    labelled = [row | {"bot": board.label(row)} for row in rows]
    if board.order(scope) == "place":
        leaders = [clean(row["bot"]) for row in rows if row["place"] == 1]
        is_won = board.progress.state == "finished" and len(leaders) == 1
        yield (f"{leaders[0]} wins. " if is_won else "") + "# is the place by the format's own rules."
        yield _by_rating(labelled, "By rating alone, first place")
    elif any(board.idle.values()):
        yield _by_rating(labelled, "Among those that have played, first place")
    else:
        yield _by_rating(labelled, "First place")


def why_empty(board: Leaderboard) -> str:
    return "No game counts." if board.uncounted or board.earlier_games else "No game has been stored yet."


def remarks(board: Leaderboard) -> Iterator[str]:
    if board.format_error:
        yield f"The format's own columns and order are left out, for {clean(board.format_error)}"
    if board.disqualified:
        names, games = ", ".join(map(clean, board.disqualified)), count(board.uncounted, "stored game")
        yield f"Disqualified: {names}." + f" {games} with them count for nobody." * bool(board.uncounted)
    if outsiders := [clean(bot) for bot, could_play in board.idle.items() if not could_play]:
        yield f"Not ranked, since they play none of these games: {', '.join(outsiders)}."
    if waiting := [clean(bot) for bot, could_play in board.idle.items() if could_play]:
        way_out = f" {board.way_to_more_games}, and run again." if board.way_to_more_games else ""
        yield f"No games yet: {', '.join(waiting)}.{way_out}"
    for bot, (seconds, played) in board.slow.items():
        finished = f"only {count(played, 'game')}" if played else "no game"
        yield f"Too slow: {clean(bot)} takes {duration(seconds)} a move, and finished {finished}."
    for bot, seconds in board.waiting.items():
        yield f"{clean(bot)} sleeps or waits for {duration(seconds)} a move."
    for bot in board.hanging:
        yield f"{clean(bot)} kept hanging in finish, which is no longer called."
    if board.restarts:
        most_first = sorted(board.restarts.items(), key=lambda item: -item[1])
        counts = ", ".join(f"{clean(bot)} {number:,}" for bot, number in most_first)
        yield f"Restarts: {counts}. No move was taken back."


def faults(bot: Misconduct) -> str:
    line = f"{clean(bot.bot)} in {title_of(bot.game)}: "
    line += ", ".join(f"{number:,} {kind}" for kind, number in bot.kinds.items())
    if not bot.benched:
        return line
    benched, tables = bot.benched
    return f"{line}; benched" + (f" at {benched:,} of {tables:,} tables" if benched < tables else "")


def cycle(bots: list[str]) -> str:
    return f"A cycle, beyond noise: {' beats '.join(map(clean, [*bots, bots[0]]))}."
