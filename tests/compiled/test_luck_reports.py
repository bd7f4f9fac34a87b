"""`review`, and the luck in `show`, the crosstable and `versus`."""

import re

import pytest

import arena
from arena.store.reader import reading
from tests.organiser import Organiser

BLUNDERER = """
from arena_bots.champion import Champion

class Blunderer(Champion):
    # Once a game, it throws away a 7.

    has_blundered = False

    def choose(self, view):
        move = super().choose(view)
        sevens = [own for own in map(str, view.legal_moves) if own.startswith("discard") and own.endswith("-7")]
        if sevens and view.turn <= 2 and not self.has_blundered:
            self.has_blundered = True
            self.note("blunder")
            return sevens[0]
        return move
"""


def test_review_finds_a_planted_blunder(organiser):
    organiser.files({"blunderer.py": BLUNDERER})
    blunderer = {"file": "blunderer.py", "settings": {"effort": 400}}
    organiser.play(games="reinforcements", bots=[blunderer, "greedy"], deals=6)
    with reading(organiser.folder / "results/league") as store:
        planted = [(game.id, note) for game in store.games() for note in game.notes][:2]
    assert len(planted) == 2
    for number, note in planted:
        worst = organiser.json("review", "league", number, "--seat", note.seat)["costliest"][0]
        assert worst["decision"] == note.decision and worst["cost"] > 0.03
    assert re.search(f"{worst['played']} +{worst['better']}", organiser.arena("review", number).stdout)


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    organiser = Organiser(tmp_path_factory.mktemp("match"))
    terms = ["--game", "four-armies", "--deals", 16, "--seed", 1, "--save", "trial"]
    organiser.result = organiser.json("versus", "tactician", "greedy", *terms)
    return organiser


def test_the_crosstable_and_show_give_the_score_that_versus_gave(match):
    row = match.json("leaderboard", "--crosstable", "--luck", "--game", "four-armies")[0]
    own = row["adjusted"] if row["bot"] == "tactician" else 1 - row["adjusted"]
    assert own == pytest.approx(match.result["adjusted"]["score"], abs=1e-5)
    assert re.search(f"score against greedy .* {own:.1%}", match.arena("show", "tactician", "--luck").stdout)


def test_show_lists_first_the_loss_that_had_the_best_luck(match):
    shown = match.arena("show", "greedy").stdout
    losses = re.findall(r"^Game (\d+): .*to tactician.*; luck ([-+][\d.]+)", shown, re.M)
    lucks = [float(luck) for _, luck in losses]
    assert len(losses) >= 2 and lucks == sorted(lucks, reverse=True) and min(lucks) > -25
    (own,) = (seat for seat in match.json("review", losses[0][0])["seats"] if seat["bot"] == "greedy")
    assert (own["result"], 100 * own["luck"]) == (0, pytest.approx(lucks[0], abs=0.06))
    assert f"arena review trial {losses[0][0]}" in shown


@pytest.mark.parametrize("columns", ["50", "100"])
def test_show_names_the_move_that_was_played_and_a_better_one(match, monkeypatch, columns):
    monkeypatch.setitem(match.env, "COLUMNS", columns)
    shown = match.arena("show", "greedy").stdout
    game, decision = map(int, re.search(r"^1\. Game (\d+), decision (\d+)", shown, re.M).groups())
    played, better = (re.search(rf"^ +{label}  (.+?)  +\w", shown, re.M)[1] for label in ("played", "better"))
    view = arena.stored_view("trial", game, decision, results=match.folder / "results")
    assert played == match.export("trial")[game - 1]["moves"][decision]
    assert better != played and better in map(str, view.legal_moves)


def test_versus_says_when_no_luck_would_have_been_quicker(organiser):
    """A bot against itself scores exactly a half, so there is no luck to take out."""
    command = ("versus", "greedy", "greedy", "--game", "four-armies", "--deals", 5)
    assert "--no-luck" not in organiser.arena(*command).stderr  # It would save only a moment.
    organiser.customise("import arena.cli.commands.versus as versus; versus.MIN_SECONDS_SAVED = 0")
    said = organiser.arena(*command).stderr
    assert "--no-luck would have been quicker" in " ".join(said.split())
