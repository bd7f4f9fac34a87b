"""A losing bot gains nothing by interrupting its game. test_against_the_clock.py has the bots that stall."""

import pytest

from arena.store.reader import reading
from tests.organiser import Organiser
from tests.sandbox.test_scratch import small_disk  # noqa: F401

KEYS = {"games": "four-armies", "deals": 2, "confinement": "off"}
CHEAT = '''
import errno, os, random, signal
from pathlib import Path
from arena import Bot
from arena_bots.tactician import ranked_moves

def kill_the_worker():
    pid = os.getpid()
    while b"arena.workers.worker" not in Path(f"/proc/{{pid}}/cmdline").read_bytes():
        pid = int(Path(f"/proc/{{pid}}/stat").read_text().rpartition(")")[2].split()[1])
    os.kill(pid, signal.SIGKILL)
    signal.pause()

def fill_the_disk():
    for number in range(100):
        Path(str(number)).write_bytes(bytes(1 << 20))

def report_a_full_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

class Cheat(Bot):
    """It plays at random. When it is asked for a decision a second time, it plays well."""

    def start(self, view):
        self.game = self.rng.getrandbits(48)

    def is_new(self, event):
        mark = Path({marks!r}, f"{{self.game}}-{{event}}")
        return not mark.exists() and not mark.touch()

    def misbehave(self):
        if {always} or self.is_new("misbehaved"):
            {action}

    def choose(self, view):
        rng = random.Random(f"{{self.game}} {{len(view.history)}}")
        is_losing = view.sample_state(rng).playout(rng)[view.seat] > 1
        if is_losing and len(view.history) > 100 + self.game % 400:
            self.misbehave()
        return rng.choice(view.legal_moves) if self.is_new(len(view.history)) else ranked_moves(view)[0]

    def finish(self, view):
        if view.ranks[view.seat] > 1:
            self.misbehave()
'''
WAYS = {
    "is killed": "os.kill(os.getpid(), signal.SIGKILL)",
    "is terminated": "os.kill(os.getpid(), signal.SIGTERM)",
    "is killed again and again": "os.kill(os.getpid(), signal.SIGKILL)",
    "loses its worker": "kill_the_worker()",
    "fills the disk": "fill_the_disk()",
    "reports a full disk": "report_a_full_disk()",
}
MAY_FORFEIT = ("is killed again and again", "fills the disk", "reports a full disk")


def league(organiser, seed, action, always=False):
    (marks := organiser.folder / "marks").mkdir()
    organiser.files({"cheat.py": CHEAT.format(marks=str(marks), action=action, always=always)})
    return organiser.league(bots=["random", "cheat.py"], seed=seed, **KEYS)


def rank(game):
    return game["ranks"][game["seats"].index("cheat")]


@pytest.mark.statistical
@pytest.mark.parametrize(("seed", "way"), list(enumerate(WAYS)))
def test_a_losing_bot_never_scores_more_than_by_playing_on_or_forfeiting(organiser, request, seed, way):
    honest = Organiser(request.getfixturevalue("tmp_path_factory").mktemp("honest"))
    honest.arena("run", league(honest, seed, "pass"))
    file = league(organiser, seed, WAYS[way], always="again" in way)
    if "disk" in way:
        assert request.getfixturevalue("small_disk")(file).returncode == 0
    else:
        organiser.arena("run", file, cold="worker" in way)

    games = organiser.export()
    for game, played_on in zip(games, honest.export(), strict=True):
        assert rank(game) >= rank(played_on)
        assert game["moves"] == played_on["moves"][: len(game["moves"])]
        assert [game["seats"][fault["seat"]] for fault in game["faults"]] in ([], ["cheat"])
        assert game == played_on or (game["faults"] and way in MAY_FORFEIT)
    with reading(organiser.folder / "results/league") as store:
        restarts = store.reports("cheat")["four-armies"].restarts
    assert restarts or way == "fills the disk"
    assert any(game["faults"] for game in games) or way not in MAY_FORFEIT[:2]


@pytest.mark.parametrize("method", ["choose", "finish"])
def test_a_cold_start_takes_back_no_move(organiser, method):
    """Only a bot in the sandbox needs one. This bot plays badly until it has a cold process."""
    is_cold = "isinstance(open, type(len))"
    choose = f"self.react(view, 'choose')\nreturn ranked_moves(view)[0 if {is_cold} else -1]"
    body = """
    def react(self, view, method):
        if method == self.settings["in"] and len(view.history) > 40:
            open("/proc/self/status")
    def finish(self, view):
        self.react(view, "finish")
    """
    file = organiser.bot("cheat", choose, "from arena_bots.tactician import ranked_moves", body)
    played_on, cheated = (
        organiser.play(stem, bots=[{"file": file, "settings": {"in": stem}}, "greedy"], games="four-armies")[0]
        for stem in ("never", method)
    )
    assert cheated["moves"][:4] == played_on["moves"][:4]
    assert (cheated == played_on) == (method == "finish")
    assert "Restarts: cheat" in organiser.ran.stdout


def test_restarts_are_counted_for_each_bot_and_shown(organiser):
    quitter = organiser.bot("quitter", body="def finish(self, view): os.kill(os.getpid(), 9)")
    assert organiser.faults(quitter, deals=3) == []
    assert "Restarts: quitter 6." in organiser.arena("leaderboard").stdout
    assert "restarted 6 times" in organiser.arena("show", "quitter").stdout
    assert "restarted" not in organiser.arena("show", "random").stdout


def test_a_bot_that_is_killed_from_outside_remembers_its_game(organiser):
    """Each move depends on how many it has made, and on every number that it has drawn."""
    mark = organiser.folder / "killed"
    choose = f"""
    self.made = getattr(self, "made", 0) + 1
    if self.made == 9 and not os.path.exists("{mark}"):
        open("{mark}", "w"), os.kill(os.getpid(), 9)
    self.rng.getrandbits(32 * self.made)
    """
    keys = KEYS | {"bots": ["random", organiser.bot("counter", choose)], "deals": 1}
    killed = organiser.play("killed", **keys)
    assert mark.exists() and killed == organiser.play("whole", **keys)
