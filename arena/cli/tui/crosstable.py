"""The crosstable page. Its grid scrolls, while the row and column headings stay in view."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from arena.cli.render import crosstable as heat_map
from arena.cli.render.leaderboard import heading
from arena.cli.terminal import shortened
from arena.cli.tui.games import GamesPage
from arena.cli.tui.page import Location, TabbedPage
from arena.cli.tui.widgets import Tabs
from arena.league.stored import StoredLeague
from arena.reports.crosstable import MET_BEFORE_MEANING, CrosstableReport, build_crosstables, cycle_text
from arena.reports.game_list import GameFilter
from arena.reports.leaderboard import why_empty
from arena.standings.leaderboard import LeaderboardRow
from arena.stats.crosstable import Crosstable, Pair
from arena.store.outcomes import OVERALL
from arena.wording import count, percent

FAR = 10_000


class Grid(Static):
    """Only what is in view is drawn, since 500 bots have 250,000 cells."""

    def on_click(self, event: events.Click) -> None:
        assert isinstance(self.screen, CrosstablePage)
        self.screen.point_at(event.x, event.y)


class CrosstablePage(TabbedPage[CrosstableReport]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "their games"),
        Binding("up", "move(-1, 0)", show=False),
        Binding("down", "move(1, 0)", show=False),
        Binding("left", "move(0, -1)", show=False),
        Binding("right", "move(0, 1)", show=False),
        Binding("pageup", "move(-10, -10)", show=False),
        Binding("pagedown", "move(10, 10)", show=False),
        Binding("home", f"move(-{FAR}, -{FAR})", show=False),
        Binding("end", f"move({FAR}, {FAR})", show=False),
    ]
    auto_refreshes = True

    def __init__(self, location: Location) -> None:
        super().__init__(location)
        self._row, self._column = 0, 1
        self._rows_in_view = self._columns_in_view = range(0)
        self._label_width = 0

    def body(self) -> ComposeResult:
        yield Tabs()
        yield Grid(id="grid")
        yield Static(id="remarks")

    def read(self, league: StoredLeague) -> CrosstableReport:
        return build_crosstables(league, league.leaderboard(night=self.location.night))

    def _bots(self) -> list[LeaderboardRow]:
        return self.data.board.tables[self.location.scope_in(self.data.board)] if self.data else []

    def draw(self, data: CrosstableReport) -> None:
        scope, bots = self.show_tabs(data.board), [row.bot for row in self._bots()]
        self.write("heading", heading(data.board))
        if not bots:
            self.write("remarks", why_empty(data.board))
            return
        self._row, self._column = (max(0, min(at, len(bots) - 1)) for at in (self._row, self._column))
        table = data.tables[scope]
        bot, rival = bots[self._row], bots[self._column]
        score, names = table.scores.get((bot, rival)), (shortened(name, 18) for name in (bot, rival))
        result = f"{percent(*score)}, {count(score.size, 'deal')}" if score else "no games"
        if not score and (bot, rival) in data.met_before[scope]:
            result = MET_BEFORE_MEANING
        cycle = [cycle_text(table.cycle)] if table.cycle else []
        self.write("remarks", "\n".join([f"{' against '.join(names)}: {result}", heat_map.LEGEND, *cycle]))
        self.call_after_refresh(self._draw_grid, table, data.met_before[scope], bots)

    def _draw_grid(self, table: Crosstable, met_before: set[Pair], bots: list[str]) -> None:
        size, labels = self.query_one(Grid).size, heat_map.row_labels(bots)
        self._label_width = labels[0].cell_len
        across = (size.width - self._label_width) // heat_map.CELL_WIDTH
        self._rows_in_view = _window(self._rows_in_view, self._row, size.height - 1, len(bots))
        self._columns_in_view = _window(self._columns_in_view, self._column, across, len(bots))
        places = "".join(f"{column + 1} ".rjust(heat_map.CELL_WIDTH) for column in self._columns_in_view)
        lines = [Text(" " * self._label_width + places, "bold")]
        for row in self._rows_in_view:
            line = Text.assemble(labels[row])
            for column in self._columns_in_view:
                pair = (bots[row], bots[column])
                cell = heat_map.score_cell(table.scores.get(pair), pair in met_before)
                is_selected = (row, column) == (self._row, self._column)
                line.append(Text(cell.plain, "bold reverse") if is_selected else cell)
            lines.append(line)
        self.write("grid", Text("\n", no_wrap=True).join(lines))

    def action_move(self, down: int, across: int) -> None:
        self._row, self._column = self._row + down, self._column + across
        self.redraw()

    def point_at(self, x: int, y: int) -> None:
        row = self._rows_in_view.start + y - 1
        column = self._columns_in_view.start + (x - self._label_width) // heat_map.CELL_WIDTH
        if (row, column) == (self._row, self._column):
            self.action_open()
        elif row in self._rows_in_view and column in self._columns_in_view:
            self.action_move(row - self._row, column - self._column)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.action_move(*((0, 1) if event.shift else (1, 0)))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.action_move(*((0, -1) if event.shift else (-1, 0)))

    def action_open(self) -> None:
        if self.data and (bots := self._bots()):
            scope = self.location.scope_in(self.data.board)
            bot, rival = (bots[at].key for at in (self._row, self._column))
            wanted = GameFilter(opponent="" if rival == bot else rival, game="" if scope == OVERALL else scope)
            self.app.push_screen(GamesPage(self.location, bot, wanted))


def _window(last: range, cursor: int, room: int, count: int) -> range:
    """Return the rows or columns to show. The window scrolls only as far as the cursor needs."""
    room = max(min(room, count), 1)
    start = min(max(last.start, cursor - room + 1), cursor, count - room)
    return range(start, start + room)
