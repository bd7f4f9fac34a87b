"""Starts a Python bot's process: forked from a warm parent if that is safe, and otherwise cold."""

import socket
from contextlib import ExitStack, suppress
from functools import cache

from arena.referee import wire
from arena.referee.bot_process import BotProcess
from arena.referee.sandbox_config import StartupConfig, build_startup_config
from arena.sandbox import forking, scratch
from arena.sandbox.warm_parent import NeedsColdStart, Seating, WarmParent

MAX_IDLE_SCRATCH_BYTES = 300_000

_can_fork = cache(forking.is_supported)


def start(bot: BotProcess) -> str:
    """Start the bot, and return its greeting: its class name and its games, one per line."""
    config = build_startup_config(bot.entrant, bot.sandbox)
    greeting = None
    if bot.seating and _can_fork() and not bot.entrant.is_preloaded:
        with suppress(NeedsColdStart):
            greeting = _start_warm(bot, bot.seating, config)
    if greeting is None:
        greeting = _start_cold(bot, config, [])
    if bot.setup:
        bot.process.can_print_stack = True
        bot.ask(wire.pickled_message(wire.SET_UP, bot.setup), bot.limits.start_seconds)
    return greeting


def _start_cold(bot: BotProcess, config: StartupConfig, extra: list[int]) -> str:
    bot.attach(bot.launcher, extra)
    bot.enter_sandbox(config)
    bot.process.can_print_stack = True
    greeting = bot.ask(wire.pickled_message(wire.LOAD, None), bot.limits.start_seconds)
    bot.record_start_time()
    return str(greeting)


def _start_warm(bot: BotProcess, seating: Seating, config: StartupConfig) -> str | None:
    """Return the greeting, or None if the bot is known to need a cold start.

    If the import shows that the bot cannot be forked, it plays in the process that imported it.
    """
    parents, key = bot.launcher.warm, repr(config)
    bot.warm_key, parent = key, parents.find(key, seating)
    if bot.cold_start_reason():
        return None
    if parent is None:
        with ExitStack() as unless_parked:
            ours, theirs = map(unless_parked.enter_context, socket.socketpair())
            greeting = _start_cold(bot, config, [theirs.fileno()])
            theirs.close()
            if obstacle := _find_cold_start_reason(bot):
                parents.cold_start_reasons[key] = obstacle
                return greeting
            parent = _park(bot, ours, greeting)
            unless_parked.pop_all()
        parent.attempts[seating.block] = seating.attempt
        parents.add(key, seating.rotation, parent)
    if bot.setup:
        bot.attach(parent, [])
    else:
        parents.trim()
    return parent.greeting


def _find_cold_start_reason(bot: BotProcess) -> str:
    folder = bot.launcher.scratch_of(bot.process.pid)
    if bot.scratch_quota.files < scratch.MAX_FILES:  # An idle parent's files would reduce the other bots' quota.
        return "the temporary folder has room for few files"
    if (
        bot.scratch_quota.is_limited_by_disk
        and sum(size for _, _, size in scratch.listing(folder).values()) > MAX_IDLE_SCRATCH_BYTES
    ):
        return "its import writes files, and scratch space is limited"
    return forking.find_fork_problem(bot.process.pid, folder, is_parked=False)


def _park(bot: BotProcess, control: socket.socket, greeting: str) -> WarmParent:
    pid, seconds = bot.process.pid, bot.process.spent + bot.process.waited
    bot.ask(wire.pickled_message(wire.PARK, None), bot.limits.start_seconds)
    bot.process.detach()
    return WarmParent(bot.launcher, pid, control, greeting, seconds, on_idle=bot.launcher.warm.trim)
