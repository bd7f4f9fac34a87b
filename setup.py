"""Compiles the rules and the referee with mypyc. Without a compiler, the same sources run as plain Python."""

import gc
import os
import re
import sys
import tempfile
from copy import copy
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

COMPILED = {
    "engine": "cards codec encoding history lookahead luck numbers packed packing setup state training_tables view",
    "games/four_armies": "cards codes encoding events features knowledge packing rules table view",
    "games/reinforcements": (
        "cards codes encoding events features knowledge legal_moves packing rules sampling seen table view"
    ),
    "plugins": "clock",
    "referee": "bot_process python_protocol referee serving wire",
    "sandbox": "process",
}
SOURCES = [f"arena/{folder}/{name}.py" for folder, names in COMPILED.items() for name in names.split()]

# These let the compiler inline one function of the rules into another.
INLINING = ["-fno-semantic-interposition", "-fno-plt", "--param=max-inline-insns-auto=40"]
PARALLEL_LTO = "-flto=auto"
# Each module is a tiny library that only loads the `__mypyc` one. Every mapping of it slows down each bot's fork.
FEW_MAPPINGS = "-Wl,-z,noseparate-code,-z,norelro"
# Turn warnings off. The code is generated, and GCC's indentation check takes longer than compiling it.
NO_WARNINGS = ["-w", "-Wno-all", "-Wno-misleading-indentation"]

ATTRIBUTE_MACROS = """
#define INLINED inline __attribute__((always_inline))
#ifdef __clang__
#define UNOPTIMISED __attribute__((optnone))
#else
#define UNOPTIMISED __attribute__((optimize("O0")))
#endif
"""
DEFINITION = re.compile(r"^\w[\w *]*?(\w+)\(.*\) ?\n?\{$", re.MULTILINE)
# C functions that run many times per move, but that the compiler considers too large to inline.
HOT_FUNCTIONS = [
    rf"^CPyDef_\w+___{name}$" for name in ("IntList___add", "Luck____byte", "Rules___kingdom", r"\w*Writer___byte")
]
# C functions that rarely run, so optimising them would only slow down the build.
COLD_FUNCTIONS = [
    "___top_level__$",
    "_glue$",
    "__(reduce|repr)__$",
    "___PlainView___",
    "^(?!CPyDef_)(?!.*(State|View|Card|encode|__init__))(CPyPy_|.*_[gs]et_)",  # Rarely used Python wrappers.
    "^CPyDef_process___Process___(?!exchange|_quick_reply|_charge|_count|_send|_read|take_output)",
    "^CPyDef_bot_process___BotProcess___(?!choose|ask|notes)",
]
TRACEBACK = re.compile(r"^ *CPy_AddTraceback\(.*\n", re.MULTILINE)


class CompileOrSkip(build_ext):
    """Compiles every module or none, because compiled modules cannot be mixed with plain ones."""

    def run(self):
        self.parallel = os.cpu_count()
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            print(f"arena: not compiled, so the rules will run as plain Python: {error}", file=sys.stderr)
            for library in [*Path(self.build_lib).rglob("*.so"), *Path(self.build_lib).rglob("*.pyd")]:
                library.unlink()

    def build_extension(self, extension):
        """Build one extension. All the code is in the `__mypyc` library, so try to compile that one in parallel."""
        if sys.platform != "linux":
            return super().build_extension(extension)
        tuned = copy(extension)
        if extension.name.endswith("__mypyc"):
            tuned.extra_compile_args = [*extension.extra_compile_args, PARALLEL_LTO]
            tuned.extra_link_args = [*extension.extra_link_args, *INLINING, PARALLEL_LTO]
        else:
            tuned.extra_link_args = [*extension.extra_link_args, FEW_MAPPINGS]
        try:
            return super().build_extension(tuned)
        except CCompilerError:
            return super().build_extension(extension)


def with_attribute(definition):
    for attribute, patterns in (("INLINED ", HOT_FUNCTIONS), ("UNOPTIMISED ", COLD_FUNCTIONS)):
        if re.search("|".join(patterns), definition[1]):
            return attribute + definition[0]
    return definition[0]


def patch_generated_c(source):
    """Edit a generated C file in place, and return its original text.

    This removes the calls that add a traceback frame after each step that can fail, and adds the optimisation
    attributes. It more than halves the C compiler's work, and lets it inline the small functions of the rules.
    """
    text = source.read_text(encoding="utf-8")
    source.write_text(ATTRIBUTE_MACROS + DEFINITION.sub(with_attribute, TRACEBACK.sub("", text)), encoding="utf-8")
    return text


def check_patterns(text):
    """Check that every pattern still matches, since a new mypyc may generate different names.

    A pattern that matches nothing only costs speed, so it fails only a strict build, as in CI.
    """
    names = DEFINITION.findall(text)
    unused = [
        pattern
        for pattern in (*HOT_FUNCTIONS, *COLD_FUNCTIONS)
        if not any(re.search(pattern, name) for name in names)
    ]
    if not TRACEBACK.search(text):
        unused.append(TRACEBACK.pattern)
    if unused and os.environ.get("ARENA_STRICT_BUILD"):
        sys.exit(f"setup.py: these patterns no longer match the generated C. Update them: {unused}")


def has_compiler():
    """Try to compile an empty file. On a Mac with no developer tools, `cc` exists but fails."""
    from distutils.ccompiler import new_compiler  # setuptools provides distutils.
    from distutils.sysconfig import customize_compiler

    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, "empty.c")).write_text("int main(void) { return 0; }\n")
        try:
            customize_compiler(compiler := new_compiler())
            compiler.compile([str(source)], output_dir=folder)
        except (BaseError, CCompilerError, OSError) as error:
            print(f"arena: no C compiler works, so the rules will run as plain Python: {error}", file=sys.stderr)
            return False
    return True


def extensions():
    # An editable install stays plain, or a stale library would shadow the file being edited.
    if os.environ.get("ARENA_PURE") or not {"bdist_wheel", "build_ext"} & set(sys.argv):
        return []
    if not has_compiler():  # Generating the C code would take half a minute, for nothing.
        return []
    from mypyc.build import mypycify

    gc.disable()  # mypyc makes millions of objects, and frees few.
    checks = ["--follow-imports=silent", "--ignore-missing-imports", "--no-warn-unused-configs"]
    checks += ["--platform", "linux"]  # No compiled module tests `sys.platform`. They are checked as on Linux.
    level = os.environ.get("MYPYC_OPT_LEVEL", "2")  # Level 0 compiles faster.
    built = mypycify([*checks, *SOURCES], opt_level=level, debug_level="0", group_name="arena.compiled")
    if sys.platform != "linux":  # The tuning below has been tried only with GCC on Linux.
        return built
    generated = []
    for extension in built:
        extension.extra_compile_args = [*extension.extra_compile_args, *INLINING, *NO_WARNINGS]
        for source in map(Path, extension.sources):
            if source.name.startswith("__native"):
                generated.append(patch_generated_c(source))
    check_patterns("".join(generated))
    return built


setup(ext_modules=extensions(), cmdclass={"build_ext": CompileOrSkip})
