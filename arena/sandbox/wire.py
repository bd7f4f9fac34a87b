"""What a launcher and its warden say to each other, and where a new process finds its pipes."""

from struct import Struct
from typing import Final

INBOX: Final = 3
OUTBOX: Final = 4
CONTROL: Final = 5
"""The socket on which a warm parent is sent the pipes of each child."""

REQUEST = Struct("<qd")  # A process to end, or 0 to start one; and how long it may take to exit by itself.
ANSWER = Struct("<qqq")  # Its id, its exit status and its peak memory in kB.
STILL_RUNNING = 1000
NEEDS_A_COLD_START = 86
"""An exit status, of a warm parent's child."""
