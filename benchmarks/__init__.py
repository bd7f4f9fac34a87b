"""Measurements too long or too noisy for the tests. docs/measurements.md has the commands and the figures."""
