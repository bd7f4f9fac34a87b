"""Test suites for plugin authors to subclass."""

import pytest

pytest.register_assert_rewrite("arena.testing.games")  # This makes a failed assertion show its values.

from arena.testing.bots import BotCompliance  # noqa: E402
from arena.testing.games import GameContract  # noqa: E402

__all__ = ["BotCompliance", "GameContract"]
