"""The checks of `arena check`, for pytest."""

from functools import cache

from arena.checking import compliance
from arena.config import entries
from arena.plugins.limits import Limits


@cache
def _verdict(bot: str, limits: Limits) -> compliance.Verdict:
    return compliance.check(entries.from_argument(bot, print), limits, compliance.Scope(), print)


class BotCompliance:
    """Subclass this as `TestMyBot`, and set `bot` to an installed bot's name or a file's path."""

    bot: str
    limits = Limits()

    def _trials(self) -> list[compliance.Trial]:
        verdict = _verdict(self.bot, self.limits)
        assert not verdict.load_error, verdict.load_error
        return verdict.trials

    def test_loads_and_names_its_games(self) -> None:
        assert self._trials(), "the bot plays no game"

    def test_plays_legal_moves_within_the_limits(self) -> None:
        for trial in self._trials():
            assert trial.fault is None, f"{trial.game}, {trial.players} seats: {trial.fault.detail}"

    def test_equal_seeds_give_equal_moves(self) -> None:
        for trial in self._trials():
            assert trial.repeats or _verdict(self.bot, self.limits).watches_the_clock, (
                f"{trial.game}, {trial.players} seats: take all chance from self.rng"
            )
