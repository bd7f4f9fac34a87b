"""Measuring luck takes some twenty times as long in plain Python. test_install.py runs these with a wheel."""

import pytest

from arena.engine.compiled import is_compiled

only_compiled = pytest.mark.skipif(not is_compiled(), reason="needs the compiled rules: test_install.py runs it")
