"""What can be told of a Python file without running it."""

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

LARGEST_FILE = 10_000_000
LARGEST_PARSED = 100_000  # A syntax tree can take hundreds of times its text's room, and this runs unconfined.
MOST_HEADLINES = 2000
HEADLINE = re.compile(
    r"^[ \t]{0,40}(?:(?P<import>from [\w.]{1,200} import \([^)]{0,2000}\)|(?:from|import) .{0,500})"
    r"|(?P<definition>(?:class \w{1,200}|def arena_new_bot)\([^)]{0,500}\)))",
    re.MULTILINE,
)
TELLING = (ast.Module, ast.Import, ast.ImportFrom, ast.ClassDef, ast.FunctionDef)
NEVER_BESIDE = {*sys.stdlib_module_names, "arena", "arena_bots"}


def text_of(source: bytes) -> str:
    is_utf16 = source.startswith((b"\xff\xfe", b"\xfe\xff"))
    return source.decode("utf-16") if is_utf16 else decode_source(source)


def _nodes(path: Path) -> list[ast.AST]:
    """Those that matter here. None for a file that does not parse, which its own process will tell of."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            return []
        text = text_of(path.read_bytes())
        nodes = _parsed(text) if len(text) <= LARGEST_PARSED else _skimmed(text)
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    kept = [node for node in nodes if isinstance(node, TELLING) or _module_called_for(node)]
    for node in kept:
        vars(node).pop("body", None)  # Or the whole tree would stay in memory.
    return kept


def _parsed(text: str) -> list[ast.AST]:
    with warnings.catch_warnings(action="ignore"):
        return list(ast.walk(ast.parse(text)))


def _skimmed(text: str) -> list[ast.AST]:
    """Only its imports and the first lines of its definitions."""
    nodes = _parsed("")
    for found in islice(HEADLINE.finditer(text), MOST_HEADLINES):
        with suppress(SyntaxError):
            nodes += _parsed(found["import"] or f"{found['definition']}: pass")
    return nodes


def is_broken(path: Path) -> bool:
    return not _nodes(path)


def files_with_a_bot(files: list[Path]) -> list[Path]:
    """Those with hooks, or with a class that extends Bot or a house bot, even through another of the files."""
    nodes = {path: _nodes(path) for path in files}
    bots = {"Bot"}
    for node in (node for found in nodes.values() for node in found if isinstance(node, ast.ImportFrom)):
        is_house = (node.module or "").startswith("arena_bots")
        bots |= {alias.asname or alias.name for alias in node.names if is_house or alias.name == "Bot"}
    heirs = defaultdict(list)
    for path in files:
        for kind in (node for node in nodes[path] if isinstance(node, ast.ClassDef)):
            for base in _base_names(kind):
                heirs[base].append((path, kind.name))
    chosen = {path for path in files if any(getattr(node, "name", "") == "arena_new_bot" for node in nodes[path])}
    while bots:
        for path, name in heirs.pop(bots.pop(), []):
            chosen.add(path)
            bots.add(name)
    return sorted(chosen)


def _base_names(node: ast.ClassDef) -> list[str]:
    return [getattr(base, "id", None) or getattr(base, "attr", "") for base in node.bases]


def imported_names(path: Path) -> Iterator[str]:
    """The top-level ones."""
    for node in _nodes(path):
        match node:
            case ast.Import(names=aliases):
                yield from (alias.name.partition(".")[0] for alias in aliases)
            case ast.ImportFrom(module=str(module), level=0):
                yield module.partition(".")[0]
            case ast.Call():
                yield _module_called_for(node).partition(".")[0]


def _module_called_for(node: ast.AST) -> str:
    match node:
        case ast.Call(func=called, args=[ast.Constant(value=str(module)), *_]):
            if (getattr(called, "id", None) or getattr(called, "attr", "")) in ("import_module", "__import__"):
                return module
    return ""


def modules_beside(file: Path) -> list[Path]:
    """The files and packages in its folder that it imports, and that those do. A link could lead anywhere."""
    found: list[Path] = []
    waiting = [file]
    while waiting:
        for name in sorted(set(imported_names(waiting.pop())) - NEVER_BESIDE):
            for path in _modules_named(name, file.parent):
                if path != file and path not in found and not path.is_symlink():
                    found.append(path)
                    waiting += path.rglob("*.py") if path.is_dir() else [path]
    return sorted(found)


def _modules_named(name: str, folder: Path) -> list[Path]:
    if not name.isidentifier():
        return []
    files = [path for path in (folder / f"{name}.py", *folder.glob(f"{name}.*so")) if path.is_file()]
    return [*files, folder / name] if any((folder / name).rglob("*.py")) else files
