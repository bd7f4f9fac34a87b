"""The Linux calls that Python's own library lacks."""

import ctypes
import os
import sys

LINUX = sys.platform == "linux"

PR_SET_PDEATHSIG = 1
PR_SET_SECCOMP = 22
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38

libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: object) -> int:
    words = [ctypes.c_long(argument) if isinstance(argument, int) else argument for argument in arguments]
    result: int = getattr(libc, function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result


def prctl(option: int, *values: object) -> None:
    if LINUX:
        call("prctl", option, *values, *[0] * (4 - len(values)))


def die_with_parent(parent: int) -> None:
    prctl(PR_SET_PDEATHSIG, 9)
    if os.getppid() != parent:
        os._exit(1)


def drop_capabilities() -> None:
    version_3 = 0x20080522
    call("capset", (ctypes.c_uint32 * 2)(version_3, 0), (ctypes.c_uint32 * 6)())
