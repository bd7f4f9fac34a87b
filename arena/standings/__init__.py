"""Ratings and places, computed from stored games. A run, its seeding and the reports all use them."""
