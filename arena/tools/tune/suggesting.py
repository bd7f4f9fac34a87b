"""Which settings to try next, by Optuna's tree-structured Parzen estimator. Needs the `tune` extra."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from arena import advice
from arena.errors import InputError
from arena.tools.tune.space import Range, Space, rounded

try:
    import optuna
    from optuna import distributions
except ImportError:
    raise InputError(f"`arena tune` needs Optuna. Install it with:\n  {advice.install('optuna')}") from None

optuna.logging.set_verbosity(optuna.logging.ERROR)

MOST_REPEATS = 100

Point = dict[str, float]
"""A number for each setting: its value, or its place in its list."""


class Trial(NamedTuple):
    point: Point
    score: float


def settings_at(space: Space, point: Point) -> dict[str, Any]:
    return {key: point[key] if isinstance(kind, Range) else kind[int(point[key])] for key, kind in space.items()}


def _distribution(kind: Range | list[Any]) -> distributions.BaseDistribution:
    if not isinstance(kind, Range):
        return distributions.CategoricalDistribution(range(len(kind)))
    if isinstance(kind.low, int) and isinstance(kind.high, int):
        return distributions.IntDistribution(kind.low, kind.high, log=kind.is_logarithmic)
    return distributions.FloatDistribution(kind.low, kind.high, log=kind.is_logarithmic)


def suggest(space: Space, trials: Sequence[Trial], seed: int) -> Point | None:
    """None once it finds no new one. It depends on its arguments alone, so a resumed search goes the same way."""
    shapes = {key: _distribution(kind) for key, kind in space.items()}
    seed = (seed + len(trials)) % 2**32
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    for point, score in trials:
        study.add_trial(optuna.trial.create_trial(params=point, distributions=shapes, value=score))
    tried = [trial.point for trial in trials]
    for attempt in range(MOST_REPEATS):
        if attempt == 3:  # The same settings would play the same games.
            study.sampler = optuna.samplers.RandomSampler(seed)
        point = study.ask(shapes).params
        point |= {key: rounded(point[key], kind) for key, kind in space.items() if isinstance(kind, Range)}
        if point not in tried:
            return point
    return None
