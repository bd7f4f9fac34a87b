"""Runs one sandboxed process, and limits and measures what it uses. Nothing here knows about games."""
