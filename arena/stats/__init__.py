"""Ratings, rank ranges, intervals and tie-breaks: arrays in, numbers out."""
