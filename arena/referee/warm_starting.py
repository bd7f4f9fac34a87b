"""Starts a Python bot by forking a process that has imported it. Only the Linux backend can do that."""

import socket
from collections.abc import Callable
from contextlib import ExitStack

from arena.referee import wire
from arena.referee.bot_process import BotProcess
from arena.sandbox import scratch
from arena.sandbox.backend import Seating
from arena.sandbox.linux import forking
from arena.sandbox.linux.launcher import SupervisorLauncher
from arena.sandbox.linux.warm_parent import WarmParent

MAX_IDLE_SCRATCH_BYTES = 300_000


def start(bot: BotProcess, seating: Seating, key: str, start_cold: Callable[[list[int]], str]) -> str | None:
    """Return the greeting, or None if the bot is known to need a cold start.

    If the import shows that the bot cannot be forked, or a parent is not worth keeping, the bot plays
    in the process that imported it.
    """
    launcher = bot.launcher
    assert isinstance(launcher, SupervisorLauncher)
    parents = launcher.warm
    bot.warm_key, parent = key, parents.find(key, seating)
    if bot.cold_start_reason():
        return None
    if parent is None:
        with ExitStack() as unless_parked:
            ours, theirs = map(unless_parked.enter_context, socket.socketpair())
            greeting = start_cold([theirs.fileno()])
            theirs.close()
            if obstacle := _find_cold_start_reason(bot, launcher):
                parents.cold_start_reasons[key] = obstacle
                return greeting
            if not parents.has_room(bot.process.spent + bot.process.waited):
                return greeting
            parent = _park(bot, launcher, ours, greeting)
            unless_parked.pop_all()
        parent.attempts[seating.block] = seating.attempt
        parents.add(key, seating.rotation, parent)
    if bot.setup:
        bot.attach(parent, [])
    else:
        parents.trim()
    return parent.greeting


def _find_cold_start_reason(bot: BotProcess, launcher: SupervisorLauncher) -> str:
    folder = launcher.scratch_of(bot.process.pid)
    if bot.scratch_quota.files < scratch.MAX_FILES:  # An idle parent's files would reduce the other bots' quota.
        return "the temporary folder has room for few files"
    if (
        bot.scratch_quota.is_limited_by_disk
        and sum(size for _, _, size in scratch.listing(folder).values()) > MAX_IDLE_SCRATCH_BYTES
    ):
        return "its import writes files, and scratch space is limited"
    return forking.find_fork_problem(bot.process.pid, folder, is_parked=False)


def _park(bot: BotProcess, launcher: SupervisorLauncher, control: socket.socket, greeting: str) -> WarmParent:
    pid, seconds = bot.process.pid, bot.process.spent + bot.process.waited
    bot.ask(wire.pickled_message(wire.PARK, None), bot.limits.start_seconds)
    bot.process.detach()
    return WarmParent(launcher, pid, control, greeting, seconds, on_idle=launcher.warm.trim)
