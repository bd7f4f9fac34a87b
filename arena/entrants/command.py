"""A program in any language."""

import os
import re
import shlex
import shutil
import signal
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn, Self

from arena import spelling, typed
from arena.entrants import paths
from arena.entrants.entrant import Entrant, Readers, Say
from arena.errors import InputError
from arena.sandbox import confinement
from arena.sandbox.wire import INBOX, OUTBOX

TOML_ESCAPES = {ord(code): f"/{letter}" for code, letter in zip("\b\t\n\f\r\x1b", "btnfre", strict=True)}


@dataclass(frozen=True, kw_only=True)
class Command(Entrant):
    KEY = "command"

    command: tuple[str, ...]
    folder: str
    """Where its relative paths start."""

    @classmethod
    def readers(cls, folder: Path) -> Readers:
        return {"command": lambda value: _words(value, folder)}

    @classmethod
    def from_fields(cls, folder: Path, **fields: Any) -> Self:
        return cls(folder=os.path.abspath(folder), **fields)

    def _find(self, say: Say) -> Self:
        """A bot runs in its scratch folder, so each word that names a file becomes an absolute path."""
        head, *words = self.command
        beside = [os.path.abspath(os.path.join(self.folder, word)) for word in self.command]
        executable = _executable(head, beside[0])
        if garbled := [word for word in words if _is_garbled_path(word, self.folder)]:
            raise paths.missing("no file", garbled[0])
        arguments = [path if os.path.isfile(path) else word for word, path in zip(words, beside[1:], strict=True)]
        return replace(self, command=(executable, *arguments))._with_files(filter(os.path.isfile, beside))

    def usual_name(self) -> str:
        return Path((self.own_files or self.command)[-1]).stem

    def written(self, relative: Callable[[str], str]) -> dict[str, Any]:
        return {"command": [relative(word) if word in self.own_files else word for word in self.command]}

    def identity(self) -> dict[str, Any]:
        words = [os.path.basename(word) if os.path.isabs(word) else word for word in self.command]
        return super().identity() | {"command": words}

    def needed_paths(self) -> list[str]:
        return [*self.own_files, *confinement.runtime_paths(self.command[0])]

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
            os.write(2, f"{os.path.basename(self.command[0])} cannot be run: {error.strerror}\n".encode())
            os._exit(127)


def _executable(spelt: str, beside: str) -> str:
    if found := shutil.which(beside) or ("/" not in spelt and shutil.which(spelt)):
        return os.path.abspath(found)
    if os.path.isfile(beside):
        mend = shlex.join(["chmod", "+x", beside])
        raise InputError(f"{spelling.quote(spelt)} is not executable. If it is a program, run:\n  {mend}")
    raise paths.MissingPath(f"the program {spelling.quote(spelt)} was not found.{paths.hint(spelt)}")


def _is_garbled_path(word: str, folder: str) -> bool:
    """Whether it would name a file, had TOML not read a backslash and a letter as a control code."""
    meant = word.translate(TOML_ESCAPES)
    return meant != word and os.path.isfile(os.path.join(folder, meant))


def _words(value: object, folder: Path) -> tuple[str, ...]:
    if not isinstance(value, str) or os.path.exists(paths.locate(folder, typed.text(value))):
        words = typed.texts(typed.several(value))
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
