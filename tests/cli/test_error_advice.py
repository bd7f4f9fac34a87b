"""Error messages give advice. Each piece of advice is followed by a test, and must work."""

import ast
import re
import shlex
import subprocess
import sys

import pytest
from uv import find_uv_bin

from arena.errors import InputError
from tests.organiser import BRIEF, ROOT, Organiser, bot_source, resolved, wait_until
from tests.restrictions import as_a_mere_reader, without_landlock

TUNE = "tune only.py --trials 1 --deals 1 --no-luck --game"
TWO, THREE = 'bots = ["random", "greedy"]\n', 'bots = ["random", "greedy", "mine.py"]\n'


def many(count):
    return "bots = [" + "".join(f'{{ name = "{number}", bot = "random" }},' for number in range(count)) + "]\n"


# The words of the advice: a file that gets them, and the same file once they are followed.
IN_A_FILE = {
    "Did you mean": ("deels = 3", "deals = 3"),
    "expected a whole number from 2 to 4, but got 5": ("players = 5", "players = 4"),
    "a whole number from 1 to": (
        "options.reinforcements.max_turns = 0",
        "options.reinforcements.max_turns = 1",
    ),
    "Remove it, or change the format": ("rounds = 2", "rounds = 2\nformat = 'swiss'"),
    "Add hours = 8, or max_games = 100000": ("format = 'ladder'", "format = 'ladder'\nmax_games = 100000"),
    "Add challengers = ": ("format = 'gauntlet'", "format = 'gauntlet'\nchallengers = ['greedy']"),
    "Set players = 2": ("format = 'knockout'\nplayers = 3", "format = 'knockout'\nplayers = 2"),
    'is for format = "swiss" or "knockout"': ("top = 2", "top = 2\nformat = 'swiss'"),
    'is for format = "ladder" or "season"': ("hours = 8", "hours = 8\nformat = 'ladder'"),
    "Give each face's copies": (
        "options.reinforcements.deck = 3",
        "options.reinforcements.deck = { 7 = 3, mage = 0 }",
    ),
    "Add copies": (
        "options.reinforcements.deck = { 1 = 0, 2 = 0, 3 = 0, 4 = 0 }",
        "options.reinforcements.deck = { 1 = 1, 2 = 0, 3 = 0, 4 = 0 }",
    ),
    'Write publish = "site"': ("publish = true", 'publish = "site"'),
    "that is a web address": ('publish = "https://example.invalid/class"', 'publish = "site"'),
    'Add out = "site"': ("publish = { replays = 2 }", 'publish = { replays = 2, out = "site" }'),
    "Put the lower id first": (
        'publish = { out = "site", include = "9-2" }',
        'publish = { out = "site", include = "2-9" }',
    ),
    "characters, but got 101. Shorten it": (
        f'publish = {{ out = "site", title = "{"x" * 101}" }}',
        f'publish = {{ out = "site", title = "{"x" * 100}" }}',
    ),
    "Move it under [publish]": ('title = "Cup"', '[publish]\nout = "site"\ntitle = "Cup"'),
    "Choose a folder outside them": (
        "submissions = 'bots'\npublish = 'bots/site'",
        "submissions = 'bots'\npublish = 'site'",
    ),
    "that cannot name a folder": ('publish = "web\\term"', 'publish = "web/term"'),
    "only a season has baselines": (
        "baselines = ['greedy']",
        "baselines = ['greedy']\nformat = 'season'\nhours = 1\nbots = ['random']",
    ),
    'Add submissions = "inbox"': ("roster = 'roster.csv'", "roster = 'roster.csv'\nsubmissions = 'bots'"),
    "Add bots.": ("bots = ['random']", TWO),
    ", or lower players": (THREE + "players = 4", THREE + "players = 3"),
    "opponents. Lower it": (TWO + "format = 'swiss'\nrounds = 2", TWO + "format = 'swiss'\nrounds = 1"),
    "Lower deals": ("deals = 10_000_000", "deals = 1_000_000"),
    'format = "ladder" with hours = 8': (
        many(60) + "players = 4",
        many(60) + "players = 4\nformat = 'ladder'\nhours = 8",
    ),
    "Enter fewer.": (many(501), many(250)),
    "is given twice. Keep only one": ("deals = 1\nDeals = 2", "deals = 1"),
    "this section is given twice": ("[options.four-armies]\n[options.'4 Armies']", "[options.four-armies]"),
    "Keep only one of the two": ("deals = 1\ndeals = 2", "deals = 1"),
    "Move it above the first [section]": ("[limits]\ndeals = 1", "deals = 1\n[limits]"),
    "Move it under [limits]": ("memory_mb = 64", "[limits]\nmemory_mb = 64"),
    "Move it under [options.four-armies]": ("damage = 'die'", "[options.four-armies]\ndamage = 'die'"),
    "Name its section [options.reinforcements]": ("[reinforcements]", "[options.reinforcements]"),
    "Move it into an entrant": ("network = true", "bots = ['random', { name = 'greedy', network = true }]"),
    "with straight ones": ("name = “night”", 'name = "night"'),
    "in place of a backslash": (r'bots = ["random", "bots\tea.py"]', 'bots = ["random", "bots/tea.py"]'),
    'For the file, write "mine.py"': ("bots = ['random', 'mine']", "bots = ['random', 'mine.py']"),
    "Paths start from the tournament file": ("bots = ['random', 'tea.py']", "bots = ['random', 'bots/tea.py']"),
    "was not found": ("bots = ['random', { command = './perl' }]", "bots = ['random', { command = 'perl' }]"),
    "Save the file as UTF-8": ("name = '리그'".encode("cp949"), "name = '리그'"),
    "Flatten it": ("versions" + ".a" * 20 + " = 1", "versions.a = 1"),
    "no slash and no leading dot": ("name = 'a/b'", "name = 'a-b'"),
    "Choose a shorter one": (f"name = '{'x' * 201}'", f"name = '{'x' * 200}'"),
    "Shorten it": (THREE.replace('"greedy"', f"{{ bot = 'greedy', name = '{'x' * 101}' }}"), THREE),
    "comes from. Keep only one": ("bots = ['random', { bot = 'greedy', file = 'mine.py' }]", TWO),
    "Give it a bot, file, command or install": ("bots = ['random', {}]", "bots = ['random', { file = 'mine.py' }]"),
    "Remove one, or give it another name": (
        "bots = ['mine.py', 'mine.py']",
        "bots = ['mine.py', { name = 'other', file = 'mine.py' }]",
    ),
    "write settings as a table": (
        "bots = ['random', 'greedy:depth=3']",
        "bots = ['random', { bot = 'greedy', settings = { depth = 3 } }]",
    ),
    "own keys go inside settings": (
        "bots = ['random', { bot = 'greedy', depth = 3 }]",
        "bots = ['random', { bot = 'greedy', settings = { depth = 3 } }]",
    ),
    "as its path alone": ("bots = ['random', { folder = 'bots' }]", "bots = ['random', 'bots']"),
    "Give the command as a list": (
        """bots = ["random", { command = "perl it's" }]""",
        """bots = ["random", { command = ["perl", "it's"] }]""",
    ),
}

STUDY = "balance --game reinforcements --deals 1 --bot greedy"
MANY_VALUES = " ".join(f"--vary deck.{face}={copies}" for face in "1234" for copies in (5, 6, 7, 8))

# Likewise for a command, in a folder with the finished league `league`.
IN_A_COMMAND = {
    "Leave out --format, or --watch": ("leaderboard --watch --format json", "leaderboard --watch"),
    "Add --bot NAME": ("replay --lost", "replay --lost --bot random"),
    "Its games are listed by": ("replay league 999", "replay league"),
    "Its seats are 0 to": ("replay league 1 --seat 2", "replay league 1 --seat 1"),
    "It has: ": ("leaderboard league --game reinforcements", "leaderboard league --game four-armies"),
    "Leave out --workers, or --cluster": ("run league.toml --workers 1 --cluster x", "run league.toml --workers 1"),
    "Give the path of a tournament file": ("run league", "run league.toml"),
    "Give another --results DIR": ("run league.toml --results only.py", "run league.toml --results elsewhere"),
    "add --name OTHER": ("run changed.toml", "run changed.toml --name OTHER"),
    "Give --save another name": (
        "versus random greedy --save league",
        "versus random greedy --deals 1 --save new --no-luck",
    ),
    "or choose other games": (
        "versus only.py random --game reinforcements",
        "versus only.py random --deals 1 --no-luck",
    ),
    "or leave out --game": ("check only.py --game reinforcements", "check only.py --players 2"),
    "Leave it out, and print to stderr": ("check {pushy} --debug", "check {pushy} --players 2 --deals 1"),
    "Leave out the number of players": (
        "versus random greedy random --players 4",
        "versus random greedy random --deals 1 --no-luck",
    ),
    "only a match of two bots has. Leave it out": (
        "versus random greedy random --require better",
        "versus random greedy random --deals 1 --no-luck",
    ),
    "is a game, not a bot. Write --game": (
        "versus random greedy reinforcements",
        "versus random greedy --game reinforcements --deals 1 --no-luck",
    ),
    "For more, run a league": ("versus random random random random random", "run league.toml"),
    "Write NAME=VALUE": ("versus random:a=1,b greedy", "versus random:a=1,b=2 greedy --deals 1 --no-luck"),
    "A table has 2 to 4 seats, from 0": ("play four-armies --seat 2", "play four-armies random random --seat 2"),
    "Leave out --night and --all-versions": ("leaderboard league --night 1", "leaderboard league"),
    "--each is for a folder": ("check only.py --each", "check only.py --players 2 --deals 1"),
    "Leave out those flags": ("check league.toml --players 3", "check league.toml"),
    "Set `read` in a tournament file": ("check league.toml --read only.py", "check league.toml"),
    "Give its tournament file": ("run results/league", "run results/league/tournament.toml"),
    "Leave out --option, or the league": (
        "rules four-armies league --option hands=deck",
        "rules four-armies league",
    ),
    "Add --game GAME": ("balance --deals 1", "balance --deals 1 --game four-armies"),
    "Leave out its name": ("balance league --deals 1 --game four-armies", "balance --deals 1 --game four-armies"),
    "Give a value too": (f"{STUDY} --vary deck", f"{STUDY} --vary deck.1=1"),
    "or leave out --combine": (f"{STUDY} {MANY_VALUES} --combine", f"{STUDY} {MANY_VALUES}"),
    "Give fewer, or --players": (
        f"{STUDY} --bot random --bot random",
        f"{STUDY} --bot random --bot random --players 3",
    ),
    "that counts. `": ("publish league --include 90-99", "publish league --include 1-99"),
    "has no rounds. `": ("publish league --include final", "publish league --include 1"),
    "leave out --name": ("publish --name league", "publish league"),
    "Give its ID": ("review league", "review league 1 --seat 0"),
    "--luck cannot follow": ("leaderboard league --luck --watch", "leaderboard league --watch"),
    "Choose another --game": (f"{TUNE} reinforcements --vary a=1,2", f"{TUNE} four-armies --vary a=1,2"),
    "Use up to 60 of a-z": ("new 봇", "new bot-1"),
    "is taken. Choose another": ("new random", "new random-2"),
}

# The words of every other error: the test that follows them, or why there is nothing to follow.
# The tests that follow the remaining advice.
ELSEWHERE = {
    "cli/test_error_advice.py": (
        *("No bot could play", "Play one with", "Follow it with", "If it is a program, run", "--fresh"),
        *("Uninstall one of them", "Put it back", "Install it with", "Raise hours", "or move it"),
        *("Set PYTHONUTF8=1", "Run elsewhere", "It needs an entry point", "Make the bot a plugin"),
        "permissions",
    ),
    "plugins": (
        *("and install it again", "FIX_HINT", "Install its plugin", "Choose a bot that does"),
        *("Leave out --players", "Its plugin needs"),
    ),
    "entrants": (
        *("Remove the key, and ask", "either `command` or", "Put the package inside", "Correct the URL"),
        *("Remove it from the archive", "Create it again", "Rename the one that", "with no password"),
        *("Make a zip of it", "__main__"),
        *("Keep only the one that", "Add a .py file with", "Correct `main`", "and save it again", "LFS_ADVICE"),
        *("List only those", "Give the submodule an https URL"),
    ),
    "games/test_positions.py": (
        *("Take an earlier one", "expected a list of", "Give it a card", "is impossible", "leave out --seat"),
        "json.load",
    ),
    "tools/debug/test_debugging.py": (
        *("is not met", "Print to stderr", "with --seat", "Its nearest decisions", "its path instead"),
        "did not play in game",
    ),
    "formats/test_knockout.py": (
        *("For each pair's score", "whose order", "Run that league first", "List the entrants under"),
        "has no record of where",
    ),
    "league": (
        *("must be public", "leads outside the submission", "Remove one, or rename it"),
        *("Its nights are 1 to", "has been changed or lost", "too few entrants", "needs the whole league"),
        *("another --out DIR", "a bot of your own", "holds no submission", "so it is entered already"),
        *("It is no longer installed", "Ask for a new league", "plays from `submissions` already"),
        "Run that league's own file",
    ),
    "site": (
        "games. Choose fewer",
        *("the folder above it", "name of a stored league", "publish to a new folder", "Publish to a new"),
        *("publish to another", "When that is fixed, run:"),
    ),
    "tools/tune/test_search.py": (
        *("Swap them", "leave out :log", "move it away", "Try each with `arena check`", "Keep only one"),
        *("a --vary of its own", "Give minutes above 0", "{SYNTAX}"),
    ),
    "sandbox/test_privacy.py": (
        "If the bot may read that",
        "if you trust every bot",
        "can be read only by its owner",
    ),
    "config/test_course.py": (
        *("Type it again", "Choose another name", "Add it to `games`"),
        *("CSV UTF-8", "Add them above the first", "Give each person one line", "Rename that column"),
        *("Put quotes round", "Fill in both", "Format that column as text", "league-rules.toml of its site"),
    ),
    "league/intake/test_roster_matching.py": ("Put a nickname",),
    "league/test_bot_inputs.py": ("during the run. Undo that",),
    "config/test_game_options.py": ("Give another --bot",),
    "league/test_disqualifying.py": ("Leave it out of --bot",),
    "test_api.py": ("in one of the bot's methods", "have it read self.settings"),
    "training/test_multi_agent.py": ("Choose from:", "leave one free", "or a dict by seat", "Import its class"),
    "training/test_single_agent.py": ("Give at least one bot", "Give a list of bots", "has no keyword"),
    "training/test_opponents.py": ("is not a Python bot",),
    "referee/test_warm_starts.py": ("or unset it",),
    "workers/test_cluster.py": ("Stop that worker", "Start one with", "but the league has"),
    "sandbox/test_scratch.py": ("set TMPDIR", "Is the temporary folder full?"),
    "league/test_resume.py": ("The league has stopped", "cannot be written: {error}"),
    "league/season/test_machine_failures.py": (
        *("--withdraw-missing", "build took over", "{CACHE_HINT}", "Check the network", "Install git"),
        *("Free some memory", "{FREE_DISK_SPACE}", "{MACHINE_FAILURES", "could not be checked"),
        *("sends no signal", "Renew the password"),
    ),
    "release/test_release.py": ("Set TMPDIR to a folder", "an unreleased arena"),
    "sandbox/portable/test_commands.py": (
        *("Put its interpreter first", "Rename that file", "Choose another league name", "Close that program"),
        "a copy of its target",
    ),
    "sandbox/test_real_linux.py": ("{WHEELS_ONLY_HINT}",),
    "store/test_repair.py": ("Ask the organiser for a copy", "--accept-loss"),
}
# The messages whose advice no test follows, by the reason.
NOT_FOLLOWED = {
    "their advice is passed in": ("{key}: {message}", "{registry.LARGE_LEAGUE_HINT}"),
    "they need another release": ("Upgrade cardbot", "Read its moves with", "by an older arena"),
    "it needs ten minutes": ("Fetching the repository took",),
    "they state a cause or a range": (
        *(
            "could play: each forfeited",
            "one for each game",
            "seats {sizes}",
            "counted from 0",
            "has exited",
            "is not reachable",
        ),
        *("the cluster raised", "could not be set up", "through no bot's fault", "was killed", "a bug in a"),
        "Is it the right file?",
        "None of these defines",
    ),
    "their parts are listed": (
        *("is named", "does not belong", "not valid TOML", "there is {what}", "Add bots{", "{FAILED}"),
        *("{BOT_TOML}: {error}", "pyproject.toml: {error}", "block of {file.name}", "In the submodule"),
    ),
}


def error_messages():
    errors = (
        "InputError",
        "ArenaError",
        "InstallError",
        "BuildFailed",
        "MachineError",
        "MissingPath",
        "InfrastructureError",
        "ScratchDiskFull",
        "NoSandbox",
        "given.refuse",
    )
    return [
        ast.unparse(node.args[-1])
        for path in (ROOT / "arena").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(errors)
        if isinstance(node.args[-1], ast.Constant | ast.JoinedStr)
    ]


def test_every_error_is_listed_and_every_listed_phrase_is_used():
    listed = [words for phrases in (*ELSEWHERE.values(), *NOT_FOLLOWED.values()) for words in phrases]
    messages, known = error_messages(), [*IN_A_FILE, *IN_A_COMMAND, *listed]
    assert len(messages) > 70
    assert [message for message in messages if not any(words in message for words in known)] == []
    assert [words for words in listed if not any(words in message for message in messages)] == []


@pytest.mark.parametrize("place", ELSEWHERE)
def test_the_tests_that_are_referred_to_exist(place):
    path = ROOT / "tests" / place
    assert any("def test_" in file.read_text() for file in ([path] if path.is_file() else path.rglob("test_*.py")))


@pytest.mark.parametrize("words", IN_A_FILE)
def test_a_file_that_is_fixed_as_advised_loads(tmp_path, words):
    (tmp_path / "bots").mkdir()
    for name in ("mine.py", "bots/tea.py"):
        (tmp_path / name).write_text(bot_source())
    (tmp_path / "roster.csv").write_text("name,id\nheron,tea\n")
    path, (wrong, fixed) = tmp_path / "league.toml", IN_A_FILE[words]
    path.write_bytes(wrong if isinstance(wrong, bytes) else wrong.encode())
    with pytest.raises(InputError, match=re.escape(words)):
        resolved(path)
    path.write_text(fixed)
    resolved(path)


@pytest.fixture(scope="module")
def veteran(tmp_path_factory):
    organiser = Organiser(tmp_path_factory.mktemp("veteran"), real_processes=False)
    organiser.play(games="four-armies", options=BRIEF)
    organiser.league("changed", name="league", deals=1, options=BRIEF)
    organiser.bot("only", body="games = ['four-armies']")
    return organiser


@pytest.mark.parametrize("words", IN_A_COMMAND)
def test_a_command_that_is_fixed_as_advised_runs(veteran, words):
    pushy = shlex.quote(str(ROOT / "bots/any-language/pushy.pl"))
    wrong, fixed = (shlex.split(line.format(pushy=pushy)) for line in IN_A_COMMAND[words])
    assert words in veteran.arena(*wrong, status=2).stderr
    veteran.arena(*fixed)


def offered(ran, start):
    """The command that starts so, from backticks or from an indented line."""
    text = ran.stdout + ran.stderr
    return shlex.split((re.findall(f"`({start}[^`]*)`", text) or re.findall(f"^  ({start}.*)", text, re.M))[-1])


def follow(organiser, ran, start):
    return organiser.arena(*offered(ran, start)[1:]).stdout


def test_the_commands_that_are_offered_carry_the_results_folder_and_odd_names(organiser):
    place = ["--results", "my results"]
    assert offered(organiser.arena("leaderboard", *place, status=2), "arena run") == ["arena", "run", *place]
    bots = [{"name": f"-{name}'s", "file": organiser.bot("broken", "1 / 0")} for name in "ab"]
    ran = organiser.arena("run", organiser.league(name="week 1", bots=bots), *place, status=1)
    organiser.arena("run", organiser.league("later", deals=1, options=BRIEF), *place)
    shown = organiser.arena(*offered(type(ran)([], 0, "", ran.stderr), "arena show")[1:])
    assert "ZeroDivisionError" in shown.stdout
    assert "ZeroDivisionError" in follow(organiser, shown, "arena replay")
    assert offered(ran, "arena show") == ["arena", "show", "BOT", "week 1", *place]
    assert offered(organiser.arena("replay", "week 1", *place), "arena replay")[2:] == ["week 1", "ID", *place]
    assert "week 1" in follow(organiser, organiser.arena("export", "none", *place, status=2), "arena leagues")
    assert "greedy" in follow(organiser, organiser.arena("check", "none", status=2), "arena bots")


def test_a_running_league_is_followed_and_one_whose_code_changed_goes_on_once_it_is_back(organiser):
    organiser.plugin("cardbot-fickle", "fickle", bot_source())
    source, keys = organiser.folder / "site/cardbot_fickle.py", {"bots": ["random", "fickle"], "options": BRIEF}
    league = organiser.league(format="ladder", max_games=10**6, deals=10**4, **keys)
    run = organiser.start("run", league, "--workers", 1, "--fresh")
    wait_until(organiser.stored)
    watch = organiser.start(*offered(organiser.arena("run", league, status=2), "arena leaderboard")[1:])
    assert "league: ladder, RUNNING" in watch.stdout.readline()
    source.write_text(bot_source("pass"))
    assert re.search("Put it back\n.*the same command without --fresh resumes", run.communicate(timeout=120)[1])
    watch.communicate()
    source.write_text(bot_source())
    stored, run = organiser.stored(), organiser.start("run", league, "--workers", 1)
    wait_until(lambda: organiser.stored() > stored)
    run.kill()
    run.communicate()


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_text("spoilt")])
def test_fresh_gets_past_a_missing_or_damaged_file(organiser, harm):
    games = organiser.play(options=BRIEF)
    harm(organiser.folder / "results/league/league.sqlite")
    for command in (["export", "league"], ["run", "league.toml"]):
        assert "--fresh" in organiser.arena(*command, status=2).stderr
    organiser.arena("run", "league.toml", "--fresh")
    assert organiser.export() == games


def test_a_league_that_required_confinement_goes_on_without_it(organiser):
    organiser.play(confinement="required", options=BRIEF)
    refusal = organiser.arena("run", "league.toml", preexec_fn=without_landlock, status=2).stderr
    assert 'set confinement = "off" and add --fresh' in refusal
    organiser.arena(
        "run", organiser.league(confinement="off", options=BRIEF), "--fresh", preexec_fn=without_landlock
    )


def test_a_ladder_with_no_time_for_a_game_plays_once_it_has_more(organiser):
    keys = {"format": "ladder", "max_games": 4, "options": BRIEF}
    assert "Raise hours" in organiser.arena("run", organiser.league(hours=1e-9, **keys), status=1).stderr
    assert organiser.play(hours=1, **keys)


def test_a_name_that_the_locale_cannot_spell_works_in_utf_8_mode(organiser):
    organiser.env |= {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    organiser.starts_cold = True
    league = organiser.league(name="리그", options=BRIEF)
    assert "Set PYTHONUTF8=1" in organiser.arena("run", league, status=2, encoding="utf-8").stderr
    organiser.env["PYTHONUTF8"] = "1"
    organiser.arena("run", league, encoding="utf-8")


def test_a_program_runs_after_the_chmod_that_is_offered(organiser):
    (organiser.folder / "my bot").write_text((ROOT / "bots/any-language/pushy.pl").read_text())
    check = ["check", "my bot", "--players", 2, "--deals", 1]
    subprocess.run(offered(organiser.arena(*check, status=2), "chmod"), check=True)
    organiser.arena(*check)


def test_a_name_that_is_taken_is_free_once_its_holder_has_gone(organiser):
    organiser.arena("new", "twin")
    assert "or move it" in organiser.arena("new", "twin", status=2).stderr
    (organiser.folder / "cardbot-twin").rename(organiser.folder / "old")
    organiser.arena("new", "twin")
    for package in ("cardbot-one", "cardbot-two"):
        organiser.plugin(package, "twin", bot_source())
    league = organiser.league(bots=["random", "twin"], options=BRIEF)
    assert "Uninstall one of them" in organiser.arena("run", league, status=2).stderr
    uninstall = [
        find_uv_bin(),
        "pip",
        "uninstall",
        "-q",
        "--python",
        sys.executable,
        "--target",
        "site",
        "cardbot-one",
    ]
    subprocess.run(uninstall, cwd=organiser.folder, check=True)
    organiser.arena("run", league)


def test_a_file_that_cannot_be_read_is_read_once_its_permissions_allow(organiser):
    organiser.play(bots=["random", organiser.bot("mine")], options=BRIEF)
    for name, command in (("mine.py", ["run", "league.toml"]), ("results/league/league.sqlite", ["export"])):
        (organiser.folder / name).chmod(0)
        assert "permissions" in organiser.arena(*command, preexec_fn=as_a_mere_reader, status=2).stderr
        (organiser.folder / name).chmod(0o644)
        organiser.arena(*command, preexec_fn=as_a_mere_reader)


def test_a_bot_passes_the_check_with_the_grant_that_is_offered(organiser):
    organiser.files({"data/weights": ""})
    needy = organiser.bot("needy", top="open(os.path.dirname(__file__) + '/data/weights')")
    assert "--read PATH" in organiser.check(needy, status=1)
    organiser.check(needy, "--read", "data")


def test_a_file_with_two_bots_passes_once_one_has_an_underscore(organiser):
    check = ["check", organiser.bot("two", top="class Helper(Bot): pass"), "--players", 2, "--deals", 1]
    assert "with an underscore" in organiser.arena(*check, status=1).stdout
    organiser.bot("two", top="class _Helper(Bot): pass")
    organiser.arena(*check)


@pytest.mark.installs
def test_a_package_plays_once_it_has_what_the_messages_ask_for(organiser):
    library = organiser.wheel("tealeaf", "1", {"tealeaf.py": ""})
    modules = {"tea.py": bot_source(top="import tealeaf") + "#" * 10**7}
    (organiser.folder / "large.py").write_text(modules["tea.py"])
    assert "Make the bot a plugin" in organiser.arena("check", "large.py", status=2).stderr
    bots, scope = {"tea": "tea:Test"}, ["--players", 2, "--deals", 1]
    for words, wheel in (
        ("It needs an entry point", organiser.wheel("tea", "1", modules)),
        ("under `dependencies`", organiser.wheel("tea", "2", modules, bots)),
        ("Correct it", organiser.wheel("tea", "3", modules, bots, [f"tealeaf @ {library.as_uri()}.whl"])),
    ):
        assert words in organiser.arena("check", wheel, *scope, status=1).stdout
    organiser.arena("check", organiser.wheel("tea", "4", modules, bots, [f"tealeaf @ {library.as_uri()}"]), *scope)


@pytest.mark.installs
def test_a_missing_extra_is_installed_by_the_command_that_is_offered(organiser):
    python = organiser.environment_without_pip(sys.executable)

    def run(*command):
        return subprocess.run(command, cwd=organiser.folder, env=organiser.env, capture_output=True, text=True)

    for arguments, afterwards in (
        (["-m", "arena", "run", organiser.league(), "--cluster", "nonsense://"], "no Dask scheduler answers"),
        (["-c", "import arena.training; print('imported')"], "imported"),
        (["-m", "arena", "tune", "random"], "give --vary"),
    ):
        assert run(*offered(run(python, *arguments), re.escape(str(python)))).returncode == 0
        ran = run(python, *arguments)
        assert afterwards in ran.stdout + ran.stderr
