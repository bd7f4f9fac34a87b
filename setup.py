"""Compiles the rules and the referee with mypyc. Without a compiler, the same sources run as plain Python."""

import os
import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

COMPILED = {
    "engine": "cards codec history luck numbers observation packed packing setup state view",
    "games/four_armies": "cards codes encoding events knowledge packing rules table view",
    "games/reinforcements": (
        "cards codes encoding events knowledge legal_moves packing rules sampling seen table view"
    ),
    "referee": "bot_process players python_protocol referee serving wire",
    "sandbox": "process",
}
SOURCES = [f"arena/{folder}/{name}.py" for folder, names in COMPILED.items() for name in names.split()]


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
    built = mypycify([*checks, *SOURCES], opt_level=level, debug_level="0", group_name="arena.compiled")
    for extension in built:
        # Lets the compiler inline one function of the rules into another.
        extension.extra_compile_args = [*extension.extra_compile_args, "-fno-semantic-interposition"]
    return built


setup(ext_modules=extensions(), cmdclass={"build_ext": CompileOrSkip})
