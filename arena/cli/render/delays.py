"""Words for the time that bots take."""

from collections.abc import Iterator, Mapping

from arena.safe_text import clean
from arena.store.records import BotReport
from arena.wording import count, duration

NOTABLE_WAIT = 0.001
MOST_NAMED = 3


def delays(report: BotReport) -> Iterator[str]:
    """The time that a bot takes from a league without thinking."""
    if report.waited > NOTABLE_WAIT * report.decisions:
        yield f"Sleeps or waits {duration(report.waited / report.decisions)} a move."
    if (elsewhere := report.total_waited - report.waited) > max(1, report.total_seconds / 10):
        yield f"Slept or waited {duration(elsewhere)} in all, in start, finish and faults."
    if report.hangs:
        yield f"Ran out of time in finish {count(report.hangs, 'time')}."
    if report.restarts:
        yield f"Its process was restarted {count(report.restarts, 'time')}. No move was taken back."


def slowest(reports: Mapping[str, BotReport]) -> str:
    """Names the bots that took most of the time, if any was taken."""
    total, named = sum(report.held for report in reports.values()), 0.0
    parts = []
    for bot, report in sorted(reports.items(), key=lambda item: -item[1].held)[:MOST_NAMED]:
        if named >= total / 2:
            break
        named += report.held
        waiting = report.total_waited / report.held
        parts.append(
            f"{clean(bot)} {report.held / total:.0%}" + f" ({waiting:.0%} of it waiting)" * (waiting >= 0.25)
        )
    return f"Most of the bots' time: {', '.join(parts)}." if parts else ""
