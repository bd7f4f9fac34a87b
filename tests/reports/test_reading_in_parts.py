"""A league that is read in parts, for flat memory, gives what it gives when read whole."""

import pytest

from arena.league.stored import read_league
from arena.reports.crosstable import build_crosstables
from arena.site import selection
from arena.store import reader


def read(played, per_bot=4):
    with read_league(played.folder / "results/league") as league:
        board = league.leaderboard()
        ranks = {row.bot: row.rank for row in board.tables["overall"]}
        scores = build_crosstables(league, board).tables["overall"].scores
        replays = selection.choose_replays(league.store.counted_parts(), ranks, {}, per_bot)
        return len(list(league.store.parts())), board, scores, replays


def test_the_parts_add_up_to_the_whole(played, monkeypatch):
    one, board, scores, replays = read(played)
    monkeypatch.setattr(reader, "GAMES_PER_PART", 1)
    several, board_in_parts, scores_in_parts, replays_in_parts = read(played)
    assert one == 1 and several > 5
    assert [row.to_dict() for row in board_in_parts.rows] == [pytest.approx(row.to_dict()) for row in board.rows]
    assert (board_in_parts.faults, replays_in_parts) == (board.faults, replays)
    assert scores_in_parts == {pair: pytest.approx(score) for pair, score in scores.items()}


def test_a_bot_gets_as_many_replays_as_are_asked_for_of_every_kind(played):
    games = played.export()
    for each in (0, 1, 7, 1000):
        assert len(set(read(played, each)[-1]["moody"])) == min(each, 120)
    chosen = [games[number - 1] for number in read(played)[-1]["moody"]]
    assert len({(game["game"], game["ranks"][game["seats"].index("moody")]) for game in chosen}) == 4
    assert not any(game["faults"] for game in chosen)
