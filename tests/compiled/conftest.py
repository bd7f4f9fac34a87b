"""Measuring luck takes some twenty times as long in plain Python. test_install.py runs these with a wheel."""

import pytest

from arena.engine.compiled import is_compiled


def pytest_runtest_setup():
    if not is_compiled():
        pytest.skip("needs the compiled rules: test_install.py runs it")
