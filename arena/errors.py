"""The errors that a user reads: each names the place, the cause and the way out."""

from arena.credentials import without_credentials


class ArenaError(Exception):
    """A check or a run failed."""

    exit_status = 1

    def __init__(self, *parts: object) -> None:
        """A message often quotes a URL, which may have a token in it."""
        super().__init__(*(without_credentials(part) if isinstance(part, str) else part for part in parts))


class InputError(ArenaError, ValueError):
    """Something that the user typed or pointed at cannot be used."""

    exit_status = 2
