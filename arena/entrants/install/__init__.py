"""Fetches git repositories, and builds packages inside the sandbox."""
