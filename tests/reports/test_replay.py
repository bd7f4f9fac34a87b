"""The frames, the ending and the turning points of a replay."""

from dataclasses import dataclass

import numpy as np
import pytest

import arena
from arena.engine.event import with_names
from arena.league.stored import read_league
from arena.referee.referee import Player, play_game
from arena.reports import replay
from arena.reports.turning_points import ChanceTrace
from arena.store.replay import every_position


@dataclass(frozen=True)
class Say(arena.Move):
    word: str

    def __str__(self):
        return self.word


class Wager(arena.State):
    """Seat 0 may give up, or toss a coin for the game. It announces nothing."""

    def start(self):
        self.winner = None

    def moves(self):
        return [Say("toss"), Say("resign")] if self.winner is None else []

    def apply(self, move):
        self.winner = self.luck.below(2) if move.word == "toss" else 1

    def scores(self):
        return [3 * (self.winner == seat) for seat in range(2)]

    def seen_by(self, seat):
        return Say("")

    def fill_in(self, seat, table):
        self.start()


class WagerGame(arena.Game):
    id, title, state, moves = "wager", "Wager", Wager, (Say("toss"), Say("resign"))

    def evaluate(self, states):
        return [[0.5, 0.5] for _ in states]


class Says(Player):
    def __init__(self, word):
        self.word = word

    def choose(self, view):
        return view.legal_moves[["toss", "resign"].index(self.word)]


def wager(word):
    setup = WagerGame().setup(2, {})
    return setup, play_game(setup, b"seed", 1, ("ant", "bee"), [Says(word), Says(word)])


@pytest.mark.parametrize(("word", "cause"), [("toss", "luck"), ("resign", "play")])
def test_a_turning_point_is_luck_only_if_the_move_could_have_gone_otherwise(word, cause):
    setup, record = wager(word)
    states = [state.copy() for _, state, _ in every_position(setup, record)]
    points = ChanceTrace(setup, record, states, [0, 1]).turning_points
    assert [(frame, point.cause, point.seat) for frame, point in points.items()] == [(1, cause, *record.winners)]
    mistake = """through @0's choice to play "resign". It was better to play "toss"."""
    assert points[1].text().endswith(mistake) == (cause == "play") and word not in points[1].text(viewpoint=1)


def test_a_plugins_game_gets_plain_words_that_keep_a_move_from_the_other_seats():
    setup, record = wager("resign")
    *_, (frame, state) = replay._frames(setup, record)
    told = {viewpoint: narration.sentences[0].text for viewpoint, narration in frame.narrations.items()}
    assert told == {None: '@0 chooses to play "resign".', 0: told[None], 1: "@0 makes a move."}
    ending = with_names(" ".join(replay.build_ending(setup.game, record, state)), record.seats)
    assert ending == "bee wins. The highest score wins: ant 0, bee 3. Result: 1. bee, 2. ant"


@pytest.mark.xdist_group("following")
def test_the_chances_change_once_for_each_decision_and_the_turning_points_quote_them(host):
    with read_league(host.folder / "results/whole") as league:
        game = replay.build_replay(league, league.store.game(5))
    changes = np.flatnonzero(np.diff(game.chances, axis=0).any(axis=1)) + 1
    assert any(frame.is_forced for frame in game.frames)
    assert [game.frames[number].decision for number in changes] == list(range(1, game.record.decisions + 1))
    for number, point in game.turning_points.items():
        assert [game.chances[at][point.seat] for at in (number - 1, number)] == [point.before, point.after]
    assert game.turning_points


@pytest.mark.xdist_group("following")
def test_a_forfeit_ends_the_game_with_no_chance_for_the_loser(host):
    with read_league(host.folder / "results/two") as league:
        record = next(game for game in league.store.games() if game.faults)
        game = replay.build_replay(league, record)
    (fault,) = record.faults
    assert game.chances[-1] == [rank == 1 for rank in record.ranks]
    assert game.turning_points[len(game.frames) - 1].cause == "forfeit"
    assert game.ending[:2] == (f"@{1 - fault.seat} wins.", f"@{fault.seat} crashed, and forfeits the game.")
