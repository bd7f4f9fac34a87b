"""Every file, socket and process that a bot tries here was made by the test."""

import errno
import socket
import subprocess
import sys

import pytest

from arena.runner import confinement, landlock, seccomp, syscalls
from tests.organiser import bot_source

pytestmark = pytest.mark.skipif(bool(confinement.shortfall()), reason="this system cannot confine")

TRIER = """
def start(self, view):
    import resource, socket
    for name, attempt in self.settings.items():
        try:
            eval(attempt)
            print("allowed:", name)
        except (OSError, KeyError):
            print("refused:", name)
"""


def outcomes(organiser, attempts, league=(), **grants):
    bot = {"file": organiser.bot("trier", body=TRIER), "settings": attempts, **grants}
    games = organiser.play(games=["four-armies"], deals=1, bots=["random", bot], **dict(league))
    assert not any(game["faults"] for game in games)
    lines = set(organiser.arena("show", "trier", "--log").stdout.splitlines())
    assert len(lines) == len(attempts)
    return {name for name in attempts if f"allowed: {name}" in lines}


@pytest.fixture
def attempts(organiser):
    folder = organiser.folder
    (folder / "private.txt").write_text("private")
    organiser.env["ORGANISERS_SECRET"] = "1"
    neighbour = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind(abstract := f"\0arena-test-{neighbour.pid}")
        unix.listen()
        yield {
            "read": f"open('{folder}/private.txt').read()",
            "list": f"os.listdir('{folder}')",
            "write": f"open('{folder}/new.txt', 'w')",
            "truncate": f"os.truncate('{folder}/private.txt', 7)",
            "tournament": f"open('{folder}/league.toml')",
            "seed": f"open('{folder}/results/league/tournament.toml')",
            "variable": "os.environ['ORGANISERS_SECRET']",
            "tcp": f"socket.create_connection({tcp.getsockname()})",
            "udp": "socket.socket(type=socket.SOCK_DGRAM)",
            "unix": f"socket.socket(socket.AF_UNIX).connect({abstract!r})",
            "signal": f"os.kill({neighbour.pid}, 0)",
            "inspect": f"open('/proc/{neighbour.pid}/environ').read()",
            "limit": f"resource.prlimit({neighbour.pid}, resource.RLIMIT_CORE, (0, 0))",
            "nice": f"os.setpriority(os.PRIO_PROCESS, {neighbour.pid}, 5)",
            "pin": f"os.sched_setaffinity({neighbour.pid}, os.sched_getaffinity(0))",
        }
    neighbour.communicate(b"\n")


def test_everything_is_refused(organiser, attempts):
    assert outcomes(organiser, attempts) == set()


def test_everything_would_work_unconfined_but_the_variable(organiser, attempts):
    assert outcomes(organiser, attempts, {"confinement": "off"}) == attempts.keys() - {"variable"}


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
                print(*(name for name, text in self.settings.items() if text.encode() in memory))
    """
    seed, password = 7318264059182736455, "opponents-password"
    secrets = {"seed": str(seed)[::-1], "password": password[::-1], "control": "four-armies"[::-1]}
    spy = {"file": organiser.bot("spy", body=search), "settings": secrets}
    keeper = {"name": "keeper", "bot": "random", "settings": {"password": password}}
    league = organiser.league(games=["four-armies"], deals=1, seed=seed, bots=[keeper, spy])
    organiser.arena("run", league, "--workers", 1)
    assert set(organiser.arena("show", "spy", "--log").stdout.split()) == {"control"}


def without_landlock():
    syscalls.prctl(syscalls.PR_SET_NO_NEW_PRIVS, 1)
    missing = ((landlock.CREATE_RULESET,) * 2, seccomp.always(seccomp.FAIL | errno.ENOSYS))
    seccomp.install(seccomp.compile_rules([missing]))


def test_where_the_system_cannot_confine_the_run_says_so_once(organiser):
    ran = organiser.arena("run", organiser.league(), preexec_fn=without_landlock)
    assert ran.stderr.count("not fully confined") == 1
    assert not any(game["faults"] for game in organiser.export())


def test_a_setting_makes_that_a_refusal(organiser):
    ran = organiser.arena("run", organiser.league(confinement="required"), preexec_fn=without_landlock, status=2)
    assert "no Landlock" in ran.stderr
    assert organiser.stored() == 0
