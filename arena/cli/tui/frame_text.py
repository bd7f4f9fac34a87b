"""Turns one frame of a replay into the text for each part of the screen."""

from collections.abc import Iterator

from rich.text import Text

from arena.cli.render import cards
from arena.cli.render.bot_output import note_lines
from arena.cli.terminal import shortened
from arena.cli.tui.widgets import sparkline
from arena.reports.leaderboard import title_of
from arena.reports.replay import Replay, Viewpoint, result_text
from arena.safe_text import clean
from arena.store.records import BEFORE_THE_GAME

FRAMES_IN_LOG = 30
NAME_WIDTH = 12


class FrameText:
    def __init__(self, replay: Replay, number: int, viewpoint: Viewpoint) -> None:
        self._replay, self._number, self._viewpoint = replay, number, viewpoint
        self._frame, self._record = replay.frames[number], replay.record
        self._names = tuple(shortened(name, NAME_WIDTH) for name in replay.record.seats)
        self._is_last = number == len(replay.frames) - 1

    def _is_watched(self, seat: int | None) -> bool:
        return self._viewpoint in (None, seat)

    def heading(self) -> Text:
        caption = clean(self._frame.caption(self._viewpoint))
        title = f"Game {self._record.id}: {title_of(self._record.game)}"
        return Text.assemble((title, "bold"), (f"  {caption}", "dim"))

    def table(self, width: int, height: int) -> Text:
        seats = []
        for seat, name in enumerate(self._record.seats):
            is_to_move = seat == self._frame.to_move and not self._is_last
            title = Text(f"{'▶' if is_to_move else ' '}{seat} {shortened(name, width // 2)}", "bold")
            seats.append((title, self._frame.rows(seat, self._viewpoint)))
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
        decisions = (self._number, BEFORE_THE_GAME) if self._number == 0 else (self._number,)
        for note in self._record.notes:
            if note.decision in decisions and self._is_watched(note.seat):
                yield from note_lines(self._names[note.seat], note)
        for fault in self._record.faults if self._is_last else ():
            yield Text(f"{self._names[fault.seat]} forfeits: {fault.kind}", "red")
            if fault.detail and self._is_watched(fault.seat):
                yield Text(clean(fault.detail.strip().rpartition("\n")[2]))

    def events(self) -> Iterator[Text]:
        """Yield the recent events. Those before this frame are dim."""
        game = self._replay.game
        for number in range(max(self._number - FRAMES_IN_LOG, 0), self._number + 1):
            for event in self._replay.frames[number].events(self._viewpoint):
                style = (
                    "bold" if event.kind in game.chapters else "magenta" if event.kind in game.highlights else ""
                )
                yield Text(clean(event.to_text(self._names)), style if number == self._number else "dim")

    def timeline(self, width: int) -> Text:
        """If the game has an evaluation, the height shows the winning chance of the watched seat, or of seat 0."""
        chances = [by_seat[self._viewpoint or 0] for by_seat in self._replay.chances]
        line = sparkline(chances, width, 0, 1) if chances else "─" * width
        here = round(self._number / max(len(self._replay.frames) - 1, 1) * (width - 1))
        return Text.assemble((line[:here], "cyan"), ("●", "bold"), (line[here + 1 :], "dim"))

    def status(self) -> Text:
        if self._is_last or (seat := self._frame.to_move) is None:
            return Text(result_text(self._record, self._names), "bold")
        action = f'will play "{clean(self._frame.move)}"' if self._is_watched(seat) else "is to move"
        position = f"Decision {self._number} of {self._record.decisions}"
        return Text.assemble((position, "bold"), f": {self._names[seat]} {action}")
