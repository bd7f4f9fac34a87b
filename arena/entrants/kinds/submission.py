"""A folder, an archive, a wheel, a git URL or a requirement, which turns out to be one of the other kinds."""

import os
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena import paths, spelling, toml_input, validation
from arena.entrants.entrant import Entrant, InstallContext, Readers
from arena.entrants.files import archives
from arena.entrants.files.bot_folder import BUILD_FILES, DESCRIPTION, bot_file, holds, innermost, is_a_plugin
from arena.entrants.install import environments, git
from arena.entrants.kinds.command import Command
from arena.entrants.kinds.loose_file import Folder
from arena.entrants.kinds.package import Package
from arena.errors import InputError, InstallError
from arena.safe_text import without_credentials

ITS_KEYS = ("command", "install", "bot", "settings")
THE_ORGANISERS = ("read", "env", "network")
NO_BOT = "it holds no bot. A folder needs a bot.py, a bot.toml, or a package's pyproject.toml, at its top."
NAMED = re.compile(r"[\w.-]+\s*(?P<extras>\[.*?\])?\s*@\s*(?=[\w+]+://|[./])")


@dataclass(frozen=True, kw_only=True)
class Submission(Entrant):
    KEY = "install"

    install: str
    """A path, which is absolute; a URL; or a requirement."""
    bot: str = ""
    """Which of a package's bots."""
    travels: bool = False
    """Whether it lies in a league's archive, from which a cluster's workers are sent it."""

    @classmethod
    def readers(cls, folder: Path) -> Readers:
        return {"bot": validation.text, "install": lambda value: locate(validation.text(value), folder)}

    def _find(self, intake: InstallContext) -> Entrant:
        try:
            found = _at_the_latest_commit(self._look_into(intake), intake).find(intake)
        except (InstallError, paths.MissingPath) as error:
            kind = type(error) if isinstance(error, InstallError) else InstallError
            names = [spelling.quote(name) for name in (self.name, self.bot) if name]
            raise kind(str(error), (*names[:1], self.install)) from None
        is_package = isinstance(found, Package)
        name = self.name or (found.usual_name() if is_package else self.usual_name())
        return replace(found, name=name, origin=replace(self, bot=getattr(found, "bot", "")))

    def usual_name(self) -> str:
        place = git.address(self.install)
        last = os.path.basename(
            (place.subdirectory or place.url if place else self.install).partition("?")[0].rstrip("/")
        )
        return archives.stem(last).removesuffix(".git")

    def written(self, relative: Callable[[str], str]) -> dict[str, Any]:
        return {"bot": self.bot, "install": without_credentials(relative(self.install))}

    def _look_into(self, intake: InstallContext) -> Entrant:
        named = NAMED.match(self.install)
        source, extras = (self.install[named.end() :], named["extras"] or "") if named else (self.install, "")
        if place := git.address(source):
            root = git.fetched(place, intake)
            return self._of_folder(git.part_of(root, place.subdirectory), root, extras)
        source = paths.from_url(source)
        if not os.path.isabs(source):
            return self._package(self.install)
        path = Path(source)
        if path.suffix == ".whl":
            return self._package(source, extras=extras)
        folder = path if path.is_dir() else archives.unpacked(path)
        return self._of_folder(folder, folder, extras)

    def _package(self, requirement: str, root: Path | None = None, extras: str = "") -> Package:
        label = without_credentials(self.install)
        source = environments.Source(requirement, label, str(root or ""), extras)
        return Package(name=self.name, settings=self.settings, grants=self.grants, bot=self.bot, source=source)

    def _of_folder(self, folder: Path, root: Path, extras: str) -> Entrant:
        """`root` is all that was handed in."""
        folder = innermost(folder)
        if holds(folder, folder / DESCRIPTION):
            try:
                return self._as_described(folder)
            except InputError as error:
                raise InstallError(f"{DESCRIPTION}: {error}") from None
        if not is_a_plugin(folder) and (file := bot_file(folder)) and file.name != "setup.py":
            return Folder(name=self.name, settings=self.settings, grants=self.grants, file=str(file))
        if not any(holds(folder, folder / name) for name in BUILD_FILES):
            raise InstallError(NO_BOT)
        return self._package(str(folder), root, extras)

    def _as_described(self, folder: Path) -> Entrant:
        document = toml_input.read(folder / DESCRIPTION)
        if grants := [key for key in document if spelling.find(key, THE_ORGANISERS)]:
            raise InputError(f"only the organiser can grant {grants[0]}. Take it out, and ask them for it.")
        given = validation.Keys(validation.keyed(document, ITS_KEYS))
        if ("command" in given.values) == ("install" in given.values):
            raise InputError('it needs either a command or an install, such as command = "node bot.js".')
        settings = given.read("settings", validation.plain_table, {}) | self.settings
        if "command" in given.values:
            fields = {"name": self.name, "settings": settings, "grants": self.grants}
            return Command.from_fields(folder, command=given.values["command"], has_its_folder=True, **fields)
        described = replace(self, settings=settings, bot=self.bot or given.read("bot", validation.text, ""))
        requirement = given.read("install", lambda value: locate(validation.text(value), folder))
        if not os.path.isabs(requirement):
            return described._package(requirement)  # Even a git URL, which then gets none of the organiser's keys.
        if not holds(folder, path := Path(requirement)):
            raise InputError("install: the path leads out of the folder. Put the package inside it.")
        if path.is_dir():
            return described._package(requirement, folder)
        return described._package(requirement if path.suffix == ".whl" else str(innermost(archives.unpacked(path))))


def _at_the_latest_commit(entrant: Entrant, intake: InstallContext) -> Entrant:
    """uv fetches a git URL from a bot.toml itself. So the commit must be part of the key of its cached build."""
    if not (intake.wants_the_latest and isinstance(entrant, Package) and entrant.source):
        return entrant
    named = NAMED.match(requirement := entrant.source.requirement)
    if not (place := git.address(requirement[named.end() if named else 0 :])):
        return entrant
    with tempfile.TemporaryDirectory() as home:
        commit = git.latest_commit(place, git.as_a_stranger(place, Path(home), entrant.grants.read))
    return replace(entrant, source=entrant.source._replace(commit=commit))


def repository(install: str) -> git.Address | None:
    """None for one with extras, which only an installer understands."""
    named = NAMED.match(install)
    return None if named and named["extras"] else git.address(install[named.end() if named else 0 :])


def locate(requirement: str, folder: Path) -> str:
    """The requirement, made absolute if it is a path. As with pip, a bare word is a package's name."""
    has_folder = re.search(r"[/\\\x00-\x1f]", requirement)
    is_path = has_folder or requirement.startswith((".", "~")) or requirement.lower().endswith(archives.SUFFIXES)
    if "://" in requirement or "@" in requirement.partition("/")[0] or not is_path:
        return requirement
    if not os.path.exists(path := paths.locate(folder, requirement)):
        raise paths.missing("nothing to install at", path)
    return path
