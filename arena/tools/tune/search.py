"""A search: trials on one set of deals, a play-off of the best on a second, and a confirmation on a third.

The best of many noisy scores is too high, so only the confirmation is reported. It plays the winner and the bot's
own settings on the same deals.
"""

import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from arena import paths
from arena.analysis.scores import Scores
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
CONFIRMATION = 4
"""How many times as many deals as a trial."""
TRIALS_TO_FINISH = FINALISTS + 2 * CONFIRMATION


class Confirmation(NamedTuple):
    trials: int
    """How many there had been."""
    settings: dict[str, Any]
    before: Estimate
    after: Estimate
    gain: Estimate


@dataclass
class Saved:
    seed: int
    trials: list[Trial] = field(default_factory=list)
    confirmation: Confirmation | None = None
    seconds: float = 0.0
    """That the trials have taken."""

    def dump(self) -> dict[str, Any]:
        """Return the stored form."""
        confirmation = None
        if last := self.confirmation:
            confirmation = [last.trials, last.settings, last.before.dump(), last.after.dump(), last.gain.dump()]
        trials = [[trial.point, trial.score] for trial in self.trials]
        return {"seed": self.seed, "trials": trials, "confirmation": confirmation, "seconds": self.seconds}

    @classmethod
    def load(cls, stored: dict[str, Any]) -> "Saved":
        confirmation = None
        if stored["confirmation"]:
            count, settings, *estimates = stored["confirmation"]
            before, after, gain = map(Estimate.load, estimates)
            confirmation = Confirmation(trials=count, settings=settings, before=before, after=after, gain=gain)
        trials = [Trial(point=point, score=float(score)) for point, score in stored["trials"]]
        return cls(
            seed=int(stored["seed"]), trials=trials, confirmation=confirmation, seconds=float(stored["seconds"])
        )


class Search:
    """Its file is named after all its terms, so unlike trials are never mixed."""

    def __init__(
        self, name: str, ground: Objective, space: Space, deals: int, seed: int | None, results: Path
    ) -> None:
        self._ground, self._space, self._deals = ground, space, deals
        terms = json.dumps(
            [ground.terms(), {key: repr(kind) for key, kind in space.items()}, deals, seed], sort_keys=True
        )
        stem = paths.as_a_file_name(name.partition(":")[0])
        self.path = results / f"tune-{stem}-{fingerprints.of_bytes(terms.encode())[:8]}.json"
        self._saved = self._load() if self.path.exists() else Saved(secrets.randbits(63) if seed is None else seed)

    @property
    def trials(self) -> list[Trial]:
        return self._saved.trials

    def settings_of(self, trial: Trial) -> dict[str, Any]:
        return settings_at(self._space, trial.point)

    def best_first(self) -> list[Trial]:
        return sorted(self.trials, key=lambda trial: -trial.score)

    @property
    def seconds_a_trial(self) -> float:
        return self._saved.seconds / max(len(self.trials), 1)

    def try_up_to(self, trials: int, seconds: float, progress: Callable[[], None]) -> None:
        """It leaves enough of the time for the confirmation."""
        deadline = monotonic() + seconds
        self._save()  # So that a folder which cannot be written is found before any game.
        while len(self.trials) < trials:
            began = monotonic()
            if self.trials and began + (1 + TRIALS_TO_FINISH) * self.seconds_a_trial > deadline:
                return
            if (point := suggest(self._space, self.trials, self._saved.seed)) is None:
                return
            self.trials.append(Trial(point, self._score(point, "trials")))
            self._saved.seconds += monotonic() - began
            self._save()
            progress()

    def confirm(self, announce: Callable[[], None]) -> Confirmation:
        """Asking again gives the same answer, and more trials get new deals."""
        saved, count = self._saved, len(self.trials)
        if saved.confirmation is None or saved.confirmation.trials != count:
            announce()
            finalists = [trial.point for trial in self.best_first()[:FINALISTS]]
            winner = max(finalists, key=lambda point: self._score(point, f"play-off {count}"))
            settings = settings_at(self._space, winner)
            before, after = (self._play(own, f"confirmation {count}", CONFIRMATION) for own in ({}, settings))
            gains = [after.deals[table].adjusted() - deals.adjusted() for table, deals in before.deals.items()]
            estimates = (
                before.adjusted().estimate(),
                after.adjusted().estimate(),
                luck.sums(*gains).estimate(least=-1),
            )
            saved.confirmation = Confirmation(count, settings, *estimates)
            self._save()
        return saved.confirmation

    def _play(self, settings: dict[str, Any], stage: str, times: int = 1) -> Scores:
        return self._ground.scores(settings, seeds.derive(b"", self._saved.seed, stage), times * self._deals)

    def _score(self, point: Point, stage: str) -> float:
        return self._play(settings_at(self._space, point), stage).adjusted().estimate().value

    def _save(self) -> None:
        try:
            folders.make_results_folder(self.path.parent)
            folders.write_whole(self.path, json.dumps(self._saved.dump()), mode=0o600)
        except OSError as error:
            raise InputError(
                f"{self.path} cannot be written: {error.strerror}. Give another --results DIR."
            ) from None

    def _load(self) -> Saved:
        try:
            saved = Saved.load(json.loads(self.path.read_bytes()))
            for trial in saved.trials:
                self.settings_of(trial)
        except (ValueError, TypeError, LookupError):
            raise InputError(f"{self.path} is damaged. Restore it, or move it away to search anew.") from None
        return saved
