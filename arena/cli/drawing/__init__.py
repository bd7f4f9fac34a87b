"""Turns data into what a terminal shows."""
