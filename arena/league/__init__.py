"""A league: its tournament file, admitting entrants, running, resuming, and what is read from it."""
