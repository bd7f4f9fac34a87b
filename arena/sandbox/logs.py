"""What a bot prints, kept within a cap."""

KEPT = 4096
CUT = "\n[... cut ...]\n"


class Log:
    """Keeps the first and the last bytes."""

    def __init__(self) -> None:
        self._head = self._tail = b""
        self.size = 0

    def add(self, data: bytes) -> None:
        self.size += len(data)
        room = KEPT - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:])[-KEPT:]

    def since(self, size: int) -> str:
        """What was printed after the log had that size, or as much of its end as is kept."""
        count = min(self.size - size, KEPT)
        return (self._head + self._tail)[-count:].decode(errors="replace").strip() if count else ""

    def __str__(self) -> str:
        cut = CUT.encode() if self.size > 2 * KEPT else b""
        return (self._head + cut + self._tail).decode(errors="replace")
