"""The binary protocol between the referee and a Python bot's process.

A message is a length, one byte for its kind, and a body: a pickle, or a view as `arena.engine.codec` writes it. A
reply comes from untrusted code, so it is never unpickled. It is a tag, a sequence number that detects stray bytes,
and a number. After TEXT and FAULT, that number is the length of the UTF-8 text that follows.
"""

import pickle
from typing import Final, final

from mypy_extensions import i64

from arena.engine.packing import BinaryWriter
from arena.sandbox.process import Framing

HEADER_SIZE: Final = 4
MAX_TEXT_BYTES: Final = 8000
TICKS_PER_SECOND: Final = 1e6

# Messages
CONFINE: Final = 0
LOAD: Final = 1
START: Final = 2
CHOOSE: Final = 3
FINISH: Final = 4
PARK: Final = 5
SET_UP: Final = 6

# Replies. These bytes never occur in UTF-8, so printed text cannot be mistaken for a reply.
NUMBER: Final = 0xF8
TEXT: Final = 0xF9
FAULT: Final = 0xFA

# The NUMBER that answers FINISH
LEFT_THREADS: Final = 1
LEFT_CHILDREN: Final = 2


def message(kind: i64) -> BinaryWriter:
    """Start a message. Write its body, and then call `finish_message`."""
    writer = BinaryWriter()
    for _ in range(HEADER_SIZE):
        writer.byte(0)
    writer.byte(kind)
    return writer


def finish_message(writer: BinaryWriter) -> bytes:
    size = writer.size()
    for index in range(HEADER_SIZE):
        writer.overwrite(index, size >> 8 * index & 255)
    return writer.value()


def pickled_message(kind: i64, contents: object) -> bytes:
    writer = message(kind)
    writer.rest(pickle.dumps(contents))
    return finish_message(writer)


def is_complete(data: bytes) -> bool:
    return len(data) >= HEADER_SIZE and len(data) >= data[0] | data[1] << 8 | data[2] << 16 | data[3] << 24


def reply(tag: i64, sequence: i64, number: i64, text: bytes = b"") -> bytes:
    writer = BinaryWriter()
    writer.byte(tag)
    writer.byte(sequence)
    writer.byte(number & 255)
    writer.byte(number >> 8)
    writer.rest(text)
    return writer.value()


@final
class _Replies(Framing):
    def length(self, data: bytes) -> int:
        if len(data) < HEADER_SIZE:
            return 0
        length = HEADER_SIZE + (data[2] | data[3] << 8 if TEXT <= data[0] <= FAULT else 0)
        return length if len(data) >= length else 0


REPLIES: Final = _Replies()
