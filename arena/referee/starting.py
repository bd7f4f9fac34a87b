"""Starts a Python bot's process: forked from a warm parent if that is safe, and otherwise cold."""

from contextlib import suppress
from functools import partial

from arena.referee import wire
from arena.referee.bot_process import BotProcess
from arena.referee.sandbox_config import build_startup_config, startup_key
from arena.sandbox.backend import NeedsColdStart


def start(bot: BotProcess) -> str:
    """Start the bot, and return its greeting: its class name and its games, one per line."""
    greeting = None
    if bot.seating and bot.launcher.can_fork and not bot.entrant.is_preloaded:
        from arena.referee import warm_starting  # It can be imported only on Linux.

        key = startup_key(bot.entrant, bot.sandbox)
        with suppress(NeedsColdStart):
            greeting = warm_starting.start(bot, bot.seating, key, partial(_start_cold, bot))
    if greeting is None:
        greeting = _start_cold(bot, [])
    if bot.setup:
        bot.process.can_print_stack = True
        bot.ask(wire.pickled_message(wire.SET_UP, bot.setup), bot.limits.start_seconds)
    return greeting


def _start_cold(bot: BotProcess, extra: list[int]) -> str:
    config = build_startup_config(bot.entrant, bot.sandbox)
    if bot.entrant.is_preloaded:
        restrictions = repr((config.limits, config.scratch_mb, config.readable, config.variables, config.games))
        bot.attach(bot.launcher.reusing(restrictions + repr(bot.entrant.permissions)), extra)
    else:
        bot.attach(bot.launcher, extra)
    bot.enter_sandbox(config)
    bot.process.can_print_stack = True
    greeting = bot.ask(wire.pickled_message(wire.LOAD, None), bot.limits.start_seconds)
    bot.record_start_time()
    return str(greeting)
