"""Linux calls that the standard library lacks, or has only in some builds: conda's has no pidfd calls."""

import ctypes
import fcntl
import os
import struct

PR_SET_PDEATHSIG = 1
PR_SET_SECCOMP = 22
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38

PIDFD_SEND_SIGNAL = 424  # These two numbers are the same on x86-64 and ARM.
PIDFD_OPEN = 434

# From linux/fs.h. `struct procmap_query` starts with its size, flags, an address, and a mapping's start and end.
PROCMAP_QUERY = 0xC0686611
MAPPING = struct.Struct("9Q4I2Q")
NEXT_SHARED_MAPPING = 0x08 | 0x10

libc = ctypes.CDLL(None, use_errno=True)
_fork = ctypes.PyDLL(None, use_errno=True).fork  # Unlike CDLL, PyDLL keeps the interpreter's lock.


def call(function: str, *arguments: object) -> int:
    words = [ctypes.c_long(argument) if isinstance(argument, int) else argument for argument in arguments]
    result: int = getattr(libc, function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result


def prctl(option: int, *values: object) -> None:
    call("prctl", option, *values, *[0] * (4 - len(values)))


def pidfd_open(pid: int) -> int:
    """Return a descriptor that keeps referring to this process, even if its id is reused."""
    return call("syscall", PIDFD_OPEN, pid, 0)


def pidfd_send_signal(handle: int, signal: int) -> None:
    call("syscall", PIDFD_SEND_SIGNAL, handle, signal, None, 0)


def memfd_create(name: str) -> int:
    """Return a descriptor of a new file that is held in memory."""
    close_on_exec = 1
    return call("memfd_create", name.encode(), close_on_exec)


def shared_mappings(pid: int) -> list[tuple[int, ...]] | None:
    """Return the place, permissions and file of each of the process's shared mappings. None before Linux 6.11."""
    found: list[tuple[int, ...]] = []
    try:
        with open(f"/proc/{pid}/maps", "rb", buffering=0) as maps:
            while True:
                query = bytearray(MAPPING.size)
                struct.pack_into("3Q", query, 0, MAPPING.size, NEXT_SHARED_MAPPING, found[-1][1] if found else 0)
                try:
                    fcntl.ioctl(maps, PROCMAP_QUERY, query)
                except FileNotFoundError:  # There are no more.
                    return found
                found.append(MAPPING.unpack(query)[3:])
    except OSError:
        return None


def fork() -> int:
    """Like `os.fork`, for a process with one thread, but without Python's fork hooks.

    A warm parent uses this. A bot that is imported afresh would not run the hooks either, and they touch so many
    pages that they add a third to the cost of the fork.
    """
    pid: int = _fork()
    if pid < 0:
        raise OSError(ctypes.get_errno(), f"fork: {os.strerror(ctypes.get_errno())}")
    return pid


def die_with_parent(parent: int) -> None:
    prctl(PR_SET_PDEATHSIG, 9)
    if os.getppid() != parent:
        os._exit(1)


def drop_capabilities() -> None:
    version_3 = 0x20080522
    call("capset", (ctypes.c_uint32 * 2)(version_3, 0), (ctypes.c_uint32 * 6)())
