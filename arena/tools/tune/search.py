"""Searches in three stages, each with its own deals: trials, a play-off of the best, and a confirmation.

The best of many noisy scores is too high, so only the confirmation is reported. It plays the winner and the bot's
own settings on the same deals.
"""

import json
import secrets
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

import msgspec

from arena import paths
from arena.analysis.scores import BotScores
from arena.entrants.files import fingerprints
from arena.errors import InputError
from arena.referee import seeds
from arena.stats import luck
from arena.stats.intervals import Estimate
from arena.store import folders
from arena.tools.tune.objective import Objective
from arena.tools.tune.space import Space
from arena.tools.tune.suggesting import Point, Trial, settings_at, suggest

FINALISTS = 3
CONFIRMATION_FACTOR = 4
"""A confirmation plays this many times as many deals as a trial."""
TRIALS_TO_FINISH = FINALISTS + 2 * CONFIRMATION_FACTOR


class Confirmation(NamedTuple):
    trials: int
    """The number of trials before this confirmation."""
    settings: dict[str, Any]
    before: Estimate
    after: Estimate
    gain: Estimate


class SavedSearch(msgspec.Struct):
    """The contents of a search's file. Trial and Confirmation are stored by position."""

    seed: int = msgspec.field(name="seed")
    trials: list[Trial] = msgspec.field(name="trials", default_factory=list)
    confirmation: Confirmation | None = msgspec.field(name="confirmation", default=None)
    seconds: float = msgspec.field(name="seconds", default=0.0)
    """The total time of the trials."""


class Search:
    """Its file is named after a hash of its inputs, so trials from different searches are never combined."""

    def __init__(
        self, name: str, objective: Objective, space: Space, deals: int, seed: int | None, results: Path
    ) -> None:
        self._objective, self._space, self._deals = objective, space, deals
        ranges = {key: repr(kind) for key, kind in space.items()}
        inputs = json.dumps([objective.cache_key(), ranges, deals, seed], sort_keys=True)
        stem = paths.to_file_name(name.partition(":")[0])
        self.path = results / f"tune-{stem}-{fingerprints.hash_bytes(inputs.encode())[:8]}.json"
        seed = secrets.randbits(63) if seed is None else seed
        self._saved = self._load() if self.path.exists() else SavedSearch(seed)

    @property
    def trials(self) -> list[Trial]:
        return self._saved.trials

    def settings_of(self, trial: Trial) -> dict[str, Any]:
        return settings_at(self._space, trial.point)

    def best_first(self) -> list[Trial]:
        return sorted(self.trials, key=lambda trial: -trial.score)

    @property
    def seconds_per_trial(self) -> float:
        return self._saved.seconds / max(len(self.trials), 1)

    def run_trials(self, trials: int, seconds: float, progress: Callable[[], None]) -> None:
        """Run trials up to that total. Stop early enough to leave time for the confirmation."""
        deadline = monotonic() + seconds
        self._save()  # Find out before any game if the folder cannot be written.
        while len(self.trials) < trials:
            began = monotonic()
            if self.trials and began + (1 + TRIALS_TO_FINISH) * self.seconds_per_trial > deadline:
                return
            if (point := suggest(self._space, self.trials, self._saved.seed)) is None:
                return
            self.trials.append(Trial(point, self._score(point, "trials")))
            self._saved.seconds += monotonic() - began
            self._save()
            progress()

    def confirm(self, announce: Callable[[], None]) -> Confirmation:
        """Confirm the best settings. The result is saved, and new deals are played only after more trials."""
        saved, count = self._saved, len(self.trials)
        if saved.confirmation is None or saved.confirmation.trials != count:
            announce()
            finalists = [trial.point for trial in self.best_first()[:FINALISTS]]
            winner = max(finalists, key=lambda point: self._score(point, f"play-off {count}"))
            settings = settings_at(self._space, winner)
            before = self._play({}, f"confirmation {count}", CONFIRMATION_FACTOR)
            after = self._play(settings, f"confirmation {count}", CONFIRMATION_FACTOR)
            gains = [after.adjusted_scores[table] - scores for table, scores in before.adjusted_scores.items()]
            gain = luck.sum_scores(*gains).estimate(least=-1)
            scores = before.adjusted().estimate(), after.adjusted().estimate()
            saved.confirmation = Confirmation(count, settings, *scores, gain)
            self._save()
        return saved.confirmation

    def _play(self, settings: dict[str, Any], stage: str, times: int = 1) -> BotScores:
        return self._objective.scores(settings, seeds.derive(b"", self._saved.seed, stage), times * self._deals)

    def _score(self, point: Point, stage: str) -> float:
        return self._play(settings_at(self._space, point), stage).adjusted().estimate().value

    def _save(self) -> None:
        try:
            folders.make_results_folder(self.path.parent)
            folders.write_atomically(self.path, json.dumps(msgspec.to_builtins(self._saved)), mode=0o600)
        except OSError as error:
            raise folders.unwritable_error(self.path, error) from None

    def _load(self) -> SavedSearch:
        try:
            saved = msgspec.convert(json.loads(self.path.read_bytes()), SavedSearch)
            for trial in saved.trials:
                self.settings_of(trial)
        except (ValueError, TypeError, LookupError):
            raise InputError(f"{self.path} is damaged. Restore it, or move it away to start again.") from None
        return saved
