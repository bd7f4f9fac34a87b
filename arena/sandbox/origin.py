"""Where a bot's process comes from."""


class Origin:
    """A worker's warden, or a process that has imported the bot."""

    @property
    def scratch(self) -> str:
        """The folder that holds each bot's own."""
        raise NotImplementedError

    def scratch_of(self, pid: int) -> str:
        raise NotImplementedError

    def spawn(self, pipes: list[int]) -> int:
        raise NotImplementedError

    def end(self, pid: int, grace: float = 0) -> tuple[int, int]:
        """Ends a bot and all that it started. Gives its exit status and peak memory in kB."""
        raise NotImplementedError

    def is_at_rest(self, pid: int) -> bool:
        """Whether nothing runs for that bot outside its own process and those under it."""
        return True

    def explain(self, status: int) -> None:
        """Raises if the bot's exit is none of its fault."""
