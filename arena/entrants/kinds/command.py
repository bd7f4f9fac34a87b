"""A program in any language."""

import os
import re
import shlex
import shutil
import signal
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn, Self

from arena import paths, spelling, validation
from arena.entrants.entrant import Entrant, InstallContext, Readers
from arena.entrants.files import fingerprints
from arena.entrants.kinds import runtimes
from arena.errors import InputError
from arena.plugins.limits import Limits
from arena.sandbox import confinement
from arena.sandbox.confinement import is_within
from arena.sandbox.wire import INBOX, OUTBOX

RUNNERS = {".jar": ("java", "-jar"), ".java": ("java",), ".js": ("node",), ".mjs": ("node",)}
CANNOT_RUN = "cannot be run"
TOML_ESCAPES = {ord(code): f"/{letter}" for code, letter in zip("\b\t\n\f\r\x1b", "btnfre", strict=True)}


@dataclass(frozen=True, kw_only=True)
class Command(Entrant):
    KEY = "command"

    command: tuple[str, ...]
    folder: str
    """Where its relative paths start."""
    has_its_folder: bool = False
    """Whether it comes from a bot.toml there. It then reads all of the folder, and its words grant nothing."""
    named: tuple[str, ...] = ()
    """The folders that its words name, and the files that parts of them do, as in a class path."""
    programs: tuple[str, ...] = ()
    """Those that it starts in turn."""

    @classmethod
    def readers(cls, folder: Path) -> Readers:
        return {"command": lambda value: value, "folder": lambda value: _folder(validation.text(value), folder)}

    @classmethod
    def from_fields(cls, start: Path, **fields: Any) -> Self:
        folder = fields.pop("folder", os.path.abspath(start))
        with validation.at("command"):
            return cls(command=_words(fields.pop("command"), Path(folder)), folder=folder, **fields)

    def _find(self, intake: InstallContext) -> Self:
        """Each word that names a file becomes an absolute path, so that the program knows where it really is."""
        head, *words = self.command
        beside = [os.path.abspath(os.path.join(self.folder, word)) for word in self.command]
        if garbled := [word for word in words if _is_garbled_path(word, self.folder)]:
            raise paths.missing("no file", garbled[0])
        files = [path for path in beside if os.path.isfile(path) and self._may_name(path)]
        arguments = [path if path in files else word for word, path in zip(words, beside[1:], strict=True)]
        command = (self._executable(head, beside[0]), *arguments)
        found = replace(
            self, command=command, programs=tuple(runtimes.started_by(command, self.folder, self._may_name))
        )
        if self.has_its_folder:
            return found._with_files([self.folder], fingerprints.SUBMITTED)
        return replace(found, named=tuple(dict.fromkeys(found._named_paths())))._with_files(files)

    def _may_name(self, path: str) -> bool:
        return not self.has_its_folder or is_within(os.path.realpath(path), os.path.realpath(self.folder))

    def _executable(self, spelt: str, beside: str) -> str:
        if shutil.which(beside) and (self._may_name(beside) or runtimes.is_anyones(beside)):
            return beside
        if found := runtimes.on_the_path(spelt, self.folder):
            return found
        if os.path.isfile(beside) and self._may_name(beside):
            mend = shlex.join(["chmod", "+x", beside])
            raise InputError(f"{spelling.quote(spelt)} is not executable. If it is a program, run:\n  {mend}")
        where = " in the folder or on the PATH" if self.has_its_folder else ""
        raise paths.MissingPath(f"the program {spelling.quote(spelt)} was not found{where}.{paths.hint(spelt)}")

    def _named_paths(self) -> Iterator[str]:
        """Never the folder that it starts in, which may hold its rivals."""
        for word in self.command[1:]:
            for part in re.split(r"[:=,]", re.sub(r"^(-[A-Z]|@)", "", word)):
                path = os.path.abspath(os.path.join(self.folder, part.removesuffix("*")))
                is_a_folder = os.path.isdir(path) and not os.path.isabs(part) and not is_within(self.folder, path)
                if is_a_folder or (os.path.isfile(path) and path != word):
                    yield path
        yield from self._java_classes()

    def _java_classes(self) -> list[str]:
        if self.has_its_folder or os.path.basename(self.command[0]) != "java":
            return []
        return list(map(str, runtimes.java_classes(self.command[1:], Path(self.folder))))

    def private_paths(self) -> list[str]:
        classes = self._java_classes()
        named = [path for path in self.named if path not in classes]
        runtime = [] if runtimes.is_the_organisers(self.command[0]) else _environment_of(self.command[0])
        own = [path for path in (*self.own_files, *named) if is_within(path, self.folder)]
        return [*classes[:1], *own, *runtime]

    def claimed_paths(self) -> list[str]:
        interpreters = [path for path in self.programs if not runtimes.is_the_organisers(path)]
        return [*self._java_classes()[1:], *(path for program in interpreters for path in _environment_of(program))]

    def usual_name(self) -> str:
        return Path((self.own_files or self.command)[-1]).stem

    def written(self, relative: Callable[[str], str]) -> dict[str, Any]:
        if not self.paths_at_hand():
            return {"command": [relative(word) if word in self.own_files else word for word in self.command]}
        words = [
            f"./{os.path.relpath(word, self.folder)}" if word in self.own_files else word for word in self.command
        ]
        return {"command": words, "folder": relative(self.folder)}

    def identity(self) -> dict[str, Any]:
        words = [os.path.basename(word) if os.path.isabs(word) else word for word in self.command]
        return super().identity() | {"command": words}

    def needed_paths(self) -> list[str]:
        outside = [path for path in (self.command[0], *self.programs) if not self._is_its_own(path)]
        return [*self.own_files, *(path for program in outside for path in confinement.runtime_paths(program))]

    def all_grants(self) -> confinement.Grants:
        return replace(self.grants, read=(*self.grants.read, *self.named))

    def _is_its_own(self, program: str) -> bool:
        """Then a link beside it, named as an installation's libraries are, could lead anywhere."""
        return self.has_its_folder and self._may_name(program)

    def start_folder(self) -> str:
        return self.folder

    def paths_at_hand(self) -> list[str]:
        return [*([self.folder] if self.has_its_folder else self.named), *self.grants.read]

    def variables(self, limits: Limits, scratch: str) -> dict[str, str]:
        return runtimes.variables(self.programs, limits.memory_mb, scratch)

    def become(self) -> NoReturn:
        """Turns the bot's process into the program, with the referee on its stdin and stdout."""
        os.dup2(INBOX, 0)
        os.dup2(OUTBOX, 1)
        os.closerange(INBOX, OUTBOX + 1)
        for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and exec would keep that.
            signal.signal(number, signal.SIG_DFL)
        try:
            os.execv(self.command[0], self.command)
        except OSError as error:
            os.write(2, f"{os.path.basename(self.command[0])} {CANNOT_RUN}: {error.strerror}\n".encode())
            os._exit(127)


def _environment_of(program: str) -> list[str]:
    """Return the libraries beside a runtime, as in a virtual environment."""
    libraries = os.path.join(os.path.dirname(os.path.dirname(program)), "lib")
    return [libraries] if libraries in confinement.runtime_paths(program) else []


def _folder(spelt: str, start: Path) -> str:
    if not os.path.isdir(path := paths.locate(start, spelt)):
        raise paths.missing("no folder", path)
    return path


def _is_garbled_path(word: str, folder: str) -> bool:
    """Whether it would name a file, had TOML not read a backslash and a letter as a control code."""
    meant = word.translate(TOML_ESCAPES)
    return meant != word and os.path.isfile(os.path.join(folder, meant))


def _words(value: object, folder: Path) -> tuple[str, ...]:
    if not isinstance(value, str) or os.path.exists(paths.locate(folder, validation.text(value))):
        words = validation.texts(validation.several(value))
    else:
        words = _split(value, folder)
    located = (paths.locate(folder, word) if word.startswith("~") or "\\" in word else "" for word in words)
    return tuple(path if os.path.exists(path) else word for word, path in zip(words, located, strict=True))


def _split(line: str, folder: Path) -> tuple[str, ...]:
    """As a shell would, except that a backslash stays in the path of a file that is there."""

    def keep_path(found: re.Match[str]) -> str:
        return shlex.quote(found[0]) if os.path.isfile(paths.locate(folder, found[0])) else found[0]

    try:
        return tuple(shlex.split(re.sub(r"(?<!\S)[^\s'\"\\]*+\\[^\s'\"]++(?!\S)", keep_path, line)))
    except ValueError as error:
        raise InputError(f'{error}. Give the command as a list: ["program", "argument"].') from None
