"""`GameContract`: the pytest tests that every game must pass, for plugin authors to inherit."""

import copy
import json
import pickle
from collections.abc import Iterator, Mapping
from random import Random
from types import MappingProxyType
from typing import Any

import pytest

from arena.engine import codec
from arena.engine.evaluation import evaluation_of
from arena.engine.game import Game
from arena.engine.json_view import view_to_json
from arena.engine.luck import new_luck
from arena.engine.moves import IllegalMove, Move
from arena.engine.packing import BinaryReader, BinaryWriter
from arena.engine.state import State
from arena.engine.view import View
from arena.plugins.game_check import check_game
from arena.plugins.games import get_game, new_game

MAX_DECISIONS = 100_000


def _views(state: State) -> list[View]:
    return [state.view(seat) for seat in range(state.players)]


def _encoded(view: View, sender: codec.ViewEncoder | None = None) -> bytes:
    writer = BinaryWriter()
    (sender or codec.ViewEncoder()).write(view, writer)
    return writer.value()


def _differences(one: View, other: View) -> str:
    """List the fields in which two views differ, for a failure message. Different views can have the same repr."""
    first, second = view_to_json(one, 0), view_to_json(other, 0)
    different = [name for name in first if first[name] != second[name]]
    return "; ".join(f"{name}: {first[name]!r:.200} != {second[name]!r:.200}" for name in different)


def _all_forms(view: View) -> tuple[object, ...]:
    """Return the view in every form in which it can reach a bot or a person."""
    return view, _encoded(view), json.dumps(view_to_json(view, 0)), get_game(view.game).board(view)


class GameContract:
    """Subclass this as `TestMyGame`, set `game` to an installed game's id, and implement the first two methods."""

    game: str
    options: Mapping[str, Any] = MappingProxyType({})

    def check_cards(self, state: Any) -> None:
        """Assert that no card has been lost or duplicated."""
        pytest.skip("write check_cards(self, state) to have this tested")

    def change_a_hidden_card(self, state: Any, seat: int, rng: Random) -> bool:
        """Change something in the state that this seat may not know. Return False if there is nothing to change."""
        pytest.skip("write change_a_hidden_card(self, state, seat, rng) to have this tested")

    def pick(self, moves: tuple[Move, ...], rng: Random) -> Move:
        """Choose a move in the test games. Override this if random play rarely reaches some part of the rules."""
        return rng.choice(moves)

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "players" in metafunc.fixturenames:
            metafunc.parametrize("players", get_game(self.game).players)

    def _new_game(self, players: int, seed: int) -> State:
        return new_game(self.game, players, seed, **self.options)

    def _walk(self, players: int, seed: int) -> Iterator[State]:
        """Play a game, and yield its state at each decision and at the end. The same object is changed in place."""
        rng, state = Random(seed), self._new_game(players, seed)
        for _ in range(MAX_DECISIONS):
            yield state
            if state.is_over:
                return
            state.play(self.pick(state.legal_moves, rng))
        pytest.fail(f"the game is not over after {MAX_DECISIONS:,} decisions")

    def _positions(self, players: int, seeds: int = 4, every: int = 3) -> Iterator[State]:
        """Yield some of the states of several games.

        The gaps grow later in a game, because a view's cost grows with its history, and a game can last 1,000
        decisions.
        """
        for seed in range(seeds):
            next_number = 0
            for number, state in enumerate(self._walk(players, seed)):
                if number == next_number or state.is_over:
                    yield state
                    next_number += 1 if number < 4 else every * (1 + number // 100) ** 2

    def test_cards_are_conserved(self, players: int) -> None:
        for state in self._positions(players):
            self.check_cards(state)

    def test_a_sample_conserves_the_cards(self, players: int) -> None:
        rng = Random(0)
        for number, state in enumerate(self._positions(players)):
            for view in _views(state):
                self.check_cards(sample := view.sample_state(rng))
            if number % 10 == 0:
                sample.playout(rng)
                self.check_cards(sample)

    def test_every_game_ends_with_ranks_and_figures(self, players: int) -> None:
        *_, state = self._walk(players, 0)
        check_game(get_game(self.game).setup(players, self.options))
        for seed in range(20):
            state = self._new_game(players, seed)
            assert state.view(0).ranks is None, "the game is over before its first decision"
            ranks = state.playout(Random(seed))
            assert (state.is_over, state.to_move, state.legal_moves, state.ranks) == (True, None, (), ranks)
            assert len(ranks) == players
            assert all(rank == 1 + sum(other < rank for other in ranks) for rank in ranks)
            assert json.loads(json.dumps(state.figures, allow_nan=False)) == state.figures

    def test_a_seed_and_its_moves_give_the_same_game(self, players: int) -> None:
        (*_, one), (*_, other) = self._walk(players, 1), self._walk(players, 1)
        assert _views(one) == _views(other), (
            f"take all randomness from self.luck. {_differences(one.view(0), other.view(0))}"
        )

    def test_a_state_rests_only_at_a_real_decision(self, players: int) -> None:
        for state in self._positions(players, every=1):
            assert state.is_over or len(state.legal_moves) > 1
            assert all(bool(view.legal_moves) == (view.seat == state.to_move) for view in _views(state))

    def test_move_text_is_unique_and_parses_back(self, players: int) -> None:
        for state in self._positions(players, seeds=1, every=7):
            assert len(set(map(str, state.legal_moves))) == len(state.legal_moves)
            for move in state.legal_moves:
                by_value, by_text = state.copy(), state.copy()
                by_value.play(pickle.loads(pickle.dumps(move)))
                by_text.play(str(move))
                assert _views(by_value) == _views(by_text)

    def test_an_illegal_move_is_refused_and_changes_nothing(self, players: int) -> None:
        rng, all_moves = Random(0), [move for move in get_game(self.game).catalogue.moves if move is not None]
        for state in self._positions(players, seeds=2):
            before = _views(state)
            illegal = [move for move in rng.choices(all_moves, k=20) if move not in state.legal_moves][:1]
            for move in (*illegal, *map(str, illegal), None, 0, "", [], object()):
                with pytest.raises(IllegalMove):
                    state.play(move)
            assert _views(state) == before

    def test_a_copy_or_a_pickle_is_independent_and_has_the_same_luck(self, players: int) -> None:
        for state in self._positions(players, seeds=1, every=40):
            before, clones = _views(state), [state.copy(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
            for clone in clones:
                assert _views(clone) == before
                clone.playout(Random(1))
            assert _views(state) == before
            assert _views(clones[0]) == _views(clones[1]) == _views(clones[2])

    def test_a_hidden_card_changes_neither_a_view_nor_the_bytes_sent(self, players: int) -> None:
        rng, changes = Random(0), 0
        for state in self._positions(players, seeds=3, every=8 * players - 5):
            for seat in range(players):
                changed = state.copy()
                if self.change_a_hidden_card(changed, seat, rng):
                    changes += pickle.dumps(changed) != pickle.dumps(state.copy())
                    before, after = state.copy().view(seat), changed.view(seat)
                    assert _all_forms(after) == _all_forms(before), (
                        f"seat {seat} sees the change. {_differences(before, after)}"
                    )
        assert changes > 3, "change_a_hidden_card rarely changes anything"

    def test_a_view_is_immutable_and_compares_by_value(self, players: int) -> None:
        for state in self._positions(players, seeds=1, every=25):
            view, clone = state.view(0), state.copy()
            assert view == clone.view(0) == pickle.loads(pickle.dumps(view)) != state.view(1)
            assert hash(view) == hash(clone.view(0)), "`seen_by` must return tuples, not lists"
            for name in ("seat", "hand", "legal_moves", "history", "anything", *view.TABLE_FIELDS):
                with pytest.raises(AttributeError):
                    setattr(view, name, None)
            with pytest.raises(TypeError):
                view.options["anything"] = 1  # type: ignore[index]
            unread = clone.view(0)
            clone.playout(Random(0))
            clone.view(0)
            assert view_to_json(unread, 0) == view_to_json(view, 0)

    def test_a_view_comes_through_the_pipe_whole(self, players: int) -> None:
        setup, seat = get_game(self.game).setup(players, self.options), players - 1
        sender, receiver = codec.ViewEncoder(), codec.ViewDecoder(setup, seat)
        for state in self._positions(players, seeds=1):
            view = state.view(seat)
            received = receiver.read(BinaryReader(_encoded(view, sender)))
            assert view_to_json(received, 0) == view_to_json(view, 0)
            assert _views(received.sample_state(Random(0))) == _views(view.sample_state(Random(0)))
            assert received == view

    def test_a_sample_gives_back_the_view_and_plays_on(self, players: int) -> None:
        rng = Random(0)
        for number, state in enumerate(self._positions(players)):
            for view in _views(state):
                sample = view.sample_state(rng)
                again = sample.view(view.seat)
                assert again == view, _differences(view, again)
                assert (again.legal_moves, again.ranks) == (view.legal_moves, view.ranks), _differences(view, again)
                assert sample.is_over or len(sample.legal_moves) > 1
            if number % 10 == 0:
                sample.playout(rng)
                sample.view(0).sample_state(rng)

    def test_any_evaluation_sees_no_luck_to_come(self, players: int) -> None:
        game = get_game(self.game)
        for state in self._positions(players, seeds=1, every=25):
            other = state.copy()
            other.luck = new_luck(b"other", game.streams)
            other.shuffle_unseen()
            assert _views(other) == _views(state), "shuffle_unseen changes what a seat has seen"
            if evaluation := evaluation_of(game):
                chances, with_other_luck = evaluation.chances([state, other])
                assert chances == pytest.approx(with_other_luck, abs=1e-4), (
                    "`evaluate` uses `luck` or a pile's order"
                )

    def test_events_since_is_a_slice_of_the_history(self, players: int) -> None:
        *_, state = self._walk(players, 1)
        view = state.view(0)
        for start in (0, 3, -2, 10**6, -(10**6)):
            assert view.events_since(start) == view.history[start:]

    def test_every_event_can_be_told(self, players: int) -> None:
        *_, state = self._walk(players, 1)
        for event in state.view(0).history:
            assert event.seat in range(players)
            assert str(event).endswith((".", '"', "!", "?")) and "None" not in str(event)

    def test_every_view_has_a_board_and_any_encoding_has_one_length(self, players: int) -> None:
        game, lengths = get_game(self.game), set()
        for state in self._positions(players, seeds=1):
            for view in _views(state):
                assert len(game.board(view).seats) == players
                if type(game).encode is not Game.encode:
                    lengths.add(len(numbers := view.encode()))
                    assert 0 <= min(numbers) <= max(numbers) <= 1
        assert len(lengths) <= 1
