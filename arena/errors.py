"""The errors that a user reads: each names the place, the cause and the way out."""


class ArenaError(Exception):
    """A check or a run failed."""

    exit_status = 1


class InputError(ArenaError, ValueError):
    """Something that the user typed or pointed at cannot be used."""

    exit_status = 2
