"""Tests scripts/train_evaluation.py on tiny inputs."""

import subprocess
import sys
from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

from arena.engine.evaluation import evaluation_of
from arena.engine.network import STYLES, WEIGHTS_FILES, Network
from arena.plugins.games import get_game
from tests.organiser import ROOT


@pytest.mark.statistical
def test_the_weights_do_not_depend_on_the_number_of_workers(tmp_path):
    script = [sys.executable, ROOT / "scripts/train_evaluation.py", "reinforcements", "--rounds=2", "--games=2"]
    script += ["--polishing=1", "--places=0"]
    for workers in "12":
        subprocess.run([*script, "--workers", workers, "--out", tmp_path / workers], check=True)
    for file in set(WEIGHTS_FILES.values()):
        one, two = (dict(np.load(tmp_path / workers / file)) for workers in "12")
        shipped = np.load(ROOT / "arena/games/reinforcements" / file)
        assert all((one[name] == two[name]).all() and one[name].shape == shipped[name].shape for name in shipped)


@pytest.mark.parametrize(("players", "has_every_place"), [(2, False), (3, False), (3, True), (4, True)])
def test_the_gradient_is_the_slope_of_the_loss(monkeypatch, players, has_every_place):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    from evaluation import fitting

    rng = np.random.default_rng(0)
    network = fitting.new_network(9, rng)
    network = fitting.with_every_place(network) if has_every_place else network
    network.weights = {name: weight + rng.normal(0, 0.05, weight.shape) for name, weight in network.weights.items()}
    rows = rng.integers(0, 30, (5, players, 9), np.uint8) * (np.arange(9) > 0)
    styles, orders = rng.dirichlet([1] * 4, (5, players)), [rng.permutation(players) for _ in range(5)]
    chances = np.eye(players)[orders]

    def loss():
        """The cross-entropy of the finishing orders."""
        strengths = (network.strengths(rows) * styles[:, :, None]).sum(axis=3)
        totals = [strengths[:, range(players), order].sum(axis=1) for order in permutations(range(players))]
        return (np.log(np.exp(totals).sum(axis=0)) - (strengths * chances).sum(axis=(1, 2))).mean()

    for name, slope in fitting.compute_gradient(network, rows, styles, chances)[0].items():
        before, step = loss(), 1e-7 * rng.normal(size=slope.shape)
        network.weights[name] += step
        assert loss() - before == pytest.approx((slope * step).sum(), rel=1e-3), name


def test_recomputed_targets_equal_the_original_targets_if_the_network_is_unchanged(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    from evaluation import polishing, self_play

    evaluation = evaluation_of(get_game("four-armies"))
    tables = self_play.Tables({3: 1}, (0.5, 0, 0.5, 0), max_decisions=40)
    games = [self_play.play_training_game(evaluation, "four-armies", seed, True, tables) for seed in (1, 3)]
    assert any(any(played.explored) for played in games)
    (expected,) = self_play.join_by_table_size(self_play.game_examples(played, 0.8) for played in games)
    (trajectories,) = self_play.join_by_table_size(map(polishing.trajectory_of, games))
    recomputed = polishing.recompute_examples(trajectories, evaluation.networks[3], 0.8)
    assert recomputed.chances == pytest.approx(expected.chances, abs=1e-4)


def test_a_share_of_each_target_can_come_from_all_the_later_steps(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    from evaluation import polishing, self_play

    evaluation, expected = evaluation_of(get_game("four-armies")), []
    tables = self_play.Tables({3: 1}, (1, 0, 0, 0), max_decisions=20, exploration=0.5)
    games = [self_play.play_training_game(evaluation, "four-armies", seed, True, tables) for seed in range(3)]
    games[0].explored[-1] = True  # That step must not reach into the next game.
    for played in games:
        (reached, averaged), steps = played.values, np.flatnonzero(~np.array(played.explored))
        changes = averaged[steps + 1] - reached[steps]
        expected += [reached[step] + changes[n] + changes[n + 1 :].sum(axis=0) / 4 for n, step in enumerate(steps)]
    (trajectories,) = self_play.join_by_table_size(map(polishing.trajectory_of, games))
    found = polishing.recompute_examples(trajectories, evaluation.networks[3], td_lambda=0, result_share=0.25)
    assert found.chances == pytest.approx(np.array(expected), abs=1e-4)


def test_a_stage_at_three_and_four_seats_trains_the_outputs_of_the_lower_places(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # The script sets this as it is imported.
    import train_evaluation as script

    stage = script.PLACES_STAGES["four-armies"][-1]
    tables = script.self_play.Tables({4: 1}, (1, 0, 0, 0), max_decisions=12)
    stage = stage._replace(tables=tables, rates=(1e-3, 1e-3))
    start = script.fitting.with_every_place(evaluation_of(get_game("four-armies")).networks[2])
    start.save(tmp_path / "before.npz")
    rounds, pool = range(stage.gathering_rounds + 1), SimpleNamespace(imap=map)

    def trained(**changes):
        network, out = Network.load(tmp_path / "before.npz"), tmp_path / "after.npz"
        script.polish("four-armies", stage._replace(**changes), network, rounds, 1, pool, out)
        return Network.load(out).weights["outputs"]

    before, after = start.weights["outputs"], trained()
    assert (after != trained(result_share=0.5)).any()
    assert (before != after)[:, ::STYLES].any(axis=0).tolist() == [True] * 3
    assert after == pytest.approx(before, abs=0.01)


def test_the_shipped_weights_are_small():
    assert [path.stat().st_size < 2e6 for path in ROOT.glob("arena/games/*/evaluation-*.npz")] == [True] * 4
