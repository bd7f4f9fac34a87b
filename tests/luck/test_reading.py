"""`review`, and the luck in `show`, the crosstable and `versus`."""

import re
from random import Random

import pytest

import arena
from arena.engine.evaluation import evaluation_of
from arena.engine.judging import judge
from arena.plugins.games import get_game
from arena.store.reader import reading
from tests.luck.compiled import only_compiled
from tests.organiser import Organiser

BLUNDERER = """
from arena_bots.tactician import Tactician

class Blunderer(Tactician):
    has_blundered = False

    def choose(self, view):
        king = view.hand[-1] if view.phase == "defend" and view.hand[-1].rank == 13 else None
        if king and view.health(king) <= 6 and view.battle.card.value == 10 and not self.has_blundered:
            self.has_blundered = True
            self.note("blunder")
            return f"defend {king}"
        return super().choose(view)
"""


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    organiser = Organiser(tmp_path_factory.mktemp("match"))
    organiser.files({"blunderer.py": BLUNDERER})
    terms = ["--game", "four-armies", "--deals", 10, "--seed", 1, "--save", "trial"]
    organiser.result = organiser.json("versus", "blunderer.py", "greedy", *terms)
    return organiser


@only_compiled
def test_review_finds_a_planted_blunder(match):
    with reading(match.folder / "results/trial") as store:
        planted = [(game.id, note) for game in store.games() for note in game.notes][:2]
    assert len(planted) == 2
    for number, note in planted:
        found = match.json("review", "trial", number, "--seat", note.seat)
        (worst,) = [own for own in found["costliest"][:2] if own["decision"] == note.decision]
        assert re.fullmatch("defend K.", worst["played"]) and "K" not in worst["better"]
    assert re.search(f"{worst['played']} +{worst['better']}", match.arena("review", number).stdout)


@only_compiled
def test_the_crosstable_and_show_give_the_score_that_versus_gave(match):
    row = match.json("leaderboard", "--crosstable", "--luck", "--game", "four-armies")[0]
    own = row["adjusted"] if row["bot"] == "blunderer" else 1 - row["adjusted"]
    assert own == pytest.approx(match.result["adjusted"]["score"], abs=1e-5)
    assert re.search(f"score against greedy .* {own:.1%}", match.arena("show", "blunderer", "--luck").stdout)


@only_compiled
def test_show_lists_first_the_loss_that_had_the_best_luck(match):
    shown = match.arena("show", "greedy").stdout
    losses = re.findall(r"^ *(\d+) +blunderer +([-+][\d.]+)", shown, re.M)
    lucks = [float(luck) for _, luck in losses]
    assert len(losses) == 3 and lucks == sorted(lucks, reverse=True)
    (own,) = (seat for seat in match.json("review", losses[0][0])["seats"] if seat["bot"] == "greedy")
    assert (own["result"], 100 * own["luck"]) == (0, pytest.approx(lucks[0], abs=0.06))
    assert re.search(r"^(attack|defend) +another .* decision \d+", shown, re.M)
    assert f"arena review trial {losses[0][0]}" in shown


@only_compiled
def test_versus_says_when_no_luck_would_have_been_quicker(organiser):
    """A bot against itself scores exactly a half, so there is no luck to take out."""
    said = organiser.arena("versus", "greedy", "greedy", "--game", "four-armies", "--deals", 10).stderr
    assert "--no-luck would have been quicker" in " ".join(said.split())


@pytest.mark.parametrize("players", [2, 3])
def test_a_reviews_parts_add_up_to_the_result_after_a_forfeit_too(organiser, players):
    quitter = organiser.bot("quitter", "assert view.round < 1")
    bots = ["random", quitter, "greedy"][:players]
    organiser.play(
        games="four-armies", bots=bots, players=players, deals=1, options={"four-armies": {"max_rounds": 1}}
    )
    found = organiser.json("review", 1)
    for seat in found["seats"]:
        assert seat["start"] + seat["luck"] + seat["play"] + seat["forfeit"] == pytest.approx(seat["result"])
        assert (seat["result"] == 0) == (seat["bot"] == "quitter")
    assert all(
        own["decision"] < players for own in found["costliest"] if found["seats"][own["seat"]]["bot"] == "quitter"
    )
    assert "quitter forfeited: crash" in organiser.arena("review", 1, "--seat", 0).stdout


def test_a_decision_is_judged_alike_whatever_the_hidden_cards():
    def judged(hidden):
        kingdoms = [{"hand": "red-5", "stacks": ["red-2"]}, {"hand": "blue-1", "stacks": hidden}]
        view = arena.load_position({"game": "reinforcements", "kingdoms": kingdoms}).view(0)
        return judge(evaluation_of(get_game(view.game)), view, view.legal_moves[-1], Random(0), care=1)

    assert judged(["green-1", "blue-7"]) == judged(["red-7", "green-2"])
    assert judged(["green-1", "blue-7"]).cost > 0
