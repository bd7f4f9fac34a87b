import ast
import subprocess
import sys

import arena
from arena.games import four_armies, reinforcements
from tests.organiser import ROOT

LAYERS = ("cli", "league", "formats", "workers", "referee", "store", "games")
ONLY_IN = {
    "typer": "arena/cli/",
    "rich": "arena/cli/",
    "plotext": "arena/cli/",
    "trueskill": "arena/stats/ratings.py",
    "pluggy": "arena/plugins/",
}


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((str(path.relative_to(ROOT)), prefix + alias.name) for alias in node.names)


def test_imports_run_down_the_layers():
    for level, layer in enumerate(LAYERS):
        for path, name in imports(f"arena/{layer}"):
            top, other, *_ = [*name.split("."), ""]
            assert top != "arena" or other not in LAYERS[:level], (path, name)


def test_the_tests_do_not_need_the_benchmarks():
    assert [path for path, name in imports("tests") if name.startswith("benchmarks")] == []


def test_each_library_has_one_home():
    for path, name in imports("arena"):
        assert path.startswith(ONLY_IN.get(name.partition(".")[0], "")), (path, name)


def test_the_house_bots_use_the_public_api_alone():
    public = {
        f"{module.__name__}.{name}" for module in (arena, four_armies, reinforcements) for name in module.__all__
    }
    public |= {four_armies.__name__, reinforcements.__name__}
    assert {name for _, name in imports("bots/arena_bots") if name.startswith("arena.")} <= public
    for path in (ROOT / "bots/arena_bots").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Attribute) and node.attr.startswith("_") and not node.attr.endswith("__"):
                assert ast.unparse(node.value) == "self", (path, node.attr)


def loaded_by(statement):
    return set(
        subprocess.check_output(
            [sys.executable, "-c", f"{statement}; import sys; print(*sys.modules)"], text=True
        ).split()
    )


def test_a_bot_and_the_help_load_nothing_heavy():
    heavy = {"numpy", "rich", "sqlite3", "trueskill", "msgspec", "rustworkx"}
    assert not loaded_by("from arena import Bot; import arena.sandbox.warden") & (heavy | {"typer"})
    assert not loaded_by("import arena.cli.app") & (heavy | {"pluggy"})
