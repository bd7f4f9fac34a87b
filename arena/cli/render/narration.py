"""Prints a game as it goes, for `arena play` and `arena replay`."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.padding import Padding
from rich.panel import Panel
from rich.text import Text

from arena.cli.render import cards
from arena.cli.render.bot_output import show_fault, show_note
from arena.cli.terminal import out
from arena.engine.board import Board
from arena.engine.event import with_names
from arena.engine.game import Game
from arena.engine.narration import Emphasis, Sentence
from arena.engine.view import View
from arena.reports.ending import Ending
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

    def _show_next_notes(self) -> None:
        _, seat, notes = self._queued_notes.popleft()
        for note in notes:
            show_note(self.names[seat], note)

    def catch_up(self, view: View) -> None:
        history = view.history
        while self._queued_notes and self._queued_notes[0][0] <= len(history):
            self._show_events(view, history[self._events_shown : self._queued_notes[0][0]])
            self._show_next_notes()
        self._show_events(view, history[self._events_shown :])

    def _show_events(self, view: View, events: Sequence[Any]) -> None:
        self._events_shown += len(events)
        self.show_sentences(self.game.narrate(events, view.options).sentences)

    def named(self, text: str) -> str:
        return with_names(clean(text), self.names)

    def show_sentences(self, sentences: Iterable[Sentence]) -> None:
        for text, emphasis in sentences:
            if emphasis is Emphasis.CHAPTER:
                out.print(Text(f"\n{self.named(text)}", "bold"))
            else:
                out.print(indented(Text(self.named(text), "bold magenta" if emphasis else "")))

    def show_boards(self, boards: Mapping[int, Board]) -> None:
        """Draw each seat from its own board if `boards` has it, and otherwise as the first board sees it."""
        first = next(iter(boards.values()))
        width, lines = min(out.width, 80), []
        for seat, name in enumerate(self.names):
            rows = boards.get(seat, first).seats[seat]
            lines += cards.draw_seat(Text(f"{seat} {name}", "bold"), rows, width - 4, self._draw_row)
        table = Text("\n").join(lines)
        caption = Text(cards.caption(first), "dim")
        out.print(Panel(table, box.ROUNDED, subtitle=caption, border_style="dim", width=width))

    def show_result(self, game: GameRecord, ending: Ending, seat: int | None = None) -> None:
        """The text of a fault can show its bot's code and cards, so another seat sees only its kind."""
        while self._queued_notes:
            self._show_next_notes()
        for fault in game.faults:
            if seat in (None, fault.seat) and fault.description:
                out.print(Text(f"{self.names[fault.seat]} forfeits: {fault.kind}", "red"))
                show_fault(fault)
        out.print(self.named(f"{ending.headline} {ending.reason}"))
        out.print(Text(self.named(ending.places), "bold"))


def indented(text: Text) -> Padding:
    return Padding.indent(text, 2)
