"""Compiles the rules and the referee with mypyc. Without a compiler, the same sources run as plain Python."""

import os
import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

COMPILED = [
    "arena/engine/numbers.py",
    "arena/engine/packing.py",
    "arena/engine/luck.py",
    "arena/engine/state.py",
    "arena/engine/events.py",
    "arena/games/four_armies/codes.py",
    "arena/games/four_armies/rules.py",
    "arena/games/reinforcements/codes.py",
    "arena/games/reinforcements/kingdom.py",
    "arena/games/reinforcements/rules.py",
    "arena/games/reinforcements/sampling.py",
    "arena/referee/wire.py",
    "arena/sandbox/process.py",
    "arena/referee/players.py",
    "arena/referee/referee.py",
    "arena/referee/host.py",
]


class CompileOrSkip(build_ext):
    """All or nothing, since compiled modules cannot be mixed with plain ones."""

    def run(self):
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            print(f"arena: not compiled, so the rules will run as plain Python: {error}", file=sys.stderr)
            for library in Path(self.build_lib).rglob("*.so"):
                library.unlink()


def extensions():
    # An editable install stays plain, or a stale library would shadow the file being edited.
    if os.environ.get("ARENA_PURE") or not {"bdist_wheel", "build_ext"} & set(sys.argv):
        return []
    if os.name != "posix":  # The install succeeds, so that the command can point to WSL.
        return []
    from mypyc.build import mypycify

    checks = ["--follow-imports=silent", "--ignore-missing-imports", "--no-warn-unused-configs"]
    level = os.environ.get("MYPYC_OPT_LEVEL", "3")  # 0 compiles several times sooner.
    built = mypycify([*checks, *COMPILED], opt_level=level, debug_level="0", group_name="arena.compiled")
    for extension in built:
        # Lets the compiler inline one function of the rules into another.
        extension.extra_compile_args = [*extension.extra_compile_args, "-fno-semantic-interposition"]
    return built


setup(ext_modules=extensions(), cmdclass={"build_ext": CompileOrSkip})
