"""What happened to the submissions in a run. An organiser reads this at the end of the log in the morning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena import advice
from arena.reports.listings import submission_statuses
from arena.standings.leaderboard import Leaderboard
from arena.store.reader import Store
from arena.store.submissions import SubmissionState, SubmissionStatus
from arena.wording import count


@dataclass(frozen=True)
class SubmissionNews:
    board: Leaderboard
    playing: int
    rejected: list[SubmissionStatus]
    postponed: list[SubmissionStatus]
    """The submissions that could not be checked, because the machine failed."""
    changes: dict[str, list[str]]
    """The bots that are new, back or withdrawn since the night before, under those headings."""
    unknown_disqualified: list[str]
    """The names under `disqualified` that no entrant has."""
    unmatched: int

    def lines(self) -> Iterator[str]:
        yield from (f"{heading}: {', '.join(bots)}." for heading, bots in self.changes.items() if bots)
        for name in self.unknown_disqualified:
            yield f"The tournament file disqualifies {name}, but no entrant has that name. Check its spelling."
        yield from self.rejections()
        if self.rejected:
            show = advice.arena_command("show", self.board.folder.parent, "BOT", self.board.name)
            yield f"`{show}` has each reason in full."

    def rejections(self) -> Iterator[str]:
        for status in self.rejected:
            fallback = f" Version {status.version} still plays." if status.state == SubmissionState.PLAYING else ""
            yield f"Rejected: {status.bot}. {status.reason.splitlines()[0].rstrip('.')}.{fallback}"

    @property
    def success_line(self) -> str:
        """The last line of a night's log. It is empty for a league that has only one night."""
        if not self.board.night:
            return ""
        played = f"{count(self.board.progress.played, 'game')} among {count(self.playing, 'entrant')}"
        if withdrawn := self.changes.get("Withdrawn"):
            played += f", with {len(withdrawn):,} newly withdrawn"
        names = ", ".join(status.bot for status in self.rejected)
        rejected = f"Rejected: {names}." if names else "Nobody was rejected."
        unmatched = (
            f" {count(self.unmatched, 'upload')} matched no entrant in the roster." if self.unmatched else ""
        )
        return f"Night {self.board.night} of {self.board.name} went well: {played}. {rejected}{unmatched}"


def build_news(store: Store, board: Leaderboard, disqualified: Sequence[str]) -> SubmissionNews:
    statuses, night = submission_statuses(store), store.latest_night
    playing = [status.bot for status in statuses if status.state == SubmissionState.PLAYING]
    changes = {}
    if previous := store.night(night.number - 1):
        new = {version.bot: version.number for version in store.versions() if version.night == night.number}
        played_before = {store.entrants[key].bot for key in previous.playing}
        withdrawn = [status.bot for status in statuses if status.state == SubmissionState.WITHDRAWN]
        changes = {
            "New": [f"{bot} (version {number})" for bot, number in new.items()],
            "Back": [bot for bot in playing if bot not in played_before and bot not in new],
            "Withdrawn": [bot for bot in withdrawn if bot in played_before],
        }
    known = {status.bot for status in statuses}
    unknown = [name for name in disqualified if name not in known]
    changes["No upload"] = [status.bot for status in statuses if status.state == SubmissionState.MISSING]
    return SubmissionNews(
        board=board,
        playing=len(playing),
        rejected=[status for status in statuses if status.reason and not status.machine_failed],
        postponed=[status for status in statuses if status.machine_failed],
        changes=changes,
        unknown_disqualified=unknown if store.state.submissions else [],
        unmatched=len(store.state.unmatched),
    )
