"""The private protocols of the referee with a Python bot's process, and with the warden.

The referee sends a length and a marshalled tuple. A reply comes from untrusted code, so it is never
unmarshalled: it is a tag, a sequence number that exposes stray bytes, and a number. After TEXT and
FAULT, that number is the length of the UTF-8 text that follows.
"""

import marshal
from struct import Struct

LENGTH = Struct("<I")
REPLY = Struct("<BBH")
LONGEST_TEXT = 8000

# Messages
LOAD, START, CHOOSE, FINISH = range(4)

# Replies. These bytes never occur in UTF-8, so printed text is not taken for one.
NUMBER, TEXT, FAULT = 0xF8, 0xF9, 0xFA

# The NUMBER that answers FINISH
LEFT_THREADS, LEFT_CHILDREN = 1, 2

# The warden
REQUEST = Struct("<qd")  # A process to end, or 0 to start one; and how long it may take to exit by itself.
ANSWER = Struct("<qqq")  # Its id, its exit status and its peak memory in kB.
STILL_RUNNING = 1000


def frame(message: tuple[object, ...]) -> bytes:
    body = marshal.dumps(message, 2)  # type: ignore[arg-type]
    return LENGTH.pack(len(body)) + body
