"""The docs against the product. test_install.py follows each page, and runs its commands."""

import dataclasses
import json
import re
import subprocess
import sys
import tomllib

import pytest

import arena
from arena.cli.app import SUMMARIES, load_command
from arena.config import keys
from arena.config.loading import parse_config
from arena.games import four_armies, reinforcements
from arena.league.resolving import resolve
from arena.plugins.games import get_game
from arena.reports import export
from tests.manual import PAGES, all_blocks, page_id
from tests.organiser import BRIEF, ROOT, bot_source

REFERENCE = (ROOT / "docs/reference/api.md").read_text()
TUTORIAL = ROOT / "docs/first-bot.md"
EXAMPLE_BOTS = sorted((ROOT / "bots/examples").glob("*.py"))


def examples(language):
    """Return the blocks that stand alone. A block that its page saves and uses is tested with that page."""
    return [
        block.text
        for page in PAGES
        for block in all_blocks(page)
        if block.language == language and not block.file and page != TUTORIAL
    ]


@pytest.mark.parametrize("example", examples("python"), ids=lambda text: text.splitlines()[0])
@pytest.mark.long
def test_a_python_example_runs_and_its_bot_passes_the_check(organiser, example):
    (organiser.folder / "example.py").write_text(example)
    assert subprocess.run([sys.executable, "example.py"], cwd=organiser.folder).returncode == 0
    if "(Bot)" in example:
        assert (
            "PASSED"
            in organiser.arena("check", "example.py", "--players", 2, "--deals", 1, "--move-seconds", 0.3).stdout
        )


@pytest.mark.installs
def test_every_bot_in_the_docs_and_all_of_the_api_work_in_a_package(organiser):
    bots = [block for block in examples("python") if "(Bot)" in block and "time_left" not in block]
    bots.append(EXAMPLE_BOTS[-1].read_text())
    bots.append(bot_source(top="from arena import *\nimport arena.training, arena.testing, arena_bots.champion"))
    assert any("winning_chances" in bot for bot in bots)
    (organiser.folder / "inbox").mkdir()
    for number, source in enumerate(bots):
        name, kind = f"bot{number}", re.findall(r"class (\w+)\(Bot\)", source)[-1]
        wheel = organiser.wheel(name, "1", {f"{name}.py": source}, {name: f"{name}:{kind}"})
        wheel.rename(organiser.folder / "inbox" / wheel.name)
    checked = organiser.arena("check", "inbox", "--each", "--deals", 1, "--move-seconds", 30).stdout
    assert all(f"bot{number}" in checked for number in range(len(bots)))


def test_the_toml_examples_load_and_the_export_example_has_every_field(organiser):
    for seeding in ("autumn", "cs201"):
        organiser.play(seeding, options=BRIEF)
    configs = [parse_config(tomllib.loads(text), ROOT / "tournaments/example.toml") for text in examples("toml")]
    assert all(resolve(config, organiser.folder / "results", print) for config in configs)
    assert [tuple(json.loads(text)) for text in examples("json")] == [export.COLUMNS]


def test_the_tutorial_shows_every_line_of_each_example_bot():
    """The tutorial's commands show that each of them beats the one before."""
    sources = [path.read_text() for path in EXAMPLE_BOTS]
    shown = [block.text for block in all_blocks(TUTORIAL) if block.language == "python" and block.file != "slip.py"]
    assert [text for text in shown if not any(text in source for source in sources)] == []
    lines = {line for source in sources for line in source.splitlines()[1:]}
    assert lines - {line for text in shown for line in text.splitlines()} == set()
    for earlier in EXAMPLE_BOTS[:-1]:
        assert f"mybot is better than {earlier.stem}." in TUTORIAL.read_text()


@pytest.mark.parametrize("page", [page for page in PAGES if page.name != "CHANGELOG.md"], ids=page_id)
def test_every_command_that_a_page_mentions_has_the_options_that_it_shows(page):
    for name, arguments in re.findall(r"(?:`|^|^\$ |/)arena ([a-z]+)([^`\n|;&]*)", page.read_text(), re.M):
        assert name in SUMMARIES
        options = {option for param in load_command(name).params for option in param.opts + param.secondary_opts}
        assert set(re.findall(r"--[a-z-]+", arguments)) <= options, f"arena {name}{arguments}"


def test_the_index_lists_every_page():
    linked = re.findall(r"\]\(([^)#]+)", (ROOT / "docs/index.md").read_text())
    pages = [str(page.relative_to(ROOT / "docs")) for page in ROOT.glob("docs/**/*.md")]
    assert set(pages) - set(linked) == {"index.md"}


def test_every_page_that_the_code_names_exists():
    folders = ("arena", "benchmarks", "bots", "examples", "scripts", "tournaments")
    files = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in (".py", ".toml")]
    named = {page for path in files for page in re.findall(r"docs/[\w/-]+\.md", path.read_text())}
    assert named and [page for page in named if not (ROOT / page).exists()] == []


def test_every_key_of_a_tournament_file_is_documented():
    page = (ROOT / "docs/reference/tournament-file.md").read_text()
    every_key = (*keys.TOP_LEVEL, *keys.format_keys(), *keys.LIMITS, *keys.ENTRANT)
    assert [key for key in every_key if f"`{key}`" not in page] == []


@pytest.mark.parametrize("module", [four_armies, reinforcements])
def test_the_reference_has_every_type_field_and_event(module):
    names = [*module.__all__, *module.events.KINDS.names]
    for kind in (getattr(module, name) for name in module.__all__):
        if issubclass(kind, arena.View):
            names += [name for name in dir(kind) if name[0].islower()]
        elif dataclasses.is_dataclass(kind):
            names += [field.name for field in dataclasses.fields(kind)]
    assert [name for name in names if not re.search(rf"[`( ]{name}[`(),.]", REFERENCE)] == []


@pytest.mark.parametrize(
    ("kind", "pages"),
    [
        (arena.State, "reference/api extending/games"),
        (arena.Game, "extending/games"),
        (arena.Format, "extending/formats"),
        (arena.Plan, "extending/formats"),
        (arena.Results, "extending/formats"),
    ],
)
def test_every_member_of_an_interface_is_documented(kind, pages):
    text = "".join((ROOT / f"docs/{page}.md").read_text() for page in pages.split())
    names = [name for name in {*dir(kind), *getattr(kind, "__annotations__", ())} if name[0] != "_"]
    assert [name for name in names if not re.search(rf"[`.]{name}[`(]", text)] == []


def test_every_move_in_the_reference_exists():
    texts = {text for game in ("four-armies", "reinforcements") for text in get_game(game).catalogue.texts.values()}
    verbs = "|".join({text.split()[0] for text in texts})
    shown = re.findall(rf"`((?:{verbs}) [^`=]+)`", REFERENCE)
    assert len(shown) > 15
    assert set(shown) <= texts


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_every_link_leads_somewhere(page):
    for path, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings], anchor


def test_the_list_of_guards_still_matches_the_code_and_the_tests():
    for guard in tomllib.loads((ROOT / "tests/guards.toml").read_text())["guard"]:
        source = (ROOT / guard["file"]).read_text()
        assert [source.count(old) for old, _ in guard["remove"]] == [1] * len(guard["remove"]), guard["claim"]
        assert re.match(r"\w+", guard["case"])[0] in (ROOT / guard["test"]).read_text(), guard["claim"]
