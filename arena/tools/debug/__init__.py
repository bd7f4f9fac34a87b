"""Runs a bot in arena's own process, where a debugger works. `arena debug` and `check --debug` both use this."""
