"""Reads and validates a tournament file. Nothing here installs a bot or opens a stored league."""
