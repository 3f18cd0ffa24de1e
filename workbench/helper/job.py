"""One piece of work, and what its owner has asked of it. It needs no Qt, so the helper runs jobs too."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

from workbench.core.interrupt import Cancelled

STACK_BYTES = 16 << 20  # Of a job's thread. The 512 KB of macOS is too little for formulas and BLAS.
_REPORT_EVERY = 0.08  # Seconds. A signal for each step would starve the window.


def _discard(value: object) -> None:
    pass


@dataclass(eq=False)
class Job:
    work: Callable[["Job"], Any]
    deliver: Callable[[Any], None] = _discard  # Runs on the GUI thread, with the result or a WorkbenchError.
    patience: float | None = None  # Seconds after which a newer request cancels it. None lets it finish.
    progress: float | None = None
    superseded: bool = False  # A newer request is waiting.
    stopped: bool = False  # It should end soon, with what it has.
    cancelled: bool = False  # Its result is no longer wanted.
    started: float = 0.0
    send: Callable[[Any], None] = field(default=_discard, repr=False)  # Takes a partial result.
    _reported: float = 0.0

    @property
    def age(self) -> float:
        return perf_counter() - self.started

    def begin(self, send: Callable[[Any], None]) -> None:
        self.started, self.send = perf_counter(), send

    def end(self) -> None:
        self.send = _discard  # It refers back to the job, which would keep a table alive.

    def report(self, so_far: Callable[[], Any]) -> None:
        """Deliver a partial result, unless one went out a moment ago."""
        if perf_counter() - max(self._reported, self.started) > _REPORT_EVERY:
            self.send(so_far())
            self._reported = perf_counter()

    def at_checkpoint(self, share: float | None) -> None:
        """Note the progress, and raise `Cancelled` if the work should be abandoned."""
        if share is not None:
            self.progress = share
        if self.cancelled or (self.superseded and self.patience is not None and self.age > self.patience):
            self.cancelled = True
            raise Cancelled
