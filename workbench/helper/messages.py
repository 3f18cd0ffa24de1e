"""What the window and its helper say to each other, over the helper's standard input and output."""

import struct
import threading
from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum, auto
from typing import IO, NamedTuple

from workbench.version import VERSION

# The window reads nothing further from a process that begins in any other way.
GREETING = f"workbench helper {VERSION}\n".encode()
_HEADER = struct.Struct("<BQQ")  # The verb, the number of the call, and the length of the payload.


class Verb(IntEnum):
    # From the window.
    PERFORM = auto()
    SUPERSEDE = auto()
    STOP = auto()
    CANCEL = auto()
    # From the helper.
    REPORT = auto()
    RETURN = auto()
    RAISE = auto()  # A `WorkbenchError`.
    FAIL = auto()  # A bug, or the end of a call that was cancelled.
    ENTER = auto()  # From now on, any student's code that runs is this call's.
    OVERRUN = auto()  # Like RAISE, and the process is ending.
    PRINT = auto()
    ALIVE = auto()
    # From the window to itself.
    ENDED = auto()


class Message(NamedTuple):
    verb: Verb
    call: int
    payload: bytes = b""


class Sender:
    """Writes whole messages to a stream, from any thread."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._lock = stream, threading.Lock()

    def send(self, message: Message) -> None:
        """Write the message, unless the other end has gone. This end's reader will find that out."""
        whole = _HEADER.pack(message.verb, message.call, len(message.payload)) + message.payload
        with self._lock, suppress(OSError, ValueError):
            self._stream.write(whole)
            self._stream.flush()


def received(stream: IO[bytes]) -> Iterator[Message]:
    """Yield the whole messages in a buffered stream, until it ends."""
    while len(header := stream.read(_HEADER.size)) == _HEADER.size:
        verb, call, length = _HEADER.unpack(header)
        if len(payload := stream.read(length)) < length:
            return
        yield Message(Verb(verb), call, payload)
