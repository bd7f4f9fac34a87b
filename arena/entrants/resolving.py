"""Turns what a user wrote about a bot into a Program for this machine."""

import os
import shlex
import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from arena import spelling
from arena.entrants import environments, fingerprints, paths
from arena.entrants.program import Program
from arena.errors import InputError
from arena.plugins import discovery

LARGEST_FILE = 10_000_000

_listings = cache(discovery.listings)


def resolve(program: Program, say: Callable[[str], None]) -> Program:
    """Fills in where the code is, its version and its fingerprint."""
    try:
        if program.file:
            source = program.source or _read_source(Path(program.file))
            return replace(program, source=source, fingerprint=fingerprints.of_bytes(source))
        program = _resolve_command(program) if program.command else _resolve_plugin(program, say)
        if program.target in fingerprints.HOUSE_BOTS and not program.site:
            return replace(program, fingerprint=fingerprints.HOUSE)
        return replace(program, fingerprint=fingerprints.of_paths(map(Path, program.own_files)))
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}. Check the path and its permissions.") from None


def _read_source(path: Path) -> bytes:
    if not path.is_file():
        raise paths.missing("no file", str(path))
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path} is over {LARGEST_FILE // 10**6} MB. Make the bot a plugin.")
    return path.read_bytes()


def _resolve_plugin(program: Program, say: Callable[[str], None]) -> Program:
    site = str(environments.site_for(program.install, say)) if program.install else ""
    among = _listings(site)
    if not site:
        listing = discovery.find(program.bot or program.name, among)
    elif not among:
        raise environments.InstallError(
            f"{program.install} holds no bot. It needs an entry point in {discovery.GROUP}."
        )
    elif not program.bot and len(among) == 1:
        listing = among[0]
    else:
        names = ", ".join(listing.name for listing in among)
        listing = discovery.find(program.bot or program.name, among, f"{program.install} has: {names}.")
    return replace(
        program,
        bot=listing.name,
        target=listing.target,
        site=site,
        version=f"{listing.distribution} {listing.version}",
        own_files=tuple(map(str, discovery.code_paths(listing.target, site))),
    )


def _is_garbled_path(word: str, folder: str) -> bool:
    """Whether it would name a file, had TOML not read a backslash and a letter as a control code."""
    meant = word.translate(
        {ord(code): f"/{letter}" for code, letter in zip("\b\t\n\f\r\x1b", "btnfre", strict=True)}
    )
    return meant != word and os.path.isfile(os.path.join(folder, meant))


def _resolve_command(program: Program) -> Program:
    """A bot runs in its scratch folder, so each word that names a file becomes an absolute path."""
    head, *words = program.command
    beside = [os.path.abspath(os.path.join(program.folder, word)) for word in program.command]
    executable = shutil.which(beside[0]) or ("/" not in head and shutil.which(head))
    if not executable:
        if os.path.isfile(beside[0]):
            mend = shlex.join(["chmod", "+x", beside[0]])
            raise InputError(f"{spelling.quote(head)} is not executable. If it is a program, run:\n  {mend}")
        raise paths.MissingPath(f"the program {spelling.quote(head)} was not found.{paths.hint(head)}")
    if garbled := [word for word in words if _is_garbled_path(word, program.folder)]:
        raise paths.missing("no file", garbled[0])
    arguments = [path if os.path.isfile(path) else word for word, path in zip(words, beside[1:], strict=True)]
    own_files = tuple(path for path in beside if os.path.isfile(path))
    return replace(program, command=(os.path.abspath(executable), *arguments), own_files=own_files)
