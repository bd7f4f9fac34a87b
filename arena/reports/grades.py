"""The gradebook: a row for each person in the roster, or else for each submission."""

from typing import Any, NamedTuple

from arena.league.stored import StoredLeague
from arena.reports.listings import submission_statuses
from arena.standings.baselines import BaselineResult
from arena.standings.leaderboard import Leaderboard

BASELINE_COLUMNS = ("verdict", "score", "low", "high")


class Gradebook(NamedTuple):
    columns: list[str]
    rows: list[dict[str, Any]]
    """A value is None if the entrant has no such figure."""
    warnings: list[str]


def build_gradebook(league: StoredLeague, finals: StoredLeague | None) -> Gradebook:
    league.require_all_games("a gradebook")
    board, people = league.leaderboard(), _people(league)
    names = {person["name"] for person in people}
    places = board.places_without({row.bot for row in board.rows} - names)
    ranked = {row.bot: row for row in board.tables[board.main_scope]}
    versions = {status.bot: status.version for status in submission_statuses(league.store)}
    finals_board = finals.leaderboard() if finals else None
    finals_places = finals_board.places_without(()) if finals_board else {}
    disqualified = sorted(names.intersection(board.disqualified))
    finals_places = {name: place for name, place in finals_places.items() if name not in disqualified}
    rows = []
    for person in people:
        name = person["name"]
        rating = round(ranked[name].rating, 2) if name in ranked else None
        row = {**person, "version": versions.get(name), "place": places.get(name), "rating": rating}
        verdicts = _against_baselines(board, name)
        row = {f"roster_{key}" if key in verdicts else key: value for key, value in row.items()} | verdicts
        rows.append(row | {"finals_place": finals_places.get(name)} if finals else row)
    columns = list(rows[0]) if rows else ["name", "version", "place", "rating"]
    unfinished = [each.name for each in (board, finals_board) if each and each.progress.state != "finished"]
    warnings = [f"{name} is not finished, so these grades can still change." for name in unfinished]
    if disqualified:
        warnings.append(f"Disqualified, and so without a place: {', '.join(disqualified)}.")
    if undecided := sum(
        value == "undecided" for row in rows for key, value in row.items() if key.endswith("_verdict")
    ):
        warnings.append(f"Undecided verdicts: {undecided:,}. Play another night, or raise `baseline_share`.")
    return Gradebook(columns, rows, warnings)


def _people(league: StoredLeague) -> list[dict[str, str]]:
    """In a league without uploads, every bot but the baselines counts as a submission."""
    state = league.store.state
    if state.roster:
        return [{"name": row.name, "id": row.id, **row.others} for row in state.roster]
    uploaded = {status.bot for status in state.submissions if not status.is_listed}
    everyone = (
        status.bot for status in submission_statuses(league.store) if status.bot not in state.baselines.names
    )
    return [{"name": bot} for bot in everyone if bot in uploaded or not state.inbox]


def _against_baselines(board: Leaderboard, bot: str) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for baseline in board.baselines:
        values: list[Any] = [None] * len(BASELINE_COLUMNS)
        if bot in board.against_baselines:
            values[0], score = board.against_baselines[bot].get(baseline, BaselineResult())
            if score:
                values[1:] = (round(min(max(value, 0), 1), 3) for value in score[:3])
        cells |= {f"{baseline}_{column}": value for column, value in zip(BASELINE_COLUMNS, values, strict=True)}
    return cells
