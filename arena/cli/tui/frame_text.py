"""Turns one frame of a replay into the text for each part of the screen."""

from collections.abc import Iterator
from dataclasses import replace

from rich.text import Text

from arena.cli.render import cards
from arena.cli.render.bot_output import note_lines
from arena.cli.terminal import shortened
from arena.cli.tui.widgets import sparkline
from arena.engine.board import Row
from arena.engine.event import with_names
from arena.engine.narration import Emphasis
from arena.reports.replay import Replay, Viewpoint
from arena.reports.turning_points import move_in_words
from arena.safe_text import clean
from arena.store.records import BEFORE_THE_GAME

FRAMES_IN_LOG = 30
NAME_WIDTH = 12
STYLES = {Emphasis.NONE: "", Emphasis.CHAPTER: "bold", Emphasis.HIGHLIGHT: "magenta"}


class FrameText:
    def __init__(self, replay: Replay, number: int, viewpoint: Viewpoint) -> None:
        self._replay, self._number, self._viewpoint = replay, number, viewpoint
        self._frame, self._record = replay.frames[number], replay.record
        self._names = tuple(shortened(name, NAME_WIDTH) for name in replay.record.seats)
        self._is_last = number == len(replay.frames) - 1

    def _is_watched(self, seat: int | None) -> bool:
        return self._viewpoint in (None, seat)

    def _named(self, text: str, style: str = "") -> Text:
        return Text(with_names(clean(text), self._names), style)

    def heading(self) -> Text:
        caption = cards.caption(self._frame.board(self._viewpoint))
        return Text.assemble((self._replay.title, "bold"), (f"  {caption}", "dim"))

    def table(self, width: int, height: int) -> Text:
        seats = []
        for seat, name in enumerate(self._record.seats):
            title = Text(
                f"{'▶' if seat == self._frame.to_move else ' '}{seat} {shortened(name, width // 2)}", "bold"
            )
            seats.append((title, list(map(_with_plain_label, self._frame.rows(seat, self._viewpoint)))))
        return cards.draw_table(seats, width, height)

    def chances(self, width: int) -> Iterator[Text]:
        if not self._replay.chances:
            return
        yield Text("chance of winning", "dim")
        name_width = max(Text(name).cell_len for name in self._names)
        for name, chance in zip(self._names, self._replay.chances[self._number], strict=True):
            (label := Text(name)).align("left", name_width)
            yield Text.assemble(label, f"{chance:>5.0%} ", ("█" * round(chance * (width - name_width - 6)), "cyan"))
        yield Text()

    def notes(self) -> Iterator[Text]:
        """Yield the notes of this decision. At the end of the game, also yield the faults."""
        decisions = [] if self._frame.is_forced else [self._frame.decision]
        if self._number == 0:
            decisions.append(BEFORE_THE_GAME)
        for note in self._record.notes:
            if note.decision in decisions and self._is_watched(note.seat):
                yield from note_lines(self._names[note.seat], note)
        for fault in self._record.faults if self._is_last else ():
            yield Text(f"{self._names[fault.seat]} forfeits: {fault.kind}", "red")
            if fault.detail and self._is_watched(fault.seat):
                yield Text(clean(fault.detail.strip().rpartition("\n")[2]))

    def earlier_events(self) -> Iterator[Text]:
        for frame in self._replay.frames[max(self._number - FRAMES_IN_LOG, 0) : self._number]:
            yield from (self._named(text, "dim") for text, _ in frame.narrations[self._viewpoint].sentences)

    def latest_events(self) -> Iterator[Text]:
        for text, emphasis in self._frame.narrations[self._viewpoint].sentences:
            yield self._named(text, STYLES[emphasis])
        if point := self._replay.turning_points.get(self._number):
            yield self._named(f"◆ Turning point: {point.text(self._viewpoint)}", "cyan")

    def timeline(self, width: int) -> Text:
        """If the game has an evaluation, the height shows the winning chance of the watched seat, or of seat 0."""

        def column(frame: int) -> int:
            return round(frame / max(len(self._replay.frames) - 1, 1) * (width - 1))

        chances = [by_seat[self._viewpoint or 0] for by_seat in self._replay.chances]
        marks = list(sparkline(chances, width, 0, 1) if chances else "─" * width)
        for frame in self._replay.turning_points:
            marks[column(frame)] = "◆"
        line, here = "".join(marks), column(self._number)
        return Text.assemble((line[:here], "cyan"), ("●", "bold"), (line[here + 1 :], "dim"))

    def status(self) -> Text:
        frame, ending = self._frame, self._replay.ending
        if not frame.move:
            return Text("\n").join(
                [self._named(f"{ending.headline} {ending.reason}"), self._named(ending.places, "bold")]
            )
        position = "Forced move" if frame.is_forced else f"Decision {frame.decision} of {self._record.decisions}"
        action = "is to move"
        if self._is_watched(frame.to_move):
            action = f"will {move_in_words(self._replay.game, frame.move)}"
        return Text.assemble((position, "bold"), self._named(f": @{frame.to_move} {action}"))


def _with_plain_label(row: Row) -> Row:
    label = row.plain_label or row.label
    return replace(row, label=f"{label}, {row.pile.removeprefix('face ')}" if row.pile else label)
