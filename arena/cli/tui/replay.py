"""The page that steps through a stored game, as any seat saw it."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Static

from arena.cli.terminal import shortened
from arena.cli.tui.frame_text import FrameText
from arena.cli.tui.page import Location, Page
from arena.cli.tui.widgets import Tabs
from arena.league.stored import StoredLeague
from arena.reports.replay import Replay, Viewpoint, build_replay

SECONDS_PER_FRAME = 0.8
MOVE, TURN = Binding.Group("move", compact=True), Binding.Group("turn", compact=True)


class Timeline(Static):
    """Shows the whole game in one line. A click jumps to that point."""

    def on_click(self, event: events.Click) -> None:
        assert isinstance(self.screen, ReplayPage)
        self.screen.action_seek(event.x / max(self.size.width - 1, 1))


class Pane(VerticalScroll, can_focus=False):
    """A scrolling area that never takes the focus, so the arrow keys stay with the replay."""


class ReplayPage(Page[Replay]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", "back", group=MOVE),
        Binding("right", "step(1)", "next", group=MOVE),
        Binding("up", "turn(-1)", "back", group=TURN),
        Binding("down", "turn(1)", "next", group=TURN),
        Binding("home", "seek(0)", show=False),
        Binding("end", "seek(1)", show=False),
        Binding("t", "turning_point", "turning point"),
        Binding("space", "play", "play"),
        Binding("s", "next_tab", "side"),
        Binding("pageup", "scroll(-1)", show=False),
        Binding("pagedown", "scroll(1)", show=False),
    ]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012

    def __init__(self, location: Location, number: int) -> None:
        super().__init__(location)
        self._number = number
        self.frame = 0
        self.viewpoint: Viewpoint = None
        self._is_playing = False

    def body(self) -> ComposeResult:
        yield Tabs()
        with Horizontal():
            yield Pane(Static(id="cards"), id="table")
            with Vertical(id="beside"):
                yield Static(id="chances")
                yield Pane(Static(id="note-text"), id="notes")
                yield Pane(Static(id="earlier-events"), Static(id="latest-events"), id="events")
        yield Timeline(id="timeline")
        yield Static(id="status")

    def on_mount(self) -> None:
        self._autoplay_timer = self.set_interval(SECONDS_PER_FRAME, self._advance, pause=True)

    def read(self, league: StoredLeague) -> Replay:
        return build_replay(league, league.store.game(self._number))

    def draw(self, data: Replay) -> None:
        parts = FrameText(data, self.frame, self.viewpoint)
        width, seats = self.app.size.width, len(data.record.seats)
        table = self.query_one("#table").size
        self.write("heading", parts.heading())
        names = (shortened(name, max((width - 12) // seats - 4, 4)) for name in data.record.seats)
        sides = ["every hand", *(f"{seat} {name}" for seat, name in enumerate(names))]
        self.query_one(Tabs).show(sides, 0 if self.viewpoint is None else self.viewpoint + 1)
        self.write("cards", parts.table(max(table.width - 1, 20), table.height))
        self.write("chances", Text("\n").join(parts.chances(self.query_one("#chances").size.width or 25)))
        self.query_one("#chances").display = bool(data.chances)
        notes = list(parts.notes())
        self.query_one("#notes").display = bool(notes)
        self.write("note-text", Text("\n").join([*notes, Text()]))
        self.write("earlier-events", Text("\n").join(parts.earlier_events()))
        self.write("latest-events", Text("\n").join(parts.latest_events()))
        self.call_after_refresh(self._scroll_to_latest_events)
        self.write("timeline", parts.timeline(width))
        self.write("status", parts.status())

    def _scroll_to_latest_events(self) -> None:
        """Scroll as far down as keeps their start in view."""
        start = self.query_one("#latest-events").virtual_region.y
        self.query_one("#events").scroll_to(y=start, animate=False, immediate=True)

    def _go_to(self, frame: int) -> None:
        if self.data:
            self.frame = max(0, min(frame, len(self.data.frames) - 1))
            self.redraw()

    def _set_playing(self, is_playing: bool) -> None:
        self._is_playing = is_playing
        if is_playing:
            self._autoplay_timer.resume()
        else:
            self._autoplay_timer.pause()

    def _advance(self) -> None:
        if not self.data or not self.is_active or self.frame >= len(self.data.frames) - 2:
            self._set_playing(False)
        self._go_to(self.frame + 1)

    def action_play(self) -> None:
        if self.data and self.frame == len(self.data.frames) - 1:
            self._go_to(0)
        self._set_playing(not self._is_playing)

    def action_step(self, change: int) -> None:
        self._set_playing(False)
        self._go_to(self.frame + change)

    def action_turn(self, direction: int) -> None:
        if self.data:
            reached = self.data.turn_after(self.frame) if direction > 0 else self.data.turn_before(self.frame)
            self.action_step(reached - self.frame)

    def action_turning_point(self) -> None:
        if self.data and (frames := list(self.data.turning_points)):
            self.action_step(next((frame for frame in frames if frame > self.frame), frames[0]) - self.frame)

    def action_seek(self, share: float) -> None:
        if self.data:
            self.action_step(round(share * (len(self.data.frames) - 1)) - self.frame)

    def action_tab(self, number: int) -> None:
        if self.data:
            self.viewpoint = [None, *range(len(self.data.record.seats)), None][number]
            self.redraw()

    def action_next_tab(self) -> None:
        self.action_tab(1 if self.viewpoint is None else self.viewpoint + 2)

    def action_scroll(self, direction: int) -> None:
        for pane in self.query("#table, #notes, #events"):
            pane.scroll_relative(y=direction * max(pane.size.height - 1, 1), animate=False)
