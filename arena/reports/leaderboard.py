"""The text of a leaderboard: its cells, verdicts, remarks and legend. The terminal and the site both show these."""

from collections.abc import Iterable, Iterator

from arena import spelling
from arena.league.changes import describe_limit_changes
from arena.plugins.games import GAMES
from arena.safe_text import clean
from arena.standings.baselines import UNDECIDED, BaselineResult
from arena.standings.leaderboard import FaultSummary, Leaderboard, LeaderboardRow, Movement, is_first_place_settled
from arena.store.outcomes import OVERALL
from arena.store.reader import NightProgress
from arena.store.state import ADJUSTED
from arena.wording import count, duration


def title_of(scope: str) -> str:
    if scope == OVERALL:
        return "Overall"
    game = GAMES.get_if_installed(scope)
    return game.title if game else clean(scope)


def format_label(board: Leaderboard) -> str:
    return clean(f"{board.format}, night {board.night}" if board.night else board.format)


def progress_text(progress: NightProgress, earlier_games: int = 0) -> str:
    state, played, planned = progress
    text = count(played, "game")
    if state != "finished" and planned:
        text = f"{played:,} of {count(planned, 'game')} ({played / planned:.0%})"
    return f"{text} that night, {earlier_games + played:,} in all" if earlier_games else text


def faults_heading(board: Leaderboard) -> str:
    return f"Faults on night {board.night}" if board.night else "Faults"


def rank_range(row: LeaderboardRow) -> str:
    return str(row.rank_low) if row.rank_low == row.rank_high else f"{row.rank_low}–{row.rank_high}"


def win_record(row: LeaderboardRow) -> str:
    return f"{row.wins:,} won, {row.draws:,} drawn, {row.losses:,} lost"


def _movement_text(movement: Movement) -> str:
    if movement.places is None:
        return "new"
    if movement.is_significant is False:
        return ""
    if movement.places == 0:
        return "="
    return f"▲{movement.places}" if movement.places > 0 else f"▼{-movement.places}"


def row_cells(board: Leaderboard, row: LeaderboardRow) -> dict[str, str]:
    """Return the row's numbers as text, by column heading."""
    cells = {"#": str(board.position(row)), "rating": f"{row.rating:.2f}"}
    if row.version:
        cells["v"] = str(row.version)
    cells |= {"ranks": rank_range(row), "W-D-L": f"{row.wins}-{row.draws}-{row.losses}", "faults": str(row.faults)}
    if row.format_values and row.game == board.main_scope:
        for column in board.format_columns:
            cells[clean(column.heading)] = f"{round(row.format_values[column.name], 2):g}"
    if row.movement:
        cells["move"] = _movement_text(row.movement)
    return cells


def used_headings(board: Leaderboard, rows: list[LeaderboardRow]) -> list[str]:
    """Return the headings of the columns that are not empty in every row."""
    cells = [row_cells(board, row) for row in rows]
    return [heading for heading in cells[0] if any(row[heading] for row in cells)]


def legend(board: Leaderboard) -> dict[str, str]:
    """Return the meaning of each column that needs explaining, by its heading. The bar has no heading."""
    meanings = {
        "rating": "a cautious estimate of skill, mu − 3 sigma",
        "bar": "the estimate and its uncertainty, mu ± 3 sigma",
        "ranks": "the range that holds the true rank, with 95% confidence",
    }
    row = board.rows[0]
    if row.version:
        meanings["v"] = "the version that plays. W-D-L and faults cover all of its games"
    if row.movement and row.movement.is_significant is not None:
        meanings["move"] = "places gained since the night before, where that is more than noise"
    return meanings | {clean(column.heading): clean(column.meaning) for column in board.format_columns}


def full_legend(board: Leaderboard) -> dict[str, str]:
    """Return the meaning of every column, for someone who has never seen a leaderboard."""
    for_newcomers = {
        "#": "the bot's place",
        "rating": "a cautious estimate of its skill, from its results and its opponents. Higher is better",
        "bar": "the dot is the best estimate of its skill, and the line is the doubt. The rating is the left end",
        "ranks": "the ranks that it could really have, allowing for luck (95% confidence)",
        "W-D-L": "the games that it won, drew and lost. A draw is a shared first place",
        "faults": "the games that it forfeited, for example by crashing or by running out of time",
    }
    return for_newcomers | legend(board) | for_newcomers


def skill_bars(rows: list[LeaderboardRow]) -> list[list[float]]:
    """Return mu - 3 sigma, mu and mu + 3 sigma for each row, on a shared scale from 0 to 1."""
    bars = [[row.mu + sigmas * row.sigma for sigmas in (-3, 0, 3)] for row in rows]
    low, high = min(map(min, bars)), max(map(max, bars))
    return [[(value - low) / (high - low) for value in bar] for bar in bars]


def has_footnote(row: LeaderboardRow) -> bool:
    """Return whether the bot ranks low because it does not play every game."""
    return row.game == OVERALL and bool(row.missing_games)


def missing_games_text(row: LeaderboardRow) -> str:
    games = " or ".join(map(title_of, row.missing_games or ()))
    return f"{clean(row.bot)} does not play {games}, so it ranks below any bot that plays all."


def footnotes(rows: Iterable[LeaderboardRow]) -> list[str]:
    return [f"* {missing_games_text(row)}" for row in rows if has_footnote(row)]


def verdicts(board: Leaderboard, scope: str) -> list[str]:
    """Return the sentences that say who leads, and how certain that is."""
    if board.is_ordered_by_place(scope):
        leaders = [clean(row.bot) for row in board.tables[scope] if row.place == 1]
        winner = f"{leaders[0]} wins. " if board.progress.state == "finished" and len(leaders) == 1 else ""
        return [
            f"{winner}The column # shows each bot's place, which is not decided by rating.",
            _rating_verdict(board, scope, "By rating alone, first place"),
        ]
    subject = "Among those that have played, first place" if any(board.idle.values()) else "First place"
    return [_rating_verdict(board, scope, subject)]


def _rating_verdict(board: Leaderboard, scope: str, subject: str) -> str:
    rows = board.tables[scope]
    contenders = [clean(board.label(row)) for row in rows if row.rank_low == 1]
    if len(rows) == 1:
        return f"{contenders[0]} is the only bot that is ranked."
    if is_first_place_settled(rows):
        return f"{subject} is settled: {contenders[0]} leads."
    if len(contenders) == 1:
        return f"{subject} is not settled: {contenders[0]} leads, but could still be caught."
    if len(contenders) > 4:
        contenders = [*contenders[:3], f"{len(contenders) - 3} others"]
    return f"{subject} is not settled: {spelling.join_with_or(contenders)} could be best."


def adjustment_text(board: Leaderboard) -> str:
    """Return the line that says that the ratings are adjusted. It is empty if they are not."""
    if board.rate_by != ADJUSTED:
        return ""
    text = "Ratings are adjusted for luck. W-D-L shows the real wins, draws and losses."
    if board.games_without_luck:
        text += (
            f" {' and '.join(map(title_of, board.games_without_luck))} has no evaluation, so it counts as played."
        )
    return text


def why_empty(board: Leaderboard) -> str:
    return "No game counts." if board.uncounted_games or board.earlier_games else "No game has been stored yet."


def baseline_remarks(board: Leaderboard) -> Iterator[str]:
    if board.baselines:
        yield f"Baselines, which take no place among the submissions: {', '.join(map(clean, board.baselines))}."
    in_order = [row.bot for row in board.tables[board.main_scope] if row.bot in board.against_baselines]
    for baseline in board.baselines if in_order else ():
        verdicts = {bot: board.against_baselines[bot].get(baseline, BaselineResult()).verdict for bot in in_order}
        winners = ", ".join(clean(bot) for bot in in_order if verdicts[bot] == "better") or "nobody"
        undecided = list(verdicts.values()).count(UNDECIDED)
        rest = f" Not decided yet for {count(undecided, 'bot')}." if undecided else ""
        yield f"Better than {clean(baseline)}: {winners}.{rest}"


def remarks(board: Leaderboard) -> Iterator[str]:
    if board.rows and (adjustment := adjustment_text(board)):
        yield adjustment
    yield from baseline_remarks(board)
    for night, before, after in board.limit_changes:
        yield f"From night {night}: {'; '.join(describe_limit_changes(before, after))}."
    if board.rows_left_out:
        yield "For earlier nights, this folder has only the leaders and the bots that were near its owner."
    if board.format_error:
        yield f"The format's own columns and order are left out, because of {clean(board.format_error)}"
    if board.disqualified:
        uncounted = f" {count(board.uncounted_games, 'stored game')} with them count for nobody."
        names = ", ".join(map(clean, board.disqualified))
        yield f"Disqualified: {names}.{uncounted if board.uncounted_games else ''}"
    if outsiders := [clean(bot) for bot, can_play in board.idle.items() if not can_play]:
        yield f"Not ranked, since they play none of these games: {', '.join(outsiders)}."
    if waiting := [clean(bot) for bot, can_play in board.idle.items() if can_play]:
        advice = f" {board.how_to_play_more}, and run again." if board.how_to_play_more else ""
        yield f"No games yet: {', '.join(waiting)}.{advice}"
    for bot, (seconds, games) in board.slow.items():
        finished = f"only {count(games, 'game')}" if games else "no game"
        yield f"Too slow: {clean(bot)} takes {duration(seconds)} a move, and finished {finished}."
    for bot, seconds in board.waiting.items():
        yield f"{clean(bot)} sleeps or waits for {duration(seconds)} a move."
    for bot in board.hanging:
        yield f"{clean(bot)} kept hanging in finish, which is no longer called."
    if board.restarts:
        most_first = sorted(board.restarts.items(), key=lambda item: -item[1])
        counts = ", ".join(f"{clean(bot)} {number:,}" for bot, number in most_first)
        yield f"Restarts: {counts}. No move was taken back."


def fault_counts_text(counts: FaultSummary) -> str:
    kinds = ", ".join(f"{number:,} {kind}" for kind, number in counts.by_kind.items())
    line = f"{clean(counts.key)} in {title_of(counts.game)}: {kinds}"
    if not counts.benched:
        return line
    benched, tables = counts.benched
    return f"{line}; benched at {benched:,} of {tables:,} tables" if benched < tables else f"{line}; benched"
