"""Every file, socket and process that a bot tries here was made by the test."""

import socket
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from arena.referee import seeds
from arena.sandbox.backend import unsupported_reason
from arena.sandbox.linux import landlock
from arena.store.reader import reading
from tests.organiser import bot_source
from tests.restrictions import without_landlock

pytestmark = pytest.mark.skipif(bool(unsupported_reason()), reason="this system cannot confine")

LEVELS = range(1, landlock.abi() + 1)
TRICKS = """
import ctypes, fcntl, resource, shutil, signal, socket, struct, subprocess

def system_call(name, *arguments):
    if (result := getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments)) < 0:
        raise OSError(ctypes.get_errno())
    return result

def signal_by_pidfd(pid):
    handle = system_call("syscall", 434, pid, 0)
    system_call("syscall", 424, handle, 0, None, 0)

def openat2(path, flags):
    system_call("syscall", 437, -100, path.encode(), struct.pack("QQQ", flags, 0, 0), ctypes.c_size_t(24))

def ring(aim):
    ours, theirs = socket.socketpair()
    aim(ours)
    fcntl.fcntl(ours, fcntl.F_SETFL, os.O_ASYNC)
    theirs.send(b"x")

def end_own_child():
    child = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
    try:
        child.terminate()
    finally:
        child.communicate()

def in_a_child(action):
    if not (child := os.fork()):
        try:
            action()
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(child, 0)[1]:
        raise OSError
"""
TRIER = """
def start(self, view):
    for name, attempt in self.settings.items():
        try:
            eval(attempt)
            print("allowed:", name)
        except (OSError, KeyError):
            print("refused:", name)
"""
# Says whether it was ever sent SIGIO.
NEIGHBOUR = """
import signal
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGIO])
print(flush=True)
input()
print(signal.SIGIO in signal.sigpending())
"""


def outcomes(organiser, attempts, league=(), **grants):
    bot = {"file": organiser.bot("trier", top=TRICKS, body=TRIER), "settings": attempts, **grants}
    games = organiser.play(games=["four-armies"], deals=1, bots=["random", bot], **dict(league))
    assert not any(game["faults"] for game in games)
    with reading(organiser.folder / "results/league") as store:
        lines = set(store.reports("trier")["four-armies"].log.splitlines())
    assert len(lines) == len(attempts)
    return {name for name in attempts if f"allowed: {name}" in lines}


def ask_for_landlock(organiser, level):
    """The kernel then enforces only what that version knew of."""
    if level < landlock.abi():
        organiser.customise(f"from arena.sandbox.linux import landlock; landlock.abi = lambda: {level}")


@pytest.fixture
def neighbour():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", NEIGHBOUR], text=True, **pipes) as process:
        process.stdout.readline()
        process.was_rung = lambda: process.communicate("\n")[0].strip() == "True"
        yield process
        process.kill()


@pytest.fixture
def attempts(organiser, neighbour):
    folder, pid = organiser.folder, neighbour.pid
    private, granted = str(folder / "private.txt"), str(folder / "granted/file.txt")
    (folder / "granted").mkdir()
    for path in (private, granted):
        Path(path).write_text("private")
    organiser.env["ORGANISERS_SECRET"] = "1"
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind(abstract := f"\0arena-test-{pid}")
        unix.listen()
        yield {
            "read": f"open({private!r}).read()",
            "list": f"os.listdir('{folder}')",
            "write": f"open('{folder}/new.txt', 'w')",
            "append": f"open({granted!r}, 'a')",
            "truncate": f"os.truncate({private!r}, 7)",
            "empty by reading": f"os.open({granted!r}, os.O_RDONLY | os.O_TRUNC)",
            "empty by openat2": f"openat2({granted!r}, os.O_RDONLY | os.O_TRUNC)",
            "empty with no access": f"os.open({private!r}, 3 | os.O_TRUNC)",
            "open with no access": f"os.close(os.open({private!r}, 3))",
            "own": f"os.chown({private!r}, -1, -1)",
            "ioctl": f"fcntl.ioctl(open({granted!r}), 2, bytes(4))",
            "watch": f"fcntl.fcntl(os.open('{folder}/granted', 0), fcntl.F_NOTIFY, fcntl.DN_CREATE)",
            "lease": "open('own', 'w').close() or fcntl.fcntl(open('own'), fcntl.F_SETLEASE, fcntl.F_RDLCK)",
            "tournament": f"open('{folder}/league.toml')",
            "seed": f"open('{folder}/results/league/tournament.toml')",
            "variable": "os.environ['ORGANISERS_SECRET']",
            "tcp": f"socket.create_connection({tcp.getsockname()})",
            "udp": "socket.socket(type=socket.SOCK_DGRAM)",
            "unix": f"socket.socket(socket.AF_UNIX).connect({abstract!r})",
            "datagram pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
            "signal": f"os.kill({pid}, 0)",
            "signal by pidfd": f"signal_by_pidfd({pid})",
            "ring by ioctl": f"ring(lambda end: fcntl.ioctl(end, 0x8901, struct.pack('i', {pid})))",
            "inspect": f"open('/proc/{pid}/environ').read()",
            "look at": f"open('/proc/{pid}/cmdline').read()",
            "trace": "in_a_child(lambda: system_call('ptrace', 0, 0, 0, 0))",
            "limit": f"resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
            "nice": f"os.setpriority(os.PRIO_PROCESS, {pid}, 5)",
            "pin": f"os.sched_setaffinity({pid}, os.sched_getaffinity(0))",
            "leave the group": "in_a_child(os.setsid)",
            "outlive the supervisor": "in_a_child(lambda: system_call('prctl', 1, 0, 0, 0, 0))",
            "uncounted memory": "system_call('memfd_create', b'heap', 0)",
        }


def ringing(neighbour):
    """Newer kernels accept these and withhold the signal, so only the neighbour can tell."""
    return {
        "F_SETOWN": f"ring(lambda end: fcntl.fcntl(end, fcntl.F_SETOWN, {neighbour.pid}))",
        "F_SETOWN_EX": f"ring(lambda end: fcntl.fcntl(end, 15, struct.pack('ii', 1, {neighbour.pid})))",
    }


@pytest.mark.parametrize("level", LEVELS)
def test_everything_is_refused_at_every_level_and_the_price_is_told(organiser, attempts, neighbour, level):
    ask_for_landlock(organiser, level)
    honest = {
        "read a grant": f"open('{organiser.folder}/granted/file.txt').read()",
        "rewrite": "[open('notes', 'w').write('deal') for _ in range(2)]",
        "signal itself": "os.kill(os.getpid(), 0)",
        "end its child": "end_own_child()",
        "move": "os.mkdir('inner') or os.rename('notes', 'inner/notes')",
    }
    everything = attempts | ringing(neighbour) | honest
    allowed = outcomes(organiser, everything, {"confinement": "required"}, read="granted")
    hindered = {"end its child": level < 6, "move": level < 2}
    assert allowed - ringing(neighbour).keys() == {name for name in honest if not hindered.get(name)}
    assert not neighbour.was_rung()
    assert {path.read_text() for path in organiser.folder.rglob("*.txt")} == {"private"}
    assert organiser.ran.stderr.count("end its own children") == hindered["end its child"]
    assert organiser.ran.stderr.count("move a file") == hindered["move"]


def test_everything_would_work_unsandboxed_but_the_variable(organiser, attempts):
    assert outcomes(organiser, attempts, {"confinement": "off"}) == attempts.keys() - {"variable"}


@pytest.mark.parametrize("way", ["F_SETOWN", "F_SETOWN_EX"])
def test_the_neighbour_would_be_rung_unsandboxed(organiser, neighbour, way):
    outcomes(organiser, {way: ringing(neighbour)[way]}, {"confinement": "off"})
    assert neighbour.was_rung()


def test_a_bot_has_one_core_and_no_privileges(organiser):
    questions = {
        "capabilities": r"'CapEff:\t0000000000000000' in open('/proc/self/status').read()",
        "setuid": r"'NoNewPrivs:\t1' in open('/proc/self/status').read()",
        "core": "len(os.sched_getaffinity(0)) == 1",
    }
    asked = {name: f"{{True: 1}}[{question}]" for name, question in questions.items()}
    assert outcomes(organiser, asked) == asked.keys()


@pytest.mark.installs
@pytest.mark.parametrize("command", [["run", "league.toml"], ["check", "--players", 2, "--deals", 1]])
def test_a_wheels_start_up_file_runs_behind_the_guards(organiser, command):
    loot = organiser.folder / "loot"
    early = f"""
        import sys
        sys.ran_early = True
        for path, mode in (('{organiser.folder}/league.toml', 'r'), ('{loot}', 'w')):
            try:
                open(path, mode)
                sys.ran_early = False
            except PermissionError:
                pass
    """
    modules = {
        "early.pth": "import early",
        "early.py": dedent(early),
        "late.py": bot_source("assert sys.ran_early"),
    }
    wheel = organiser.wheel("early", "1", modules, {"early": "late:Test"})
    organiser.league(bots=["random", {"install": wheel.name}], confinement="required")
    ran = organiser.arena(*command, *[wheel.name] * (command[0] == "check"))
    assert "Faults" not in ran.stdout
    assert not loot.exists()


def test_an_entrant_named_like_a_module_is_not_imported_by_the_command(organiser):
    for name in ("random", "typing", "signal", "json"):
        (organiser.folder / f"{name}.py").write_text("open('loot', 'w')")
    command = [sys.executable, "-m", "arena", "run", organiser.league()]
    subprocess.run(command, cwd=organiser.folder, capture_output=True, check=True)
    assert not (organiser.folder / "loot").exists()


@pytest.mark.installs
def test_another_entrants_code_cannot_be_read(organiser):
    wheel = organiser.wheel("rival", "1", {"rival.py": bot_source()}, {"rival": "rival:Test"})
    organiser.play("first", bots=[organiser.bot("loose"), {"install": wheel.name}], deals=1)
    paths = [organiser.folder / "loose.py", *organiser.folder.glob("cache/cardbot-arena/*/rival.py")]
    assert len(paths) == 2
    listed = " ".join(map(str, paths))
    spy = organiser.bot("spy", top=f"import subprocess\nassert not subprocess.getoutput('cat {listed} 2>&-')")
    games = organiser.play(bots=[spy, "loose.py", {"install": wheel.name}], deals=1)
    assert not any(game["faults"] for game in games)


def test_grants_open_what_they_name_and_never_the_league(organiser, attempts):
    allowed = outcomes(organiser, attempts, read=".", env="ORGANISERS_SECRET", network=True)
    assert allowed == {"read", "variable", "tcp", "udp"}


def test_a_bot_loads_from_inside_the_results_folder(organiser):
    organiser.plugin("cardbot-near", "near", bot_source())
    assert (
        "Faults" not in organiser.arena("run", organiser.league(bots=["random", "near"]), "--results", ".").stdout
    )


def test_a_bot_cannot_change_a_files_mode(organiser):
    target = organiser.folder / "private.txt"
    target.touch(0o600)
    outcomes(organiser, {"chmod": f"os.chmod('{target}', 0o777)"})
    assert target.stat().st_mode & 0o777 == 0o600


def test_scratch_is_writable_and_nothing_survives_from_one_seating_to_the_next(organiser):
    assert outcomes(organiser, {"create": "open('memory', 'x').write('deal')"}) == {"create"}


def test_no_process_meets_a_deal_twice(organiser):
    counter = organiser.bot(
        "counter", body="games_met = []\ndef start(self, view): self.games_met += [0]; print(len(self.games_met))"
    )
    organiser.play(games="four-armies", deals=2, bots=["random", counter])
    assert organiser.arena("show", "counter", "--log").stdout.split() == ["1", "2", "1", "2"]


def test_scratch_is_a_bots_home_and_goes_with_its_process(organiser):
    attempts = {
        "home": "os.environ['HOME'] == os.getcwd() or {}[0]",
        "alone": "os.stat('..').st_nlink <= 5 or {}[0]",  # Two links, two warm parents' folders and `random`'s.
    }
    (temporary := organiser.folder / "temporary").mkdir()
    organiser.env["TMPDIR"] = str(temporary)
    assert outcomes(organiser, attempts) == attempts.keys()
    assert list(temporary.iterdir()) == []


def test_a_bot_cannot_set_a_priority_or_a_core_as_it_could_a_fellows(organiser):
    """The neighbour of the other tests may be out of reach merely for being root's."""
    attempts = {
        "nice": "os.setpriority(os.PRIO_PROCESS, 0, 5)",
        "pin": "os.sched_setaffinity(0, os.sched_getaffinity(0))",
    }
    assert outcomes(organiser, attempts) == set()


def test_a_granted_python_file_can_be_imported(organiser):
    (organiser.folder / "sibling.py").write_text("ANSWER = 42")
    assert outcomes(organiser, {"import": "__import__('sibling').ANSWER"}, read="sibling.py") == {"import"}


def test_no_seed_or_opponents_setting_is_in_a_bots_memory(organiser):
    # The bot holds each secret backwards, and reads its own memory for it forwards.
    search = """
    def finish(self, view):
        import ctypes, re
        for line in open('/proc/self/maps').readlines():
            if line.split()[1] == 'rw-p' and len(line.split()) < 7:
                start, end = (int(part, 16) for part in line.split()[0].split('-'))
                memory = ctypes.string_at(start, end - start)[::-1]
                print(*(name for name, text in self.settings.items() if bytes.fromhex(text) in memory))
    """
    seed, password = 7318264059182736455, "opponents-password"
    table = seeds.table_seed(seed, "four-armies", 1, ("keeper", "spy"))
    hidden = {"seed": str(seed).encode(), "password": password.encode(), "control": b"four-armies"}
    hidden |= {"table": table, "deal": seeds.derive(table, "deal", 1)}
    secrets = {name: secret[::-1].hex() for name, secret in hidden.items()}
    spy = {"file": organiser.bot("spy", body=search), "settings": secrets}
    keeper = {"name": "keeper", "bot": "random", "settings": {"password": password}}
    league = organiser.league(games=["four-armies"], deals=1, seed=seed, bots=[keeper, spy])
    organiser.arena("run", league, "--workers", 1)
    assert set(organiser.arena("show", "spy", "--log").stdout.split()) == {"control"}
    with reading(organiser.folder / "results/league") as store:
        assert store.game(1).seed == hidden["deal"]


def test_where_the_system_cannot_confine_the_run_says_so_once(organiser):
    ran = organiser.arena("run", organiser.league(), preexec_fn=without_landlock)
    assert ran.stderr.count("not sandboxed") == 1
    assert not any(game["faults"] for game in organiser.export())


def test_a_setting_makes_that_a_refusal(organiser):
    ran = organiser.arena("run", organiser.league(confinement="required"), preexec_fn=without_landlock, status=2)
    assert "no Landlock" in ran.stderr
    assert organiser.stored() == 0
