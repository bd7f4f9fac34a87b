"""From outside the checkout, in real virtual environments."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from uv import find_uv_bin

from tests.organiser import ROOT, Organiser

pytestmark = pytest.mark.installs
sharing_the_wheel = pytest.mark.xdist_group("wheel")
UV = find_uv_bin()
OF_COMPILED_CODE = (
    "tests/engine",
    "tests/games",
    "tests/compiled",
    "--ignore=tests/games/test_reference_figures.py",  # The playthroughs show that the games are the same.
    # The playthroughs have larger tables too.
    "-k 'not (test_contract and (3 or 4 or ReadingC or ReadingD or ReadingE or ReadingF or ReadingJ))'",
    "tests/referee/test_faults.py::test_a_fault_costs_its_bot_the_game",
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

    def shell(self, line, **variables):
        done = subprocess.run(
            line, shell=True, cwd=self.folder, env=self.env | variables, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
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
    environment.shell(f"{UV} pip install -q --python venv/bin/python *.whl")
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
    from_wheel.shell(f"{UV} pip install -q --python venv/bin/python hypothesis optuna")
    shutil.copytree(ROOT / "tests", from_wheel.folder / "suite/tests")
    pytest_there = f"cd suite && python -m pytest -q --import-mode=importlib {' '.join(OF_COMPILED_CODE)}"
    said = from_wheel.shell(pytest_there + " -rs")
    assert " passed" in said and "needs the compiled" not in said


@sharing_the_wheel
def test_the_example_game_and_format_install_beside_the_compiled_wheel(from_wheel):
    shutil.copytree(ROOT / "examples", from_wheel.folder / "examples")
    from_wheel.shell("pip install -q ./examples/cardbot-goofspiel ./examples/cardbot-relay")
    try:
        expected = {
            "run examples/cardbot-goofspiel/goofspiel.toml": "matcher leads",
            "leaderboard": "Goofspiel",
            "replay 1": "Result: 1.",
            "balance": "points won a game",
            "check examples/cardbot-goofspiel/matcher.py": "PASSED",
            "rules goofspiel": "highest bid",
            "run examples/cardbot-relay/relay.toml": "legs won",
        }
        assert [line for line, words in expected.items() if words not in from_wheel.shell(f"arena {line}")] == []
        assert "Result: 1." in from_wheel.shell("yes 1 | arena play goofspiel")
        assert re.search(r"^\d+ passed in", from_wheel.shell("pytest -q examples/cardbot-goofspiel"), re.M)
    finally:
        from_wheel.shell("pip uninstall -qy cardbot-goofspiel cardbot-relay")


@sharing_the_wheel
def test_contributing_works_exactly_as_written(from_wheel):
    """It goes from `new` to a league, with a helper module and a weights file."""
    said = {}
    steps = r"(?:[Ss]ave this as `([^`]+)`[^\n]*\n\n)?```(\w+)\n(.*?)^```"
    for name, language, text in re.findall(steps, (ROOT / "CONTRIBUTING.md").read_text(), re.M | re.S):
        if language == "console":
            said |= {command: from_wheel.shell(command) for command in re.findall(r"^\$ (.*)", text, re.M)}
        else:
            from_wheel.files({name or "example.py": text})
            name or from_wheel.shell("python example.py")
    assert "PASSED" in said["arena check ./cardbot-lucky"]
    assert "lucky is better than random." in said["arena versus ./cardbot-lucky random"]
    assert "lucky notes: by the weights score=" in said["arena replay trial 1 --seat 0"]
    assert "3 passed" in said["pytest cardbot-lucky"]
    assert "lucky" in said["arena run trial-league.toml"] and "Faults" not in said["arena run trial-league.toml"]
    assert not list(from_wheel.folder.glob("cardbot-lucky/build")) + list(from_wheel.folder.glob("*/*.egg-info"))
    for game in ("four-armies", "reinforcements"):
        assert "is better" in from_wheel.shell(f"arena versus example.py random --game {game} --seed 1 --margin 25")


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
