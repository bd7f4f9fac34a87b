"""Calculates ratings, rank ranges, confidence intervals and tie-breaks from arrays of results."""
