"""Tests that a plugin inherits."""

import pytest

pytest.register_assert_rewrite("arena.testing.games")  # So that a failure shows the values.

from arena.testing.bots import BotCompliance  # noqa: E402
from arena.testing.games import GameContract  # noqa: E402

__all__ = ["BotCompliance", "GameContract"]
