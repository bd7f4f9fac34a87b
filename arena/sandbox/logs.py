"""What a bot prints, kept within a cap."""

import re

KEPT = 4096
MOST_FRESH = 100_000
NOTE_MARK = b"\x1e"
NOTE = re.compile(NOTE_MARK + rb"(\[[^\x1e\n]*\])\n")
"""A Python bot's note comes among what it prints, in one write, and so keeps its place and outlasts a crash."""
LONGEST_QUOTE = 1500
OUR_FILES = "/arena/(referee|sandbox|entrants|plugins)/|<frozen"
NOT_THE_BOTS = re.compile(
    rf'^(  File ".*({OUR_FILES}).*|Extension modules: .*|Picked up JAVA_TOOL_OPTIONS.*)\n?', re.M
)
JAVA_FRAMES = re.compile(r"((?:^\s+at .*\n){3})(?:^\s+at .*\n)+", re.M)
CUT = "\n[... cut ...]\n"


class Log:
    """Keeps the first and the last bytes."""

    def __init__(self) -> None:
        self._head = self._tail = b""
        self.size = 0
        self.fresh = b""
        """The start of what has come since this was last emptied, with its notes."""

    def add(self, data: bytes) -> None:
        self.fresh += data[: MOST_FRESH - len(self.fresh)]
        data = NOTE.sub(b"", data)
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


def quote(printed: str) -> str:
    """For a fault. Java and Node give the cause and then a long stack, which is cut so that the cause stays."""
    return JAVA_FRAMES.sub(r"\1\t...\n", NOT_THE_BOTS.sub("", printed))[-LONGEST_QUOTE:].strip()
