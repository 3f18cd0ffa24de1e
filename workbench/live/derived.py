"""Something that a view computes from the scene, remembered until its inputs change."""

from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.live.worker import Crew, Job

T = TypeVar("T")

INLINE_WORK = 400_000  # Array elements that can be worked through within a frame.
_NOTHING = object()


class Derived(Generic[T]):
    def __init__(self, crew: Crew, ready: Callable[[], None]) -> None:
        self._worker, self._ready = crew.hire(), ready
        self._wanted: object = _NOTHING
        self._have: object = _NOTHING
        self._subject: object = _NOTHING
        self._value: T | None = None

    @property
    def is_current(self) -> bool:
        return self._have is self._wanted

    def get(
        self,
        key: object,
        compute: Callable[[], T],
        *,
        work: float = 0,
        subject: object = None,
        patience: float | None = None,
    ) -> T | None:
        """The value for this key. Small work is done at once; other work goes to a thread.

        Until that is done the previous value stands in, provided that it was about the same `subject`.
        """
        if subject != self._subject:
            self.forget()
            self._subject = subject
        if key != self._wanted:
            self._wanted = key
            if work <= INLINE_WORK:
                self._worker.cancel()
                self._value = None
                with np.errstate(all="ignore"):
                    self._value, self._have = compute(), key
            else:
                self._worker.submit(
                    Job(lambda job: compute(), lambda value: self._take(key, value), patience)
                )
        return self._value

    def forget(self) -> None:
        self._worker.cancel()
        self._wanted = self._have = _NOTHING
        self._value = None

    def _take(self, key: object, value: T | Exception) -> None:
        self._value, self._have = None if isinstance(value, Exception) else value, key
        self._ready()
        if isinstance(value, Exception) and not isinstance(value, WorkbenchError):
            raise value
