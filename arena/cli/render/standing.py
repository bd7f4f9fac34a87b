"""Where an entrant stands, in words: for `arena show`, and for its feedback."""

from collections.abc import Iterator

from rich.table import Table

from arena.cli.terminal import new_table
from arena.reports.career import Career, Spell
from arena.reports.words import record, title_of
from arena.safe_text import clean
from arena.standings.leaderboard import Leaderboard, Row
from arena.store.outcomes import OVERALL
from arena.store.versions import DISQUALIFIED, PLAYING, REJECTED, WAITING, WITHDRAWN, SubmissionStatus
from arena.wording import count, percent

UNRANKED = {
    PLAYING: "has played no game in",
    REJECTED: "does not play in",
    WAITING: "is waiting to play in",
    WITHDRAWN: "is withdrawn from",
    DISQUALIFIED: "is disqualified in",
}


def row_of(bot: str, board: Leaderboard) -> Row | None:
    return next((row for row in board.tables[OVERALL] if row["bot"] == bot), None)


def standing(receipt: SubmissionStatus, board: Leaderboard) -> Iterator[str]:
    bot, league = clean(receipt.bot), clean(board.name)
    if not (row := row_of(receipt.bot, board)):
        yield f"{bot} {UNRANKED[receipt.state]} {league}."
        return
    place = f"place {row['place']}, and by rating " if board.order(OVERALL) == "place" else ""
    yield (
        f"{bot} in {league}: {place}rank {row['rank']} of {len(board.tables[OVERALL])} "
        f"(95% range {row['rank_low']}–{row['rank_high']}), rating {row['rating']:.2f}"
    )
    version = f"Version {row['version']}, by night {board.night}: " if board.night else ""
    yield f"{version}{record(row)}, {count(row['faults'], 'fault')}"
    if lacking := row.get("missing_games"):
        yield f"It does not play {' or '.join(map(title_of, lacking))}, so it ranks below any bot that plays all."


def refusal(receipt: SubmissionStatus) -> str:
    """The reason follows it."""
    plays_on = f", and version {receipt.version} plays on" if receipt.state == PLAYING else ""
    if receipt.machine_failed:
        return f"The organiser's machine failed, so its latest submission waits for the next night{plays_on}:"
    return f"Its latest submission was turned down{plays_on}:"


def _verdict(spell: Spell) -> str:
    if not (score := spell.against_the_last):
        return ""
    return "within noise" if score.could_be_even else "better" if score.value > 0.5 else "worse"


def versions_table(spells: list[Spell]) -> Table:
    table = new_table(">version", ">from night", ">games", ">mu", ">sigma", ">against the last (99%)", "")
    for spell in spells:
        figures = (f"{spell.games:,}", f"{spell.mu:.2f}", f"{spell.sigma:.2f}")
        score = percent(*spell.against_the_last) if spell.against_the_last else ""
        table.add_row(str(spell.version), str(spell.first_night), *figures, score, _verdict(spell))
    return table


def improvement(career: Career) -> str:
    """Of the latest version; empty if it is the first."""
    if not career.spells or not (score := career.spells[-1].against_the_last):
        return ""
    last, new = career.spells[-2:]
    how = "cannot be told from" if score.could_be_even else f"is {_verdict(new)} than"
    return (
        f"Version {new.version} {how} version {last.version}: it should score {score.value:.0%} against it "
        f"(99% range {score.low:.0%}–{score.high:.0%})."
    )
