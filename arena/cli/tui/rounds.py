"""The rounds and the bracket, as `arena rounds` draws them."""

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from arena.cli.render import rounds as drawing
from arena.cli.render.leaderboard import title_line
from arena.cli.tui.page import Page
from arena.cli.tui.widgets import as_text
from arena.reports.rounds import Rounds, rounds
from arena.store.reader import Store


class RoundsPage(Page[Rounds]):
    follows = True

    def body(self) -> ComposeResult:
        yield VerticalScroll(Static(id="meetings"))

    def read(self, store: Store) -> Rounds:
        self._heading = title_line(store.name, store.settings.format, store.progress())
        return rounds(store)

    def draw(self, data: Rounds) -> None:
        width = self.app.size.width - 1
        self.write("heading", self._heading)
        self.write("meetings", as_text(drawing.draw(data, width), width))
