"""Runs and resumes a league, and opens a stored one. Start reading at `run.py`."""
