"""Ways to start a command as if on another system. Each is a `preexec_fn`."""

import errno

from arena.sandbox.linux import landlock, seccomp, syscalls


def without_landlock():
    syscalls.prctl(syscalls.PR_SET_NO_NEW_PRIVS, 1)
    missing = ((landlock.CREATE_RULESET,) * 2, seccomp.always(seccomp.FAIL | errno.ENOSYS))
    seccomp.install(seccomp.compile_rules([missing]))


def as_a_mere_reader():
    """Without its capabilities, root obeys permissions too."""
    syscalls.prctl(syscalls.PR_SET_NO_NEW_PRIVS, 1)
    syscalls.drop_capabilities()
