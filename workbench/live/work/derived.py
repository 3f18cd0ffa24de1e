"""Something that a view computes from the scene, remembered until its inputs change."""

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from time import perf_counter, thread_time
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QTimer

from workbench.core.errors import WorkbenchError
from workbench.live.work.jobs import Job, JobPool, Lane, attempt, report_unexpected

T = TypeVar("T")

INLINE_WORK = 400_000  # Array elements that can be worked through within a frame.
MOMENT = 0.5  # Seconds for which what is out of date may stand without saying so. Less would flicker.
_NOTHING = object()
_readers: list[list["Derived[Any]"]] = []


@contextmanager
def reading() -> Iterator[list["Derived[Any]"]]:
    """Collects all that a view asks for while it draws, so that none can lag or fail unnoticed."""
    _readers.append([])
    try:
        yield _readers[-1]
    finally:
        _readers.pop()


def weakened(key: object) -> object:
    """A key must not keep an old table alive. All that can hold one compares by identity."""
    if isinstance(key, tuple):
        return tuple(map(weakened, key))
    return weakref.ref(key) if is_dataclass(key) and type(key).__hash__ is object.__hash__ else key


class Derived(Generic[T]):
    def __init__(
        self, jobs: JobPool, ready: Callable[[], None], lane: Lane = "quick", *, explained: bool = False
    ) -> None:
        """With `explained`, its view has words of its own for a value that is late or has failed."""
        self.explained = explained
        self.is_overdue = False  # An earlier value has stood in for more than a moment.
        self._behind_since: float | None = None
        self._alarm: QTimer | None = None
        self._queue, self._ready = jobs.queue(lane), ready
        self.error: WorkbenchError | None = None  # Why there is no value, unless one is still to come.
        self._wanted: object = _NOTHING
        self._have: object = _NOTHING
        self._subject: object = _NOTHING
        self._value: T | None = None
        self._is_put_off = False
        self._reminder: QTimer | None = None
        self._done_at = self._took = 0.0

    @property
    def is_current(self) -> bool:
        return self._have is self._wanted and not (self._is_put_off or self.error)

    @property
    def _lags(self) -> bool:
        return self._value is not None and not self.is_current

    def why_none(self, waiting: str = "Computing…") -> str:
        """What a view says in place of the value."""
        return str(self.error or waiting)

    def get(
        self,
        key: object,
        compute: Callable[[], T],
        *,
        work: float = 0,
        subject: object = None,
        patience: float | None = None,
        rest: float = 0,
    ) -> T | None:
        """The value for this key. Small work is done at once; other work goes to a thread.

        Until that is done the previous value stands in, provided that it was about the same `subject`.
        With `rest`, the thread is left idle for so many times as long as it last worked.
        """
        key = weakened(key)
        if subject != self._subject:
            self.forget()
            self._subject = subject
        self._is_put_off = key != self._wanted and rest > 0 and work > INLINE_WORK and self._value is not None
        self._is_put_off &= self._queue.busy or perf_counter() < self._done_at + rest * self._took
        if self._is_put_off:
            self._reminder = self._wake(self._reminder, rest * self._took)
        elif key != self._wanted:
            self._wanted, self.error = key, None
            if work <= INLINE_WORK:
                self._queue.cancel()
                self._keep(key, attempt(compute))
                report_unexpected(self.error)
            else:
                asked = perf_counter()
                self._queue.submit(
                    Job(
                        lambda job: self._timed(compute),
                        lambda value: self._take(key, value, asked),
                        patience,
                    )
                )
        self._watch_lag(in_gesture=rest > 0)
        if _readers:
            _readers[-1].append(self)
        return self._value

    def _watch_lag(self, *, in_gesture: bool) -> None:
        """Once overdue, it stays so until it has caught up."""
        if not self._lags:
            self._behind_since, self.is_overdue = None, False
            if self._alarm:
                self._alarm.stop()
            return
        if self._behind_since is None:
            self._behind_since, self.is_overdue = perf_counter(), self.is_overdue and in_gesture
        left = self._behind_since + MOMENT - perf_counter()
        self.is_overdue |= left <= 0
        if not self.is_overdue:
            self._alarm = self._wake(self._alarm, left)

    def _wake(self, timer: QTimer | None, seconds: float) -> QTimer:
        if timer is None:
            timer = QTimer(self._queue.pool, singleShot=True)
            timer.timeout.connect(self._ready)
        timer.start(round(1000 * seconds) + 1)
        return timer

    def _timed(self, compute: Callable[[], T]) -> T:
        began = thread_time()
        value = compute()
        self._done_at, self._took = perf_counter(), thread_time() - began
        return value

    def forget(self) -> None:
        self._queue.cancel()
        self._wanted = self._have = _NOTHING
        self._value = self.error = self._behind_since = None
        self.is_overdue = False

    def _keep(self, key: object, outcome: T | WorkbenchError) -> None:
        self._have = key
        self._value, self.error = (None, outcome) if isinstance(outcome, WorkbenchError) else (outcome, None)

    def _take(self, key: object, outcome: T | WorkbenchError, asked: float) -> None:
        self._keep(key, outcome)
        self._behind_since = None if self.is_current else asked
        if self._alarm:
            self._alarm.stop()
        self._ready()
