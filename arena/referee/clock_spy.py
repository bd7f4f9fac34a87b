"""Detects a bot that reads a clock. This lets `arena check` tell a timed search from unseeded randomness."""

import re
import sys
from types import FrameType
from typing import Any

from arena.plugins.bot import Bot
from arena.plugins.loading import Plugin

CLOCKS = re.compile(
    r"(time|perf_counter|monotonic|process_time|thread_time|clock_gettime)(_ns)?|(utc)?now|times|getrusage"
)
ALARMS = ("setitimer", "alarm")
ALLOWED_READS = 2


class WatchesTheClock(BaseException):
    pass


class _WatchedBot(Bot):
    def __init__(self, bot: Bot) -> None:
        self._bot, self._reads = bot, 0
        vars(self).update(start=bot.start, finish=bot.finish)

    def choose(self, view: Any) -> Any:
        self._reads = 0
        sys.setprofile(self._on_call)
        try:
            move = self._bot.choose(view)
        finally:
            sys.setprofile(None)
        if self._reads > ALLOWED_READS:
            raise WatchesTheClock
        return move

    def _on_call(self, frame: FrameType, event: str, called: Any) -> None:
        if frame.f_code is Bot.time_left.__code__ or (event == "c_call" and called.__name__ in ALARMS):
            self._reads += ALLOWED_READS + 1
        elif event == "c_call" and CLOCKS.fullmatch(called.__name__):
            self._reads += frame.f_globals.get("__name__") != "logging"
        if self._reads > ALLOWED_READS:
            sys.setprofile(None)


def watch(plugin: Plugin) -> None:
    new_bot = plugin.new_bot
    vars(plugin)["new_bot"] = lambda seed: _WatchedBot(new_bot(seed))
