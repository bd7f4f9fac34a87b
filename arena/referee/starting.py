"""Gives a Python bot a process: forked from one that has imported it, or cold where that is not safe."""

import socket
from contextlib import ExitStack, suppress
from functools import cache

from arena.referee import wire
from arena.referee.bot_process import BotProcess
from arena.referee.sandbox_config import Instructions, instructions_for
from arena.referee.seating import Seating
from arena.sandbox import forkability, scratch
from arena.sandbox.warm_parent import NeedsAColdStart, WarmParent

MOST_BYTES_KEPT = 300_000

_can_fork = cache(forkability.is_supported)


def start(bot: BotProcess) -> str:
    """Gives its greeting."""
    instructions = instructions_for(bot.entrant, bot.conditions)
    greeting = None
    if bot.seating and _can_fork() and not bot.entrant.is_preloaded:
        with suppress(NeedsAColdStart):
            greeting = _start_warm(bot, bot.seating, instructions)
    if greeting is None:
        greeting = _import(bot, instructions, [])
    if bot.setup:
        bot.process.shows_its_stack = True
        bot.ask(wire.pickled(wire.SET_UP, bot.setup), bot.limits.start_seconds)
    return greeting


def _import(bot: BotProcess, instructions: Instructions, extra: list[int]) -> str:
    bot.attach(bot.launcher, extra)
    bot.confine(instructions)
    bot.process.shows_its_stack = True
    greeting = bot.ask(wire.pickled(wire.LOAD, None), bot.limits.start_seconds)
    bot.note_start()
    return str(greeting)


def _start_warm(bot: BotProcess, seating: Seating, instructions: Instructions) -> str | None:
    """None if it is known to need a cold start. If that only turns out now, it plays in the process that it has."""
    parents, key = bot.launcher.warm, repr(instructions)
    bot.known_as, parent = key, parents.find(key, *seating)
    if bot.obstacle():
        return None
    if parent is None:
        with ExitStack() as unless_parked:
            ours, theirs = map(unless_parked.enter_context, socket.socketpair())
            greeting = _import(bot, instructions, [theirs.fileno()])
            theirs.close()
            if obstacle := _obstacle(bot):
                parents.obstacles[key] = obstacle
                return greeting
            parent = _park(bot, ours, greeting)
            unless_parked.pop_all()
        parent.seatings[seating.block] = seating.attempt
        parents.add(key, seating.rotation, parent)
    if bot.setup:
        bot.attach(parent, [])
    else:
        parents.trim()
    return parent.greeting


def _obstacle(bot: BotProcess) -> str:
    folder = bot.launcher.scratch_of(bot.process.pid)
    if bot.room.files < scratch.MOST_FILES:  # A resting parent's files would come out of the others' share.
        return "the temporary folder has room for few files"
    if bot.room.is_short and sum(size for _, _, size in scratch.listing(folder).values()) > MOST_BYTES_KEPT:
        return "its import writes files, and scratch room is short"
    return forkability.obstacle(bot.process.pid, folder, is_parked=False)


def _park(bot: BotProcess, control: socket.socket, greeting: str) -> WarmParent:
    pid, seconds = bot.process.pid, bot.process.spent + bot.process.waited
    bot.ask(wire.pickled(wire.PARK, None), bot.limits.start_seconds)
    bot.process.let_go()
    return WarmParent(bot.launcher, pid, control, greeting, seconds, bot.launcher.warm.trim)
