"""Decides what a bot may touch, and shuts it in. docs/safety.md says what that does and does not defend."""

import os
import resource
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from glob import glob
from pathlib import PurePath
from typing import NamedTuple

import arena
import arena_bots
from arena.sandbox.linux import landlock, seccomp, syscalls

MOST_OPEN_FILES = 256

SYSTEM = (
    *("/usr", "/lib", "/lib32", "/lib64", "/bin", "/sbin", "/nix/store"),
    *(
        "/etc/ld.so.cache",
        "/etc/localtime",
        "/etc/ssl/openssl.cnf",
        "/dev/urandom",
        "/dev/random",
        "/dev/zero",
    ),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/loadavg", "/sys/devices/system/cpu"),
    *("/etc/mime.types", "/etc/timezone", "/etc/os-release", "/etc/services", "/etc/protocols"),
    *("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"),  # npm reads these as it starts.
)
# Where Linux distributions keep those parts of a runtime that its own folder only links to.
RUNTIME_SETTINGS = ("/etc/java*", "/etc/crypto-policies", "/etc/python3*", "/etc/perl", "/etc/php", "/etc/R")
PATH = os.defpath + ":/usr/local/bin"
NETWORK = ("/etc/hosts", "/etc/resolv.conf", "/etc/nsswitch.conf", "/etc/ssl/certs", "/etc/pki/tls/certs")
THREAD_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "RAYON")


@dataclass(frozen=True)
class Grants:
    """What the organiser allows one bot beyond the usual."""

    read: tuple[str, ...] = ()
    env: tuple[str, ...] = ()
    network: bool = False


class Readable(NamedTuple):
    paths: list[str]
    listable: list[str]
    """Folders whose names can be listed, although some of their contents cannot be read."""


class Hidden(NamedTuple):
    """What a process must not read, although it may lie inside a folder that the process needs."""

    secrets: tuple[str, ...] = ()
    """No grant opens these."""
    entrants: tuple[str, ...] = ()
    """These are left out of what every bot may read, such as /usr."""
    plugins: tuple[str, ...] = ()
    """These are left out of everything but a grant."""


def unsupported_reason() -> str:
    """Why bots cannot be fully confined here; empty if they can."""
    if not landlock.abi():
        return "this system has no Landlock (Linux 5.13 or later), so bots can read and write your files"
    if not seccomp.available():
        return "arena has no system call filter for this processor, so bots can use the network"
    return ""


def hindrance() -> str:
    """What an older Landlock forbids an honest bot, as the price of its guards; empty if nothing."""
    if unsupported_reason() or landlock.abi() >= landlock.ABI_SCOPES:
        return ""
    moving = ", nor move a file between its own folders" if landlock.abi() < landlock.ABI_REFER else ""
    return f"On this kernel a bot cannot signal or end its own children{moving}. Linux 6.12 lifts that."


def environment(grants: Grants) -> dict[str, str]:
    """Thread pools get one thread, since a bot has one core and pays for every thread."""
    variables = {"PATH": PATH, "LANG": "C.UTF-8", "USER": "bot", "PYTHONHASHSEED": "0"}
    variables |= {f"{pool}_NUM_THREADS": "1" for pool in THREAD_POOLS}
    return variables | {name: os.environ[name] for name in grants.env if name in os.environ}


@cache
def _python_paths() -> tuple[str, ...]:
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    installed = [*site.getsitepackages(), *([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])]
    # An editable install keeps these outside site-packages.
    ours = [os.path.dirname(package.__file__ or "") for package in (arena, arena_bots)]
    return (*libraries, *installed, *runtime_paths(sys.executable), *ours)


def is_installed(path: str) -> bool:
    """Whether it is part of Python or of its packages, which every bot can read."""
    return any(is_within(os.path.realpath(path), os.path.realpath(folder)) for folder in _python_paths())


@cache
def _runtime_settings() -> tuple[str, ...]:
    return tuple(path for pattern in RUNTIME_SETTINGS for path in glob(pattern))


def runtime_paths(executable: str) -> Iterator[str]:
    """A program and the libraries of its installation, as with a Python or Node in a home folder."""
    for path in {executable, os.path.realpath(executable)}:
        yield path
        prefix, folder = os.path.split(os.path.dirname(path))
        if folder == "bin":
            parts = (os.path.join(prefix, name) for name in ("lib", "lib64", "conf", "pyvenv.cfg"))
            yield from (part for part in parts if is_within(os.path.realpath(part), os.path.realpath(prefix)))


@cache
def readable_paths(needed: tuple[str, ...], grants: Grants, hidden: Hidden) -> Readable:
    secrets, entrants, plugins = map(_real, hidden)
    shared = _real((*SYSTEM, *_runtime_settings(), *_python_paths(), *(NETWORK if grants.network else ())))
    granted = frozenset(path for path in _real(grants.read) if not any(is_within(path, own) for own in secrets))
    entrants -= shared
    kept = _without(shared, secrets | entrants | plugins) | _without(_real(needed), secrets | plugins)
    kept |= _without(granted, secrets)
    # Python must list the folder that holds a hidden plugin, to import the libraries beside it.
    split = _ancestors(plugins) - _ancestors(secrets | entrants)
    listable = {folder for folder in split if any(is_within(folder, root) for root in shared | _real(needed))}
    return Readable(_outermost(kept), _outermost(listable))


@cache
def _real(paths: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(os.path.realpath, paths))


@cache
def _ancestors(paths: frozenset[str]) -> frozenset[str]:
    return frozenset(str(parent) for path in paths for parent in PurePath(path).parents)


def _outermost(paths: frozenset[str] | set[str]) -> list[str]:
    return sorted(path for path in paths if paths.isdisjoint(map(str, PurePath(path).parents)))


@cache
def _without(paths: frozenset[str], hidden: frozenset[str]) -> frozenset[str]:
    """Landlock can only allow, so a folder that holds something hidden is replaced by its other contents."""
    kept: set[str] = set()
    waiting, split = list(paths), _ancestors(hidden)
    while waiting:
        path = waiting.pop()
        if path in hidden or not os.path.exists(path):
            continue
        if path in split:
            with suppress(PermissionError):
                waiting += [entry.path for entry in os.scandir(path) if not entry.is_symlink()]
        else:
            kept.add(path)
    return frozenset(kept)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def limit_resources(memory_mb: int, scratch_mb: int) -> None:
    # RLIMIT_DATA, since runtimes such as Node's and Go's reserve far more address space than they use.
    for kind, most in (
        (resource.RLIMIT_DATA, memory_mb << 20),
        (resource.RLIMIT_FSIZE, scratch_mb << 20),
        (resource.RLIMIT_NOFILE, MOST_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError, OSError):  # The limit is lower already, or macOS does not have it.
            resource.setrlimit(kind, (most, most))


def confine(
    readable: Readable, writable: list[str], network: bool, only_files: bool = False, locks_files: bool = False
) -> None:
    if not syscalls.LINUX:
        return
    syscalls.prctl(syscalls.PR_SET_NO_NEW_PRIVS, 1)
    syscalls.drop_capabilities()
    if landlock.abi():
        landlock.restrict([*readable.paths, "/proc/self"], readable.listable, [*writable, os.devnull])
    if seccomp.available() and not only_files:
        scoped = landlock.abi() >= landlock.ABI_SCOPES
        seccomp.install(seccomp.bot_filter(network, None if scoped else os.getpid(), locks_files))
