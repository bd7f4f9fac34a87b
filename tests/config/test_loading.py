import unicodedata
from dataclasses import FrozenInstanceError, replace

import pytest

from arena.config.loading import load_config
from arena.config.planning import read_plan
from arena.errors import InputError
from tests.organiser import BRIEF, ROOT, bot_source, resolved

CLEAN = """# 리그
games = ["four-armies"]
format = "round-robin"
deals = 5
bots = ["random", "greedy"]
[limits]
move_seconds = 2
[options.four-armies]
damage = "margin"
"""


def load(folder, text):
    path = folder / "league.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return resolved(path)


@pytest.mark.parametrize(
    "typed",
    [
        *(
            CLEAN.encode(encoding)
            for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp949")
        ),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r")),
        *(
            CLEAN.replace("round-robin", spelt)
            for spelt in ("Round Robin", "round_robin", "ROUNDROBIN", "round–robin")
        ),
        *(CLEAN.replace('["four-armies"]', spelt) for spelt in ('"4 Armies"', '["4-armies"]', '"Four_Armies"')),
        CLEAN.replace("options.four-armies", 'Options."4 Armies"').replace("margin", "Margin"),
        CLEAN.replace("move_seconds", "Move-Seconds").replace("deals = 5", "Deals = 5.0"),
        CLEAN.replace("random", " Random "),
        CLEAN.replace('"greedy"', '{\n  bot = "\\x67reedy",  # TOML 1.1\n}'),
        CLEAN.replace(" = ", "\u00a0=\u00a0"),
    ],
)
def test_a_file_as_people_type_it_equals_the_clean_one(tmp_path, typed):
    first, second = load(tmp_path, typed), load(tmp_path, CLEAN)
    assert (replace(first.config, bots=None), first.listed) == (replace(second.config, bots=None), second.listed)


def test_defaults(tmp_path):
    tournament = load(tmp_path, "")
    config = tournament.config
    assert (config.name, config.format.name, config.seed, config.deals) == ("league", "round-robin", None, 100)
    assert (config.rules.players, config.rules.games) == (2, ("four-armies", "reinforcements"))
    assert {"random", "greedy", "tactician", "ismcts"} <= {bot.name for bot in tournament.listed}
    assert read_plan(load(tmp_path, 'format = "swiss"').config, "abc").keys == {"rounds": 2}


def test_loading_a_file_installs_nothing_and_opens_no_league(tmp_path, monkeypatch):
    (tmp_path / "package").mkdir()
    (tmp_path / "package/pyproject.toml").write_text("not even TOML")
    path = tmp_path / "finals.toml"
    path.write_text('format = "knockout"\nseeding = "gone"\nbots = ["package", "git+https://example.invalid/a"]')
    for module, function in (("subprocess", "Popen"), ("sqlite3", "connect")):
        monkeypatch.delattr(f"{module}.{function}")
    config = load_config(path)
    assert (config.seeding, [bot.fingerprint for bot in config.bots]) == ("gone", ["", ""])
    with pytest.raises(FrozenInstanceError):
        config.deals = 1


def test_a_stored_league_without_bots_cannot_become_a_season(organiser):
    organiser.play(options=BRIEF)
    (organiser.folder / "league.toml").write_text('format = "season"\nmax_games = 4')
    assert 'format was "round-robin"' in organiser.arena("run", "league.toml", status=2).stderr


@pytest.mark.parametrize(
    "typed", ["내 봇/나 의.py", "내 봇\\나 의.py", unicodedata.normalize("NFD", "내 봇/나 의.py")]
)
def test_paths_start_from_the_file_and_may_hold_anything(tmp_path, typed):
    (tmp_path / "내 봇").mkdir()
    (tmp_path / "내 봇/나 의.py").write_text(bot_source())
    assert load(tmp_path, f"bots = ['random', {{ file = '{typed}' }}]").listed[1].name == "나 의"


@pytest.mark.parametrize(
    "command", ["'perl ~/bots/my.pl'", "['perl', '~/bots/my.pl']", r"'perl bots\my.pl'", r"['perl', 'bots\my.pl']"]
)
def test_a_commands_paths_may_have_a_tilde_or_a_backslash(tmp_path, monkeypatch, command):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "bots").mkdir()
    (tmp_path / "bots/my.pl").touch()
    program = load(tmp_path, f"bots = ['random', {{ command = {command} }}]").listed[1]
    assert program.command[1:] == (f"{tmp_path}/bots/my.pl",)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("deels = 3", 'no key is named "deels". Did you mean "deals"?'),
        ('bots = ["random", "gredy"]', 'bots[1]: no bot is named "gredy". Did you mean "greedy"? `arena bots`'),
        ('games = "reinforcments"', 'games: no game is named "reinforcments". Did you mean "reinforcements"?'),
        ('format = "swis"', 'Did you mean "swiss"?'),
        ("[options.four-armies]\ndamage = 'margn'", 'Did you mean "margin"?'),
        ("[options.reinforcements]\nmax_turns = 0", "max_turns is 0"),
        *(
            (f"deals = {value}", "deals: ")
            for value in ("0", "-1", "1.5", "nan", "inf", "true", '"9"', "[1]", "1979-05-27")
        ),
        *(
            (f"[limits]\nmove_seconds = {value}", "limits: move_seconds: ")
            for value in ("0", "-1", "nan", "inf", "'1'")
        ),
        ("players = 5", "from 2 to 4"),
        ("seed = -1", "seed: "),
        ("limits = 3", "limits: "),
        ("games = []", "at least one"),
        ("deals = 1\nDeals = 2", "given twice"),
        ("[limits]\ndeals = 3", "above the first [section]"),
        ("[options]\ndeals = 3", "above the first [section]"),
        ("[[bots]]\nbot = 'random'\n[[bots]]\nbot = 'greedy'\ndeals = 3", "above the first [section]"),
        ("[versions.bots]\nrandom = 'code house'\ndeals = 3", "above the first [section]"),
        ("move_seconds = 3", "under [limits]"),
        ("[options.four-armies]\nmemory_mb = 64", "under [limits]"),
        *(
            (f"{section}\ndamage = 'die'", "under [options.four-armies]")
            for section in ("", "[limits]", "[options]", "[options.reinforcements]")
        ),
        ("['4 Armies']\ndamage = 'die'", "Name its section [options.four-armies]"),
        ("network = true", "into an entrant"),
        ('bots = ["random", "Random"]', "entered twice"),
        ('bots = "random"', "too few"),
        ('bots = ["random", 3]', "bots[1]: "),
        ('bots = ["random", {}]', "names no bot"),
        ('bots = ["random", "gone.py"]', "there is no file"),
        ('bots = ["random", { command = "./gone" }]', "was not found"),
        ('bots = ["random", { bot = "greedy", file = "a.py" }]', "Keep only one"),
        ('bots = ["random", { bot = "greedy", settings = { at = 1979-05-27 } }]', "settings: "),
        ('bots = ["random", { bot = "greedy", read = "gone" }]', "read: there is no"),
        *((f"name = '{name}'", "name: ") for name in ("../up", "/root", "..", "a\\b", " ", "x" * 300)),
        ("rounds = 2", 'for format = "swiss"'),
        ('format = "swiss"\nrounds = 2\nbots = ["random", "greedy"]', "each bot has only 1 opponents"),
        ('format = "ladder"', "needs a budget"),
        ('format = "gauntlet"', "challengers: "),
        ('format = "gauntlet"\nchallengers = "gredy"', 'Did you mean "greedy"?'),
        ("name = “night”", "curly quotes"),
        ('bots = ["C:\\users\\bot.py"]', "backslash"),
        *(
            (f'bots = ["random", {entrant}]', "backslash")
            for entrant in (
                r'"bots\new.py"',
                r'"bots\bot.py"',
                r"'C:\bots\mine.py'",
                r'{ install = "bots\tea" }',
                r'{ command = ["bots\run"] }',
                r'{ bot = "greedy", read = "data\evil" }',
            )
        ),
        ('name = "리그"'.encode("cp949"), "Save the file as UTF-8"),
        ("deals = 10_000_000", "over the limit"),
        pytest.param("bots = [" + '"random",' * 501 + "]", "limit of 500", id="entrants"),
        pytest.param("#" * 1_000_001, "larger than 1 MB", id="size"),
        pytest.param("a = " + "[" * 100_000, "nested", id="arrays"),
        pytest.param("a." * 400_000 + "a = 1", "nested", id="dotted"),
        pytest.param("deals = " + "9" * 5000, "not valid TOML", id="digits"),
        pytest.param("deals = 0x" + "f" * 5000, "deals: ", id="hexadecimal"),
    ],
)
def test_a_mistake_gets_a_message_with_the_file_and_the_cause(tmp_path, text, words):
    with pytest.raises(InputError) as refusal:
        load(tmp_path, text)
    assert str(refusal.value).startswith(f"{tmp_path}/league.toml: ")
    assert words in str(refusal.value)


def test_a_mistake_exits_with_2_before_anything_is_stored(organiser):
    ran = organiser.arena("run", organiser.league(deals=0), status=2)
    assert (ran.stdout, ran.stderr.count("\n")) == ("", 1)
    assert not (organiser.folder / "results").exists()
    assert "No such file" in organiser.arena("run", "gone.toml", status=2).stderr


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("tournaments/*.toml")))
def test_the_shipped_tournaments_load(name):
    assert resolved(ROOT / "tournaments" / f"{name}.toml").config.name == name
