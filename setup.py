"""Compiles the rules and the referee with mypyc. Without a compiler, the same sources run as plain Python."""

import gc
import os
import re
import sys
from copy import copy
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

COMPILED = {
    "engine": "cards codec history lookahead luck numbers observation packed packing setup sheet state view",
    "games/four_armies": "cards codes encoding events features knowledge packing rules table variant view",
    "games/reinforcements": (
        "cards codes encoding events features knowledge legal_moves packing rules sampling seen table variant view"
    ),
    "plugins": "clock",
    "referee": "bot_process players python_protocol referee serving wire",
    "sandbox": "process",
}
SOURCES = [f"arena/{folder}/{name}.py" for folder, names in COMPILED.items() for name in names.split()]

# These let the compiler inline one function of the rules into another.
INLINING = ["-fno-semantic-interposition", "-fno-plt", "--param=max-inline-insns-auto=40"]
ON_EVERY_CORE = "-flto=auto"
# Nobody reads the warnings of generated code, and GCC takes longer over its indentation than over the rest.
NO_WARNINGS = ["-w", "-Wno-all", "-Wno-misleading-indentation"]

MARKS = """
#define INLINED inline __attribute__((always_inline))
#ifdef __clang__
#define UNOPTIMISED __attribute__((optnone))
#else
#define UNOPTIMISED __attribute__((optimize("O0")))
#endif
"""
DEFINITION = re.compile(r"^\w[\w *]*?(\w+)\(.*\) ?\n?\{$", re.MULTILINE)
# The C functions that run many times a move, and that the compiler takes for too large to inline.
OFTEN = [
    rf"^CPyDef_\w+___{name}$" for name in ("Numbers___add", "Luck____byte", "Rules___kingdom", "Writer___byte")
]
# Those that run seldom, and so are not worth the compiler's time.
SELDOM = [
    "___top_level__$",
    "_glue$",
    "__(reduce|repr)__$",
    "___PlainView___",
    "^(?!CPyDef_)(?!.*(State|View|Card|encode|__init__))(CPyPy_|.*_[gs]et_)",  # Ways in that Python seldom takes.
    "^CPyDef_process___Process___(?!exchange|_quick_reply|_charge|_count|_send|_read|take_output)",
    "^CPyDef_bot_process___BotProcess___(?!choose|ask|notes)",
]
TRACEBACK = re.compile(r"^ *CPy_AddTraceback\(.*\n", re.MULTILINE)


class CompileOrSkip(build_ext):
    """All or nothing, since compiled modules cannot be mixed with plain ones."""

    def run(self):
        self.parallel = os.cpu_count()
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            print(f"arena: not compiled, so the rules will run as plain Python: {error}", file=sys.stderr)
            for library in Path(self.build_lib).rglob("*.so"):
                library.unlink()

    def build_extension(self, extension):
        """Each module is a stub, and all the code is in one library, which GCC can split among the cores."""
        if not extension.name.endswith("__mypyc"):
            return super().build_extension(extension)
        split = copy(extension)
        split.extra_compile_args = [*extension.extra_compile_args, ON_EVERY_CORE]
        split.extra_link_args = [*extension.extra_link_args, *INLINING, ON_EVERY_CORE]
        try:
            return super().build_extension(split)
        except CCompilerError:
            return super().build_extension(extension)


def marked(definition):
    for mark, patterns in (("INLINED ", OFTEN), ("UNOPTIMISED ", SELDOM)):
        if re.search("|".join(patterns), definition[1]):
            return mark + definition[0]
    return definition[0]


def lighten(source):
    """More than halves the C compiler's work, and lets it inline the rules' small functions. Returns the old text.

    Much of the code would only add a frame to the traceback, after each step that can fail.
    """
    text = source.read_text(encoding="utf-8")
    source.write_text(MARKS + DEFINITION.sub(marked, TRACEBACK.sub("", text)), encoding="utf-8")
    return text


def check_patterns(text):
    """A new mypyc may name things differently. That only costs speed, so it stops only a strict build, as in CI."""
    names = DEFINITION.findall(text)
    unused = [pattern for pattern in (*OFTEN, *SELDOM) if not any(re.search(pattern, name) for name in names)]
    unused += [] if TRACEBACK.search(text) else [TRACEBACK.pattern]
    if unused and os.environ.get("ARENA_STRICT_BUILD"):
        sys.exit(f"setup.py: these patterns no longer match the generated C. Update them: {unused}")


def extensions():
    # An editable install stays plain, or a stale library would shadow the file being edited.
    if os.environ.get("ARENA_PURE") or not {"bdist_wheel", "build_ext"} & set(sys.argv):
        return []
    if os.name != "posix":  # The install succeeds, so that the command can point to WSL.
        return []
    from mypyc.build import mypycify

    gc.disable()  # mypyc makes millions of objects, and frees few.
    checks = ["--follow-imports=silent", "--ignore-missing-imports", "--no-warn-unused-configs"]
    level = os.environ.get("MYPYC_OPT_LEVEL", "2")  # 0 compiles sooner.
    built = mypycify([*checks, *SOURCES], opt_level=level, debug_level="0", group_name="arena.compiled")
    generated = []
    for extension in built:
        extension.extra_compile_args = [*extension.extra_compile_args, *INLINING, *NO_WARNINGS]
        for source in map(Path, extension.sources):
            if source.name.startswith("__native"):
                generated.append(lighten(source))
    check_patterns("".join(generated))
    return built


setup(ext_modules=extensions(), cmdclass={"build_ext": CompileOrSkip})
