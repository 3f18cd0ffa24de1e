"""Short fits take turns. Side by side, their threads would hand over the GIL at nearly every numpy call."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock


class Turns:
    def __init__(self, longest_wait: float) -> None:
        self._longest_wait, self._lock = longest_wait, Lock()
        self._last: Event | None = None  # It is set when the last in the line has finished.

    @contextmanager
    def taken(self) -> Iterator[None]:
        """First come, first served. Nobody waits out a turn that proves long."""
        with self._lock:
            before, self._last = self._last, (own := Event())
        try:
            if before:
                before.wait(self._longest_wait)
            yield
        finally:
            own.set()
