"""The leagues that the reader and the site are both tried on, and what their stored games end with."""

import json
import subprocess
import sys
from pathlib import Path

from arena.store.reader import reading
from arena.store.replay import positions
from tests.organiser import BRIEF, ROOT

SCRIPT, KOREAN, MARKUP = "<script>alert(1)</script>", "김민준의 봇", "[bold]x[/] @1"
SEED = 7_301_948_265_113_907
SECRETS = ("s3cret-note", "s3cret-print", "s3cret-error", "s3cret-setting", "s3cret-code", "s3cret_file")
LEAKY = """
self.note("s3cret-note [b]", depth=3); print("s3cret-print")  # s3cret-code
assert view.game != "reinforcements" or view.seat == 0, "s3cret-error"
"""

# A league, its bot, and one of its games.
JOURNEYS = [
    ("two", SCRIPT, "4 Armies"),
    ("two", SCRIPT, "Reinforcements"),
    ("four", KOREAN, "4 Armies"),
    ("four", KOREAN, "Reinforcements"),
    ("bids", "matcher", "Goofspiel"),
]


def play_all(organiser):
    def copies(bot, *names):
        return [{"name": name, "bot": bot} for name in names]

    leaky = {"name": KOREAN, "file": organiser.bot("s3cret_file", LEAKY), "settings": {"key": "s3cret-setting"}}
    organiser.play("two", seed=SEED, deals=1, bots=[*copies("greedy", SCRIPT), leaky, *copies("random", MARKUP)])
    field = copies("random", SCRIPT, KOREAN, MARKUP, "a-very-long-name-" * 4 + "end")
    brief = {"deals": 1, "options": BRIEF, "bots": field}
    organiser.play("four", players=4, **brief)
    organiser.play("cup", format="knockout", games="four-armies", **brief)
    for _ in range(2):
        organiser.play("term", format="season", games="four-armies", max_games=12, **brief)
    organiser.play("whole", players=4, deals=1, bots=copies("greedy", "ant", "bee", "cat", "a-long-name-for-a-dog"))
    quitter = organiser.bot("quitter", "assert len(view.history) < 12")
    organiser.play("swiss", format="swiss", rounds=2, players=4, **brief | {"bots": [quitter, *field]})
    example = ROOT / "examples/cardbot-goofspiel"
    organiser.hooks("arena.games", "goofspiel", (example / "cardbot_goofspiel.py").read_text())
    organiser.play("bids", games="goofspiel", deals=1, bots=["random", str(example / "matcher.py")])


def beside_the_plugin(organiser, module, *arguments):
    """Runs a module of the tests where the example game is installed. It prints JSON."""
    env = organiser.env | {"PYTHONPATH": f"{organiser.env['PYTHONPATH']}:{ROOT}"}
    command = [sys.executable, "-m", f"tests.{module}", *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=env))


def stored_cards(folder, number, decision=-1, side=None):
    """The top, middle and foot of every card on the table, from the store's own replay. A back is None."""
    with reading(Path(folder)) as store:
        record = store.game(int(number))
        state = [state.copy() for state in positions(store, record)][int(decision)]
        game = store.setup(record.game).game
    seats = (game.board(state.view(seat if side is None else side)).seats[seat] for seat in range(state.players))
    tiles = [tile for rows in seats for row in rows for tile in row.cards]
    return [None if tile.hidden else [tile.rank or tile.face, tile.suit, tile.badge] for tile in tiles]


def final_cards(organiser, league, number):
    folder = organiser.folder / "results" / league
    return (
        beside_the_plugin(organiser, "sample_leagues", folder, number)
        if league == "bids"
        else stored_cards(folder, number)
    )


def result_line(game):
    return ", ".join(f"{rank}. {name}" for rank, name in sorted(zip(game["ranks"], game["seats"], strict=True)))


if __name__ == "__main__":
    print(json.dumps(stored_cards(*sys.argv[1:])))
