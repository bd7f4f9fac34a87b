from itertools import combinations

import numpy as np

from arena.plugins.games import get_game
from arena.store.reader import reading
from arena.store.writer import writing
from arena.tools.audit import same_play
from arena.tools.audit.collusion import find_collusion
from tests.audit_simulations import Thrower, Weighted, play_league

PARTNER = """
from itertools import dropwhile, takewhile
from arena import Bot
from arena.games.reinforcements import Discard, EndTurn
from arena_bots.tactician import ranked_moves

class Partner(Bot):
    def choose(self, view):
        moves = ranked_moves(view)
        if view.phase != "turn":
            return moves[0]
        if view.turn <= view.players:  # A first turn of one discard is the signal.
            discards = [move for move in moves if isinstance(move, Discard)]
            return min(discards, key=lambda move: view.power(move.card)) if view.actions.main else EndTurn()
        opening = takewhile(lambda event: event.kind != "turn" or event.amount <= view.players, view.history)
        acts = list(dropwhile(lambda event: event.kind != "turn", opening))
        friends = {event.seat for event in acts if event.kind == "discard"}
        friends -= {event.seat for event in acts if event.kind in ("attack", "mage-attack", "defend")}
        if all(kingdom.is_out or seat in friends for seat, kingdom in enumerate(view.kingdoms)):
            return EndTurn() if self.settings["yields"] else moves[0]
        return next(move for move in moves if getattr(move, "opponent", None) not in friends)
"""


def test_two_entries_that_spare_each_other_are_reported_and_the_others_are_not(organiser):
    organiser.files({"partner.py": PARTNER})
    pair = [{"name": name, "file": "partner.py", "settings": {"yields": name == "b"}} for name in "ab"]
    honest = [{"name": name, "bot": "tactician"} for name in "xyz"]
    organiser.play(bots=[*pair, *honest], games="reinforcements", players=4, deals=12, seed=5, workers=2)
    with reading(organiser.folder / "results/league") as store:
        setup = store.setup("reinforcements")
        (found,) = find_collusion(
            store.outcomes(), lambda ids, work: [work(setup, store.game(id)) for id in ids], False
        )
    assert set(found.keys) == {"a", "b"} and "could attack either" in found.evidence


def test_a_twin_that_throws_its_games_is_reported():
    bots = {f"bot{number}": Weighted(number) for number in range(8)} | {"bot1": Thrower(0)}
    setup = get_game("four-armies").setup(2, {})
    records, outcomes = play_league(setup, bots, list(combinations(bots, 2)), 0)
    (found,) = find_collusion(outcomes, lambda ids, work: [work(setup, records[id - 1]) for id in ids], False)
    assert found.keys == ("bot0", "bot1") and "usual preferences" in found.evidence


def test_unusual_waiting_and_restarts_are_reported(organiser):
    sleepy = organiser.bot("sleepy", "time.sleep(0.03); return view.legal_moves[0]")
    options = {"four-armies": {"max_rounds": 2}}
    organiser.play(bots=["random", "greedy", sleepy], games="four-armies", deals=1, options=options)
    with reading(folder := organiser.folder / "results/league") as store:
        settings, reports = store.settings, store.all_reports()
    with writing(folder, settings) as store, store.transaction():
        for (key, game), report in reports.items():
            report.restarts = 40 if key == "greedy" else 1
            store.set_report(key, game, report)
    findings = {each["kind"]: each["bots"] for each in organiser.json("audit")}
    assert findings == {"restarts": ["greedy"], "waiting": ["sleepy"]}


def test_obvious_moves_are_no_evidence_and_an_edited_copy_must_be_close_in_two_games():
    rng = np.random.default_rng(0)
    answers = {f"bot{number}": [*[7] * 400, *rng.integers(5, size=30)] for number in range(10)}
    answers["copy"] = [*answers["bot3"][:-2], 9, 9]
    pairs = list(same_play.compare_answers(answers))
    assert same_play.suspicious_pairs({"one": pairs}) == {"one": []}
    flagged = same_play.suspicious_pairs({"one": pairs, "two": pairs})
    assert [pair.bots for pair in flagged["one"]] == [("bot3", "copy")]
