"""Inspects a Python file without running it."""

import ast
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import decode_source
from itertools import islice
from pathlib import Path

MAX_FILE_BYTES = 10_000_000
# A syntax tree can use hundreds of times the memory of its text, and this code is not sandboxed.
MAX_PARSED_LENGTH = 100_000
MAX_DECLARATIONS = 2000
DECLARATION = re.compile(
    r"^[ \t]{0,40}(?:(?P<import>from [\w.]{1,200} import \([^)]{0,2000}\)|(?:from|import) .{0,500})"
    r"|(?P<definition>(?:class \w{1,200}|def arena_new_bot)\([^)]{0,500}\)))",
    re.MULTILINE,
)
RELEVANT_NODES = (ast.Module, ast.Import, ast.ImportFrom, ast.ClassDef, ast.FunctionDef)
RESERVED_MODULES = {*sys.stdlib_module_names, "arena", "arena_bots"}


def decode(source: bytes) -> str:
    is_utf16 = source.startswith((b"\xff\xfe", b"\xfe\xff"))
    return source.decode("utf-16") if is_utf16 else decode_source(source)


def _nodes(path: Path) -> list[ast.AST]:
    """Return the file's imports and definitions, or [] after a syntax error, which the bot will report."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            return []
        text = decode(path.read_bytes())
        nodes = _parse(text) if len(text) <= MAX_PARSED_LENGTH else _parse_declarations(text)
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    kept = [node for node in nodes if isinstance(node, RELEVANT_NODES) or _dynamic_import(node)]
    for node in kept:
        vars(node).pop("body", None)  # Otherwise the whole tree would stay in memory.
    return kept


def _parse(text: str) -> list[ast.AST]:
    with warnings.catch_warnings(action="ignore"):
        return list(ast.walk(ast.parse(text)))


def _parse_declarations(text: str) -> list[ast.AST]:
    """Parse only the imports and the first line of each definition, for a file that is too large to parse whole."""
    nodes = _parse("")
    for found in islice(DECLARATION.finditer(text), MAX_DECLARATIONS):
        with suppress(SyntaxError):
            nodes += _parse(found["import"] or f"{found['definition']}: pass")
    return nodes


def is_broken(path: Path) -> bool:
    return not _nodes(path)


def files_with_a_bot(files: list[Path]) -> list[Path]:
    """Return the files that define `arena_new_bot`, or a direct or indirect subclass of Bot or a house bot."""
    nodes = {path: _nodes(path) for path in files}
    bots = {"Bot"}
    for node in (node for found in nodes.values() for node in found if isinstance(node, ast.ImportFrom)):
        is_house = (node.module or "").startswith("arena_bots")
        bots |= {alias.asname or alias.name for alias in node.names if is_house or alias.name == "Bot"}
    subclasses = defaultdict(list)
    for path in files:
        for kind in (node for node in nodes[path] if isinstance(node, ast.ClassDef)):
            for base in _base_names(kind):
                subclasses[base].append((path, kind.name))
    chosen = {path for path in files if any(getattr(node, "name", "") == "arena_new_bot" for node in nodes[path])}
    while bots:
        for path, name in subclasses.pop(bots.pop(), []):
            chosen.add(path)
            bots.add(name)
    return sorted(chosen)


def _base_names(node: ast.ClassDef) -> list[str]:
    return [getattr(base, "id", None) or getattr(base, "attr", "") for base in node.bases]


def imported_names(path: Path) -> Iterator[str]:
    """Yield the top-level name of each module that the file imports."""
    for node in _nodes(path):
        match node:
            case ast.Import(names=aliases):
                yield from (alias.name.partition(".")[0] for alias in aliases)
            case ast.ImportFrom(module=str(module), level=0):
                yield module.partition(".")[0]
            case ast.Call():
                yield _dynamic_import(node).partition(".")[0]


def _dynamic_import(node: ast.AST) -> str:
    match node:
        case ast.Call(func=called, args=[ast.Constant(value=str(module)), *_]):
            if (getattr(called, "id", None) or getattr(called, "attr", "")) in ("import_module", "__import__"):
                return module
    return ""


def find_sibling_modules(file: Path) -> list[Path]:
    """Return the modules in the file's folder that it imports, directly or not. Symbolic links are skipped."""
    found: list[Path] = []
    pending = [file]
    while pending:
        for name in sorted(set(imported_names(pending.pop())) - RESERVED_MODULES):
            for path in _modules_named(name, file.parent):
                if path != file and path not in found and not path.is_symlink():
                    found.append(path)
                    pending += path.rglob("*.py") if path.is_dir() else [path]
    return sorted(found)


def _modules_named(name: str, folder: Path) -> list[Path]:
    if not name.isidentifier():
        return []
    files = [path for path in (folder / f"{name}.py", *folder.glob(f"{name}.*so")) if path.is_file()]
    return [*files, folder / name] if any((folder / name).rglob("*.py")) else files
