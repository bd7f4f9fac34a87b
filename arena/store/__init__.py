"""Reads and writes the SQLite file of a league. Nothing here rates a bot."""
