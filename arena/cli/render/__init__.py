"""Lays out reports for a terminal."""
