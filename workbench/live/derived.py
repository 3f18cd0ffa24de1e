"""Something that a view computes from the scene, remembered until its inputs change."""

import weakref
from collections.abc import Callable
from time import perf_counter, thread_time
from typing import Generic, TypeVar

import numpy as np
from PySide6.QtCore import QTimer

from workbench.core.data.dataset import Dataset
from workbench.core.errors import WorkbenchError
from workbench.core.models.fitting import Fit
from workbench.core.objectives.base import Objective
from workbench.live.jobs import Crew, Job

T = TypeVar("T")

INLINE_WORK = 400_000  # Array elements that can be worked through within a frame.
_NOTHING = object()
_LARGE = (Dataset, Fit, Objective)


def _weakened(key: object) -> object:
    """A key must not keep an old table alive."""
    if isinstance(key, tuple):
        return tuple(weakref.ref(part) if isinstance(part, _LARGE) else part for part in key)
    return weakref.ref(key) if isinstance(key, _LARGE) else key


class Derived(Generic[T]):
    def __init__(self, crew: Crew, ready: Callable[[], None]) -> None:
        self._worker, self._ready = crew.hire(), ready
        self._wanted: object = _NOTHING
        self._have: object = _NOTHING
        self._subject: object = _NOTHING
        self._value: T | None = None
        self._is_put_off = False
        self._reminder: QTimer | None = None
        self._done_at = self._took = 0.0

    @property
    def is_current(self) -> bool:
        return self._have is self._wanted and not self._is_put_off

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
        key = _weakened(key)
        if subject != self._subject:
            self.forget()
            self._subject = subject
        self._is_put_off = key != self._wanted and rest > 0 and work > INLINE_WORK and self._value is not None
        self._is_put_off &= self._worker.busy or perf_counter() < self._done_at + rest * self._took
        if self._is_put_off:
            self._ask_again(rest * self._took)
        elif key != self._wanted:
            self._wanted = key
            if work <= INLINE_WORK:
                self._worker.cancel()
                self._value = None
                with np.errstate(all="ignore"):
                    self._value, self._have = compute(), key
            else:
                self._worker.submit(
                    Job(lambda job: self._timed(compute), lambda value: self._take(key, value), patience)
                )
        return self._value

    def _ask_again(self, seconds: float) -> None:
        if self._reminder is None:
            self._reminder = QTimer(self._worker, singleShot=True)
            self._reminder.timeout.connect(self._ready)
        self._reminder.start(round(1000 * seconds) + 1)

    def _timed(self, compute: Callable[[], T]) -> T:
        began = thread_time()
        value = compute()
        self._done_at, self._took = perf_counter(), thread_time() - began
        return value

    def forget(self) -> None:
        self._worker.cancel()
        self._wanted = self._have = _NOTHING
        self._value = None

    def _take(self, key: object, value: T | Exception) -> None:
        self._value, self._have = None if isinstance(value, Exception) else value, key
        self._ready()
        if isinstance(value, Exception) and not isinstance(value, WorkbenchError):
            raise value
