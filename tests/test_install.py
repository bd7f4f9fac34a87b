"""From outside the checkout, in real virtual environments."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from uv import find_uv_bin

from tests import manual
from tests.organiser import ROOT, Organiser

pytestmark = pytest.mark.installs
sharing_the_wheel = pytest.mark.xdist_group("wheel")
UV = find_uv_bin()
OF_COMPILED_CODE = (
    "tests/engine",
    "tests/games",
    "tests/compiled",
    "tests/training/test_single_agent.py",
    "tests/referee/test_mistakes.py::test_a_usual_mistake_gets_a_hint",
    "--ignore=tests/games/test_reference_figures.py",  # The playthroughs show that the games are the same.
    # The playthroughs have larger tables too.
    "-k 'not (test_contract and (3 or 4 or ReadingC or ReadingD or ReadingE or ReadingF or ReadingJ))'",
    "tests/referee/test_faults.py::test_a_fault_costs_its_bot_the_game",
    "--deselect=tests/referee/test_faults.py::test_a_fault_costs_its_bot_the_game[portable",
    "tests/sandbox/portable/test_backend.py::test_a_seeded_league_has_the_same_export_on_every_system",
    "tests/referee/test_faults.py::test_with_more_seats_a_stand_in_plays_on",
    "'tests/referee/test_protocols.py::test_a_python_bot_may_send_raise_and_print_anything[choose]'",
    "tests/league/test_timed_scheduler.py::test_every_game_that_ends_is_stored_whole_and_follows_from_the_seed",
    "tests/referee/test_restarts.py::test_a_bot_that_is_killed_from_outside_remembers_its_game",
    "tests/sandbox/test_confinement.py::test_no_seed_or_opponents_setting_is_in_a_bots_memory",
)


class Environment(Organiser):
    def __init__(self, folder):
        super().__init__(folder)
        self.env["UV_CACHE_DIR"] = subprocess.check_output([UV, "cache", "dir"], text=True).strip()
        self.shell(f"{UV} venv -q --seed --python {sys.executable} venv")
        self.env["PATH"] = f"{folder}/venv/bin:{self.env['PATH']}"

    def shell(self, line, status=0, **variables):
        done = subprocess.run(
            line, shell=True, cwd=self.folder, env=self.env | variables, input="", capture_output=True, text=True
        )
        assert done.returncode == status, f"{line}\n{done.stdout}{done.stderr}"
        return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a git repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("arena", "bots"):
        shutil.copytree(
            ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", "build", "*.egg-info")
        )
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    commit = "git init -q && git add . && git -c user.name=test -c user.email=test@example.invalid commit -qm test"
    subprocess.run(commit, shell=True, cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def from_wheel(repository, tmp_path_factory):
    environment = Environment(tmp_path_factory.mktemp("from-wheel"))
    build = f"{UV} build -q --wheel --python venv/bin/python --out-dir . source"
    environment.shell(f"cp -r {repository} source && {build} && rm -rf source", ARENA_STRICT_BUILD="1")
    environment.shell(f"{UV} pip install -q --python venv/bin/python *.whl optuna hypothesis pettingzoo")
    return environment


@sharing_the_wheel
def test_a_wheel_is_compiled_typed_and_plays_the_same_games_as_the_source(from_wheel, organiser):
    assert "compiled" in from_wheel.shell("arena --version")
    assert list(from_wheel.folder.glob("venv/lib/*/site-packages/arena/py.typed"))
    assert "pure Python" in organiser.arena("--version").stdout
    bots = ["random", "tactician", {"bot": "ismcts", "settings": {"iterations": 4}}]
    for players in (2, 3):
        from_wheel.shell(f"arena run {from_wheel.league(f'of-{players}', players=players, bots=bots)}")
        compiled = list(map(json.loads, from_wheel.shell("arena export").splitlines()))
        assert compiled == organiser.play(f"of-{players}", players=players, bots=bots)


@sharing_the_wheel
def test_the_compiled_build_keeps_the_rules_and_the_guards(from_wheel):
    shutil.copytree(ROOT / "tests", from_wheel.folder / "suite/tests")
    shutil.copytree(ROOT / "docs/authors", from_wheel.folder / "suite/docs/authors")
    pytest_there = f"cd suite && python -m pytest -q --import-mode=importlib {' '.join(OF_COMPILED_CODE)}"
    said = from_wheel.shell(pytest_there + " -rs")
    assert " passed" in said and "needs the compiled" not in said


def follow(page, environment, folder):
    return manual.follow(
        page, folder, lambda line, here, status: environment.shell(f"cd {here} && {line} 2>&1", status)
    )


@sharing_the_wheel
@pytest.mark.parametrize(
    "page",
    [page for page in manual.PAGES if manual.blocks(page, "console") and page.parent.name != "extending"],
    ids=manual.page_id,
)
def test_a_page_works_exactly_as_written(from_wheel, page, tmp_path):
    outputs = follow(page, from_wheel, tmp_path)
    assert outputs
    if page.name != "debugging.md":  # That page has a bot with a bug.
        assert [command for command, output in outputs.items() if re.search("Faults|forfeited", output)] == []
    assert not [*tmp_path.glob("*/build"), *tmp_path.glob("*/*.egg-info")]  # Arena builds a plugin from a copy.


@sharing_the_wheel
def test_the_readme_shows_the_leaderboard_of_its_first_command(from_wheel):
    (shown,) = manual.blocks(ROOT / "README.md", "text")
    output = from_wheel.shell(f"arena run {ROOT}/tournaments/quick.toml")
    assert manual.missing_lines(shown.splitlines(), output) == []


@sharing_the_wheel
def test_the_example_game_and_format_install_beside_the_compiled_wheel(from_wheel, tmp_path):
    try:
        relay = follow(ROOT / "docs/extending/formats.md", from_wheel, tmp_path / "format")
        assert "legs won" in relay["arena run examples/cardbot-relay/relay.toml"]
        goofspiel = follow(ROOT / "docs/extending/games.md", from_wheel, tmp_path / "game")
        assert "matcher leads" in goofspiel["arena run examples/cardbot-goofspiel/goofspiel.toml"]
        assert re.search(r"= \d+ passed in", goofspiel["pytest examples/cardbot-goofspiel"])
        expected = {
            "arena leaderboard": "Goofspiel",
            "arena replay 1": "Result: 1.",
            "arena balance": "points won a game",
            "arena check examples/cardbot-goofspiel/matcher.py": "PASSED",
            "arena rules goofspiel": "highest bid",
            "(echo hint; yes 1) | arena play goofspiel": "Result: 1.",
        }
        for command, words in expected.items():
            assert words in from_wheel.shell(f"cd {tmp_path}/game && {command}")
    finally:
        from_wheel.shell("pip uninstall -qy cardbot-goofspiel cardbot-relay")


def test_a_git_url_installs_with_no_compiler_and_the_example_plugin_joins(repository, tmp_path):
    environment = Environment(tmp_path)
    environment.shell(f"{UV} pip install -q --python venv/bin/python -r {repository}/pyproject.toml")
    environment.shell(f"pip install -q git+{repository.as_uri()}", CC="/no/compiler")
    assert "pure Python" in environment.shell("arena --version")
    assert "coin" not in environment.shell("arena bots")
    environment.shell(f"cp -r {repository}/bots/cardbot-coin . && pip install -q ./cardbot-coin")
    assert "coin" in environment.shell("arena bots")
    environment.league(bots=["random", "coin"])
    assert "Faults" not in environment.shell("arena run league.toml")
