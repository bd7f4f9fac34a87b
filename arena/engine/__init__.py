"""The interfaces and building blocks that all games use. Nothing here is specific to one game."""
