"""Keeps the keys that are typed while a page loads, and passes them on in order."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic
from typing import Any

from textual import events
from textual.app import App

from arena.cli.tui.page import Page

QUIT_KEYS = ("q", "ctrl+c", "ctrl+q")
LEAVE_KEYS = ("escape", "backspace")
CLOSED_WIDGET_SECONDS = SLOW_PAGE_SECONDS = 1.0
POLL_SECONDS = 0.02


class TypeAhead:
    """Any key may open a page, so each key waits until the one before it has been handled."""

    def __init__(self, app: App[Any], deliver: Callable[[events.Key], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self._keys: deque[events.Key] = deque()
        self._is_working = False

    async def add(self, key: events.Key) -> None:
        if key.key in QUIT_KEYS:
            await self._deliver(key)
            return
        if key.key == "ctrl+j":  # Until the reader takes over the terminal, Enter arrives as a line feed.
            key = events.Key("enter", "\r")
        self._keys.append(key)
        if not self._is_working:
            self._is_working = True
            self._app.run_worker(self._deliver_all())

    async def _deliver_all(self) -> None:
        while self._keys:
            await self._wait_for_page()
            await self._deliver(self._keys.popleft())
            await self._wait_for_messages()  # The key reaches its binding.
            await self._wait_for_messages()  # The binding's message, such as RowSelected, reaches its handler.
        self._is_working = False

    async def _wait_for_page(self) -> None:
        """Someone who gives up on a slow page leaves it at once. The keys that were meant for it are dropped."""
        deadline = monotonic() + SLOW_PAGE_SECONDS
        while isinstance(page := self._app.screen, Page) and not page.is_ready:
            if self._keys[0].key in LEAVE_KEYS:
                return
            if monotonic() > deadline and any(key.key in LEAVE_KEYS for key in self._keys):
                self._keys.popleft()
            else:
                await asyncio.sleep(POLL_SECONDS)

    async def _wait_for_messages(self) -> None:
        """Follow the path along which messages bubble. Each widget handles its messages in order."""
        for node in (self._app.focused or self._app.screen).ancestors_with_self:
            if node.call_later((handled := asyncio.Event()).set):
                with suppress(TimeoutError):
                    await asyncio.wait_for(handled.wait(), CLOSED_WIDGET_SECONDS)
