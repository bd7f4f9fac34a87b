"""Chooses the next settings to try, with Optuna's tree-structured Parzen estimator. Needs the `tune` extra."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, NamedTuple

from arena import advice
from arena.errors import InputError
from arena.tools.tune.space import Range, Space, rounded

MAX_ATTEMPTS = 100

Point = dict[str, int | float]
"""A number for each setting: its value, or its index in the list of choices."""


class Trial(NamedTuple):
    point: Point
    score: float


def settings_at(space: Space, point: Point) -> dict[str, Any]:
    return {key: point[key] if isinstance(kind, Range) else kind[int(point[key])] for key, kind in space.items()}


def require_optuna() -> None:
    if not find_spec("optuna"):
        raise InputError(f"`arena tune` needs Optuna. Install it with:\n  {advice.pip_install_command('optuna')}")


def _distribution(kind: Range | list[Any]) -> Any:
    from optuna import distributions

    if not isinstance(kind, Range):
        return distributions.CategoricalDistribution(range(len(kind)))
    if isinstance(kind.low, int) and isinstance(kind.high, int):
        return distributions.IntDistribution(kind.low, kind.high, log=kind.is_logarithmic)
    return distributions.FloatDistribution(kind.low, kind.high, log=kind.is_logarithmic)


def suggest(space: Space, trials: Sequence[Trial], seed: int) -> Point | None:
    """Return a new point, or None if none is found. Equal arguments give equal points, so a search can resume."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    shapes = {key: _distribution(kind) for key, kind in space.items()}
    seed = (seed + len(trials)) % 2**32
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    for point, score in trials:
        study.add_trial(optuna.trial.create_trial(params=point, distributions=shapes, value=score))
    tried = [trial.point for trial in trials]
    for attempt in range(MAX_ATTEMPTS):
        if attempt == 3:  # The same settings would play the same games.
            study.sampler = optuna.samplers.RandomSampler(seed)
        point = study.ask(shapes).params
        point |= {key: rounded(point[key], kind) for key, kind in space.items() if isinstance(kind, Range)}
        if point not in tried:
            return point
    return None
