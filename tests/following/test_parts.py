"""A league that is read in parts, for flat memory, gives what it gives when read whole."""

import pytest

from arena.reports.leaderboard import leaderboard
from arena.reports.pairs import crosstables_of, parts_among
from arena.site import selection
from arena.store import reader


def read(played, each=4):
    with reader.reading(played.folder / "results/league") as store:
        board = leaderboard(store)
        ranks = {row["bot"]: row["rank"] for row in board.tables["overall"]}
        scores = crosstables_of(store, board, board.shown)["overall"].scores
        return len(list(store.parts())), board, scores, selection.replays(parts_among(store, board), ranks, each)


def test_the_parts_add_up_to_the_whole(played, monkeypatch):
    one, board, scores, replays = read(played)
    monkeypatch.setattr(reader, "GAMES_A_PART", 1)
    several, board_in_parts, scores_in_parts, replays_in_parts = read(played)
    assert one == 1 and several > 5
    assert board_in_parts.rows == [pytest.approx(row) for row in board.rows]
    assert (board_in_parts.misconduct, replays_in_parts) == (board.misconduct, replays)
    assert scores_in_parts == {pair: pytest.approx(score) for pair, score in scores.items()}


def test_a_bot_gets_as_many_replays_as_are_asked_for_of_every_kind(played):
    games = played.export()
    for each in (0, 1, 7, 1000):
        assert len(set(read(played, each)[-1]["moody"])) == min(each, 120)
    chosen = [games[number - 1] for number in read(played)[-1]["moody"]]
    assert len({(game["game"], game["ranks"][game["seats"].index("moody")]) for game in chosen}) == 4
    assert not any(game["faults"] for game in chosen)
