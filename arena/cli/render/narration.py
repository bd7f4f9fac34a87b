"""Tells a game in words as it goes."""

import math
from collections import deque
from collections.abc import Mapping, Sequence

from rich.text import Text

from arena.cli.render import board
from arena.cli.render.faults import show_fault
from arena.cli.render.notes import show_notes
from arena.cli.terminal import out
from arena.engine.game import Game
from arena.engine.view import View
from arena.reports.replay import result_of
from arena.safe_text import clean
from arena.store.records import GameRecord, Note


class Narrator:
    def __init__(self, game: Game, names: Sequence[str]) -> None:
        self._game = game
        self.names = tuple(map(clean, names))
        self._told = 0
        self._notes: deque[tuple[int, int, list[Note]]] = deque()

    def expect(self, view: View, notes: list[Note]) -> None:
        """They are told once the events of that view have been."""
        self._notes.append((len(view.history), view.seat, notes))

    def _tell_notes(self, events_told: float) -> None:
        while self._notes and self._notes[0][0] <= events_told:
            _, seat, notes = self._notes.popleft()
            show_notes(self.names[seat], notes)

    def catch_up(self, views: Mapping[int, View]) -> bool:
        """Tells what is new, each event as its own seat saw it if that view is given. True at a new chapter."""
        news = {seat: view.events_since(self._told) for seat, view in views.items()}
        chapters, highlights = self._game.chapters, self._game.highlights
        public = next(iter(news.values()))
        for index, event in enumerate(public):
            self._tell_notes(self._told + index)
            words = clean(news.get(event.seat, public)[index].to_text(self.names))
            style = "bold" if event.kind in chapters else "bold magenta" if event.kind in highlights else ""
            out.print(Text(("\n" if event.kind in chapters else "  ") + words, style))
        self._told += len(public)
        self._tell_notes(self._told)
        return any(event.kind in chapters for event in public)

    def show_board(self, views: Mapping[int, View]) -> None:
        out.print(board.draw({seat: self._game.board(view) for seat, view in views.items()}, self.names))

    def conclude(self, game: GameRecord, seat: int | None = None) -> None:
        """A fault's words hold its bot's code and cards, so another seat is told only its kind."""
        self._tell_notes(math.inf)
        for fault in game.faults:
            out.print(Text(f"{self.names[fault.seat]} forfeits: {fault.kind}", "red"))
            if seat in (None, fault.seat) and fault.description:
                show_fault(fault)
        out.print(Text(result_of(game, self.names), "bold"))
