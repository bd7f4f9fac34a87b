import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

import arena
from arena.games import four_armies, reinforcements
from tests.organiser import ROOT

LAYERS = (
    *("cli", "site", "tools", "reports", "league", "standings", "checking", "config", "formats", "analysis"),
    *("workers", "referee", "entrants", "sandbox", "stats", "store", "plugins", "games", "engine"),
)
SUB_PACKAGES = {
    "cli": ("commands", "tui", "render"),
    "tools": ("tune", "debug", "audit"),
    "league": ("season", "intake"),
    "entrants": ("kinds", "install", "files"),
    "games": ("reinforcements", "four_armies"),
    "sandbox": ("portable", "linux"),
    "store": ("migrations",),
}
"""In both tables, a package may import only those that come after it."""
ONLY_IN = {
    "typer": "arena/cli/",
    "rich": "arena/cli/",
    "textual": "arena/cli/tui/",
    "markdown_it": "arena/site/",
    "plotext": "arena/cli/",
    "trueskill": "arena/stats/update.py",
    "pluggy": ("arena/plugins/", "arena/hooks.py"),
}


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((str(path.relative_to(ROOT)), prefix + alias.name) for alias in node.names)


@pytest.mark.parametrize(
    ("parent", "order"), [("arena", LAYERS), *((f"arena/{name}", order) for name, order in SUB_PACKAGES.items())]
)
def test_imports_run_down_the_layers(parent, order):
    for level, package in enumerate(order):
        above = tuple(f"{parent}/{name}/" for name in order[:level])
        assert [
            (path, name)
            for path, name in imports(f"{parent}/{package}")
            if f"{name.replace('.', '/')}/".startswith(above)
        ] == []


def test_every_package_has_a_place_in_the_layers():
    packages = {str(path.parent.relative_to(ROOT / "arena")) for path in ROOT.glob("arena/**/__init__.py")}
    placed = {*LAYERS, *(f"{parent}/{name}" for parent, names in SUB_PACKAGES.items() for name in names)}
    assert packages - placed == {".", "testing", "training"}


def test_each_folder_of_tests_mirrors_a_package():
    folders = {path.parent.relative_to(ROOT / "tests") for path in ROOT.glob("tests/*/**/test_*.py")}
    assert {str(folder) for folder in folders if not (ROOT / "arena" / folder).is_dir()} == {
        "bots",
        "release",
        "compiled",
    }


def files_that_use(names):
    return {
        str(path.relative_to(ROOT / "arena"))
        for path in (ROOT / "arena").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if getattr(node, "id", getattr(node, "attr", None)) in names
    }


def test_few_files_ask_whether_a_league_is_a_season_or_feedback():
    names = {"is_season", "has_versions", "SeasonRatings", "NightlyIntake", "FeedbackLeague", "FeedbackData"}
    own = (
        "formats/",
        "league/season/",
        "reports/history.py",
        "store/migrations/",
        "store/feedback.py",
        "tools/feedback.py",
    )
    assert {file for file in files_that_use(names) if not file.startswith(own)} == {
        *("league/resolving.py", "league/stored.py", "league/tournament.py"),
        *("config/course.py", "reports/export.py", "store/repair.py", "store/state.py"),
    }


def test_the_layouts_do_not_query_the_store():
    for folder in ("cli/render", "cli/tui"):
        assert [
            path for path, name in imports(f"arena/{folder}") if name.endswith((".reading", ".Store", "Pool"))
        ] == []


def test_the_site_never_gets_private_details():
    assert [path for path, name in imports("arena/site") if "bot_details" in name] == []


def imported_files(path):
    """Those of arena that it needs as it runs, and not only for its annotations."""
    tree = ast.parse(path.read_text())
    tree.body = [node for node in tree.body if not ast.unparse(node).startswith("if TYPE_CHECKING")]
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            for name in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names)):
                if (file := ROOT / f"{name.replace('.', '/')}.py").exists():
                    yield file


def test_no_files_import_each_other_in_a_circle():
    needs = {path: set(imported_files(path)) for path in (ROOT / "arena").rglob("*.py")}
    assert len(list(TopologicalSorter(needs).static_order())) == len(needs)


def code_outside(*folders):
    """Each file's identifiers and texts, without its comments and docstrings."""
    for path in (ROOT / "arena").rglob("*.py"):
        if not any(path.is_relative_to(ROOT / "arena" / folder) for folder in folders):
            tree = ast.parse(path.read_text())
            prose = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
            yield path.name, [node for node in ast.walk(tree) if id(node) not in prose]


def mentions(pattern, outside):
    fields = ("id", "attr", "name", "module", "value")
    return [
        (file, word)
        for file, nodes in code_outside(outside)
        for word in (getattr(node, field, None) for node in nodes for field in fields)
        if isinstance(word, str) and re.search(pattern, word, re.IGNORECASE)
    ]


def test_no_code_outside_the_games_names_one():
    assert mentions("four.?armies|4 armies|reinforcements|goofspiel", outside="games") == []


def test_nothing_outside_the_engine_and_the_games_reads_a_private_member():
    for file, nodes in code_outside("engine", "games"):
        for node in nodes:
            if isinstance(node, ast.Attribute) and re.match("_[a-z]", node.attr):
                assert not re.search(r"(state|view|setup|game)$", ast.unparse(node.value)), (file, node.attr)


def test_the_rules_have_no_shifts_or_masks():
    files = [*ROOT.glob("arena/games/*/rules.py"), *ROOT.glob("arena/games/*/legal_moves.py")]
    nodes = [node for path in files for node in ast.walk(ast.parse(path.read_text()))]
    assert len(files) == 3
    assert not any(isinstance(node, ast.LShift | ast.RShift | ast.BitAnd) for node in nodes)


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
    heavy = {"numpy", "rich", "sqlite3", "trueskill", "rustworkx"}
    assert not loaded_by(
        "from arena import Bot; import arena.sandbox.linux.supervisor, arena.referee.host as h; h.preload()"
    ) & (heavy | {"typer"})
    assert not loaded_by("import arena.cli.app") & (heavy | {"pluggy"})
