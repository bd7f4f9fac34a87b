"""Finds out more about played games: luck, mistakes, and how balanced a game is."""
