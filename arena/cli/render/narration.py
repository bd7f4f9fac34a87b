"""Prints a game as it goes, for `arena play` and `arena replay`."""

import math
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.panel import Panel
from rich.text import Text

from arena.cli.render import cards
from arena.cli.render.bot_output import show_fault, show_note
from arena.cli.terminal import out
from arena.engine.board import Board
from arena.engine.game import Game
from arena.engine.view import View
from arena.reports.replay import result_text
from arena.safe_text import clean
from arena.store.records import GameRecord, Note


class Narrator:
    def __init__(self, game: Game, names: Sequence[str], draw_row: cards.RowDrawer = cards.as_text) -> None:
        self._draw_row = draw_row
        self.game, self.names = game, tuple(map(clean, names))
        self._events_shown = 0
        self._queued_notes: deque[tuple[int, int, list[Note]]] = deque()

    def queue_notes(self, view: View, notes: list[Note]) -> None:
        """The notes are shown after the events that the bot had seen when it wrote them."""
        self._queued_notes.append((len(view.history), view.seat, notes))

    def _show_notes_up_to(self, events: float) -> None:
        while self._queued_notes and self._queued_notes[0][0] <= events:
            _, seat, notes = self._queued_notes.popleft()
            for note in notes:
                show_note(self.names[seat], note)

    def catch_up(self, view: View) -> None:
        self.show_events(view.events_since(self._events_shown))

    def show_events(self, events: Iterable[Any]) -> None:
        for event in events:
            self._show_notes_up_to(self._events_shown)
            text = clean(event.to_text(self.names))
            if event.kind in self.game.chapters:
                out.print(Text(f"\n{text}", "bold"))
            else:
                out.print(Text(f"  {text}", "bold magenta" if event.kind in self.game.highlights else ""))
            self._events_shown += 1
        self._show_notes_up_to(self._events_shown)

    def show_boards(self, boards: Mapping[int, Board]) -> None:
        """Draw each seat from its own board if `boards` has it, and otherwise as the first board sees it."""
        first = next(iter(boards.values()))
        width, lines = min(out.width, 80), []
        for seat, name in enumerate(self.names):
            rows = boards.get(seat, first).seats[seat]
            lines += cards.draw_seat(Text(f"{seat} {name}", "bold"), rows, width - 4, self._draw_row)
        table = Text("\n").join(lines)
        caption = Text(clean(first.caption), "dim")
        out.print(Panel(table, box.ROUNDED, subtitle=caption, border_style="dim", width=width))

    def show_result(self, game: GameRecord, seat: int | None = None) -> None:
        """The text of a fault can show its bot's code and cards, so another seat sees only its kind."""
        self._show_notes_up_to(math.inf)
        for fault in game.faults:
            out.print(Text(f"{self.names[fault.seat]} forfeits: {fault.kind}", "red"))
            if seat in (None, fault.seat) and fault.description:
                show_fault(fault)
        out.print(Text(result_text(game, self.names), "bold"))
