"""The checks of `arena check`, as tests that a plugin can inherit."""

from functools import cache
from pathlib import Path

from arena.checking.compliance import CheckResult, CheckScope, TableCheck, check_one
from arena.config.loading import load_rules
from arena.league.entrants import entrant_from_argument
from arena.plugins.limits import Limits


@cache
def _check(bot: str, limits: Limits, rules_file: str | Path | None) -> CheckResult:
    rules = load_rules(Path(rules_file)) if rules_file else None
    return check_one(
        entrant_from_argument(bot, print), rules.limits if rules else limits, CheckScope(rules=rules), print
    )


class BotCompliance:
    """Subclass this as `TestMyBot`, and set `bot` to an installed bot's name or a file's path."""

    bot: str
    limits = Limits()
    rules: str | Path | None = None
    """A file with a league's rules, as for `--rules`. Its limits replace `limits`."""

    def _tables(self) -> list[TableCheck]:
        result = _check(self.bot, self.limits, self.rules)
        assert not result.loaded.fault, result.loaded.fault.description
        return result.tables

    def test_loads_and_names_its_games(self) -> None:
        assert self._tables(), "the bot plays no game"

    def test_plays_legal_moves_within_the_limits(self) -> None:
        for table in self._tables():
            assert table.fault is None, f"{table.game}, {table.players} seats: {table.fault.detail}"

    def test_equal_seeds_give_equal_moves(self) -> None:
        for table in self._tables():
            assert table.repeats or _check(self.bot, self.limits, self.rules).watches_the_clock, (
                f"{table.game}, {table.players} seats: take all randomness from self.rng"
            )
