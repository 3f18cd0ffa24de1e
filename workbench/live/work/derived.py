"""Something that a view computes from the scene, remembered until its inputs change."""

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from functools import cache, partial
from time import perf_counter, thread_time
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QTimer

from workbench.core.errors import WorkbenchError
from workbench.helper.job import Job
from workbench.live.work.jobs import JobPool, Lane, attempt, report_unexpected
from workbench.live.work.staleness import Staleness

T = TypeVar("T")

INLINE_WORK = 400_000  # Array elements that can be worked through within a frame.
_NOTHING = object()


class ValuesRead(list["Derived[Any]"]):
    """The values that a view asked for while it drew."""

    @property
    def is_current(self) -> bool:
        return all(one.is_current for one in self)

    @property
    def is_overdue(self) -> bool:
        return any(one.is_overdue for one in self)


_readings: list[ValuesRead] = []


@contextmanager
def reading() -> Iterator[ValuesRead]:
    """Collect all that a view asks for while it draws, so that none can lag or fail unnoticed."""
    _readings.append(ValuesRead())
    try:
        yield _readings[-1]
    finally:
        _readings.pop()


def weakened(key: object) -> object:
    """Return a key with weak references to what compares by identity, so that it keeps no old table alive."""
    if isinstance(key, tuple):
        return tuple(map(weakened, key))
    kind: type = type(key)
    return weakref.ref(key) if _compares_by_identity(kind) else key


@cache
def _compares_by_identity(kind: type) -> bool:
    return is_dataclass(kind) and kind.__hash__ is object.__hash__


class Derived(Generic[T]):
    def __init__(
        self, jobs: JobPool, ready: Callable[[], None], lane: Lane = "quick", *, explained: bool = False
    ) -> None:
        """Pass `explained` if the view has words of its own for a value that is late or has failed."""
        self.explained = explained
        self._staleness = Staleness(jobs, ready)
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
    def is_overdue(self) -> bool:
        """True if an earlier value has stood in for more than a moment."""
        return self._staleness.is_overdue

    @property
    def _lags(self) -> bool:
        return self._value is not None and not self.is_current

    @property
    def latest(self) -> T:
        """The value that `get` last gave, for a view that has drawn it."""
        assert self._value is not None
        return self._value

    def why_none(self, waiting: str = "Computing…") -> str:
        """Return what a view says in place of the value."""
        return str(self.error or waiting)

    def get(
        self,
        key: object,
        compute: Callable[[], T],
        *,
        work: float = 0,
        subject: object = None,
        patience: float | None = None,
        throttle: float = 0,
    ) -> T | None:
        """Return the value for this key. Small work is done at once; other work goes to a thread.

        Until that is done the previous value stands in, provided that it was about the same `subject`.
        With `throttle`, the thread is left idle for so many times as long as it last worked.
        """
        key = weakened(key)
        if subject != self._subject:
            self.forget()
            self._subject = subject
        self._is_put_off = (
            key != self._wanted and throttle > 0 and work > INLINE_WORK and self._value is not None
        )
        self._is_put_off &= self._queue.busy or perf_counter() < self._done_at + throttle * self._took
        if self._is_put_off:
            self._remind(throttle * self._took)
        elif key != self._wanted:
            self._wanted, self.error = key, None
            if work <= INLINE_WORK:
                self._queue.cancel()
                self._keep(key, attempt(compute))
                report_unexpected(self.error)
            else:
                take = partial(self._take, key, asked=perf_counter())
                self._queue.submit(Job(lambda job: self._timed(compute), take, patience))
        lags = self._lags
        if not lags or (self._staleness.since is None and not throttle):  # In a gesture it stays overdue.
            self._staleness.catch_up()
        if lags:
            self._staleness.fall_behind(perf_counter())
        if _readings:
            _readings[-1].append(self)
        return self._value

    def _remind(self, seconds: float) -> None:
        if self._reminder is None:
            self._reminder = QTimer(self._queue.pool, singleShot=True)
            self._reminder.timeout.connect(self._ready)
        self._reminder.start(round(1000 * seconds) + 1)

    def _timed(self, compute: Callable[[], T]) -> T:
        began = thread_time()
        value = compute()
        self._done_at, self._took = perf_counter(), thread_time() - began
        return value

    def forget(self) -> None:
        self._queue.cancel()
        self._wanted = self._have = _NOTHING
        self._value = self.error = None
        self._staleness.catch_up()

    def _keep(self, key: object, outcome: T | WorkbenchError) -> None:
        self._have = key
        self._value, self.error = (None, outcome) if isinstance(outcome, WorkbenchError) else (outcome, None)

    def _take(self, key: object, outcome: T | WorkbenchError, asked: float) -> None:
        self._keep(key, outcome)
        self._staleness.restart(asked if self._lags else None)
        self._ready()
