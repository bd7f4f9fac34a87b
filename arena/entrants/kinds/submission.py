"""A folder, archive, wheel, git URL or pip requirement. Resolving it gives an entrant of another kind."""

import os
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena import paths, spelling, toml_input, validation
from arena.entrants.entrant import Entrant, InstallContext, KeyReaders
from arena.entrants.files import archives, bot_folder
from arena.entrants.files.bot_folder import BOT_TOML, BUILD_FILES, contains_path, unwrap_single_folder
from arena.entrants.install import environments, git
from arena.entrants.kinds.command import CommandEntrant
from arena.entrants.kinds.loose_file import FolderEntrant
from arena.entrants.kinds.package import PackageEntrant
from arena.errors import InputError, InstallError
from arena.safe_text import without_credentials

BOT_TOML_KEYS = ("command", "install", "bot", "settings")
ORGANISER_KEYS = ("read", "env", "network")
NO_BOT = "The submission holds no bot. Its top folder needs a bot.py, a bot.toml or a pyproject.toml."
NAMED_REQUIREMENT = re.compile(r"[\w.-]+\s*(?P<extras>\[.*?\])?\s*@\s*(?=[\w+]+://|[./])")


@dataclass(frozen=True, kw_only=True)
class Submission(Entrant):
    KEY = "install"

    install: str
    """An absolute path, a URL or a pip requirement."""
    bot: str = ""
    """The bot to use, if the package has several."""
    is_archived: bool = False
    """Whether the files are in a league's archive, from which they are sent to a cluster's workers."""

    @classmethod
    def key_readers(cls, folder: Path) -> KeyReaders:
        return {"bot": validation.text, "install": lambda raw: resolve_requirement(validation.text(raw), folder)}

    def _find(self, context: InstallContext) -> Entrant:
        try:
            found = _with_latest_commit(self._detect_kind(context), context).find(context)
        except (InstallError, paths.MissingPath) as error:
            kind = type(error) if isinstance(error, InstallError) else InstallError
            names = [spelling.quote(name) for name in (self.name, self.bot) if name]
            message = str(error)
            raise kind(message[0].upper() + message[1:], (*names[:1], self.install)) from None
        is_package = isinstance(found, PackageEntrant)
        name = self.name or (found.default_name() if is_package else self.default_name())
        return replace(found, name=name, origin=replace(self, bot=getattr(found, "bot", "")))

    def default_name(self) -> str:
        remote = git.parse_url(self.install)
        location = (remote.subdirectory or remote.url) if remote else self.install
        last = os.path.basename(location.partition("?")[0].rstrip("/"))
        return archives.stem(last).removesuffix(".git")

    def to_toml(self, relative: Callable[[str], str]) -> dict[str, Any]:
        return {"bot": self.bot, "install": without_credentials(relative(self.install))}

    def _detect_kind(self, context: InstallContext) -> Entrant:
        named = NAMED_REQUIREMENT.match(self.install)
        source, extras = (self.install[named.end() :], named["extras"] or "") if named else (self.install, "")
        if remote := git.parse_url(source):
            root = git.cached_clone(remote, context)
            return self._from_folder(git.subfolder(root, remote.subdirectory), root, extras)
        source = paths.from_file_url(source)
        if not os.path.isabs(source):
            return self._package(self.install)
        path = Path(source)
        if path.suffix == ".whl":
            return self._package(source, extras=extras)
        folder = path if path.is_dir() else archives.unpack_cached(path)
        return self._from_folder(folder, folder, extras)

    def _package(self, requirement: str, root: Path | None = None, extras: str = "") -> PackageEntrant:
        label = without_credentials(self.install)
        source = environments.PackageSource(requirement, label, str(root or ""), extras)
        return PackageEntrant(bot=self.bot, source=source, **self._common_fields())

    def _common_fields(self) -> dict[str, Any]:
        return {"name": self.name, "settings": self.settings, "permissions": self.permissions}

    def _from_folder(self, folder: Path, root: Path, extras: str) -> Entrant:
        """Return the entrant in a folder. `root` is the top folder of the whole submission."""
        folder = unwrap_single_folder(folder)
        if contains_path(folder, folder / BOT_TOML):
            try:
                return self._from_bot_toml(folder)
            except InputError as error:
                raise InstallError(f"There is an error in {BOT_TOML}: {error}") from None
        if (
            not bot_folder.is_plugin_project(folder)
            and (file := bot_folder.find_bot_file(folder))
            and file.name != "setup.py"
        ):
            return FolderEntrant(file=str(file), **self._common_fields())
        if not any(contains_path(folder, folder / name) for name in BUILD_FILES):
            raise InstallError(NO_BOT)
        return self._package(str(folder), root, extras)

    def _from_bot_toml(self, folder: Path) -> Entrant:
        document = toml_input.read(folder / BOT_TOML)
        if reserved := [key for key in document if spelling.find_match(key, ORGANISER_KEYS)]:
            raise InputError(f"only the organiser can set {reserved[0]}. Remove the key, and ask them to add it.")
        keys = validation.Keys(validation.table_with_keys(document, BOT_TOML_KEYS))
        if ("command" in keys.values) == ("install" in keys.values):
            raise InputError('expected either `command` or `install`, such as command = "node bot.js".')
        settings = keys.read("settings", validation.json_table, {}) | self.settings
        if "command" in keys.values:
            fields = self._common_fields() | {"settings": settings}
            return CommandEntrant.from_fields(folder, command=keys.values["command"], owns_folder=True, **fields)
        described = replace(self, settings=settings, bot=self.bot or keys.read("bot", validation.text, ""))
        requirement = keys.read("install", lambda value: resolve_requirement(validation.text(value), folder))
        if not os.path.isabs(requirement):
            # Even a git URL is left to uv, which has none of the organiser's keys.
            return described._package(requirement)
        if not contains_path(folder, path := Path(requirement)):
            raise InputError("install: the path leads out of the folder. Put the package inside it.")
        if path.is_dir():
            return described._package(requirement, folder)
        if path.suffix == ".whl":
            return described._package(requirement)
        return described._package(str(unwrap_single_folder(archives.unpack_cached(path))))


def _with_latest_commit(entrant: Entrant, context: InstallContext) -> Entrant:
    """Add the latest commit to a package's cache key. uv fetches a git URL from a bot.toml itself."""
    if not (context.use_latest_commit and isinstance(entrant, PackageEntrant) and entrant.source):
        return entrant
    named = NAMED_REQUIREMENT.match(requirement := entrant.source.requirement)
    if not (remote := git.parse_url(requirement[named.end() if named else 0 :])):
        return entrant
    with tempfile.TemporaryDirectory() as home:
        variables = git.anonymous_environment(remote, Path(home), entrant.permissions.read)
        commit = git.remote_revision(remote, variables)
    return replace(entrant, source=entrant.source._replace(commit=commit))


def repository_address(install: str) -> git.GitAddress | None:
    """Return the git address of a submission. Return None if it has extras, which only an installer understands."""
    named = NAMED_REQUIREMENT.match(install)
    return None if named and named["extras"] else git.parse_url(install[named.end() if named else 0 :])


def resolve_requirement(requirement: str, folder: Path) -> str:
    """Return the requirement, made absolute if it is a path. As in pip, a bare word is a package's name."""
    has_folder = re.search(r"[/\\\x00-\x1f]", requirement)
    is_path = has_folder or requirement.startswith((".", "~")) or requirement.lower().endswith(archives.SUFFIXES)
    if "://" in requirement or "@" in requirement.partition("/")[0] or not is_path:
        return requirement
    if not os.path.exists(path := paths.resolve_path(folder, requirement)):
        raise paths.missing_path_error("nothing to install at", path)
    return path
