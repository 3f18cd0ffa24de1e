"""In a helper: keeps the time of a student's code, which passes no checkpoint in a loop of its own."""

import faulthandler
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import NamedTuple

from workbench.core.guard import FatalError, overrun

# Seconds for which a call may hold the GIL. The window ends it sooner, unless the window has been killed.
_ORPHAN_SECONDS = 15


class _Limit(NamedTuple):
    thread: int
    end: float
    endless: str


class Supervisor:
    """Only one thread computes at a time, and it keeps its turn while it is inside a student's code."""

    def __init__(self, announce: Callable[[int], None]) -> None:
        self._announce = announce
        self._limits: list[_Limit] = []  # An optimizer may be inside a loss.
        self.call: int | None = None  # The last to have entered a student's code.

    @property
    def is_inside(self) -> bool:
        return bool(self._limits)

    @contextmanager
    def limit(self, call: int, seconds: float, endless: str) -> Iterator[None]:
        if call != self.call:
            self.call = call
            self._announce(call)
            self.renew()
        self._limits.append(_Limit(threading.get_ident(), perf_counter() + seconds, endless))
        try:
            yield
        finally:
            self._limits.pop()

    def overrun(self) -> FatalError | None:
        """Return the fault of code that has run past its limit."""
        for limit in reversed(self._limits.copy()):
            if perf_counter() > limit.end and (frame := sys._current_frames().get(limit.thread)):
                return overrun(reversed([*traceback.walk_stack(frame)]), limit.endless)
        return None

    def renew(self) -> None:
        """Put off the end of the process. This timer needs no GIL."""
        if self.call is not None:
            faulthandler.dump_traceback_later(_ORPHAN_SECONDS, file=2, exit=True)

    def rest(self) -> None:
        if self.call is not None:
            self.call = None
            faulthandler.cancel_dump_traceback_later()
