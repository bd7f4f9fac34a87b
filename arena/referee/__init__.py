"""Plays one game between bots, and handles their protocols, faults and benching."""
