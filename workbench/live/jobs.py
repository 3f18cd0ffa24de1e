"""Work off the GUI thread. Each `Worker` is one QThread on which the latest request wins."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Qt, QThread, Signal, Slot

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import Cancelled, watched

_log = logging.getLogger(__name__)
_REPORT_EVERY = 0.08  # Seconds. A signal for each step would starve the window.
_LONGEST_PAUSE = 0.05


@dataclass(eq=False)
class Job:
    work: Callable[["Job"], Any]
    deliver: Callable[[Any], None]  # Runs on the GUI thread, with the result or an exception.
    patience: float | None = None  # Seconds after which a newer request cancels it. None lets it finish.
    progress: float | None = None
    superseded: bool = False
    cancelled: bool = False
    started: float = 0.0
    _reported: float = 0.0
    _send: Callable[[Any], None] = field(default=lambda value: None, repr=False)

    @property
    def age(self) -> float:
        return perf_counter() - self.started

    def report(self, partial: Callable[[], Any]) -> None:
        """Deliver a result so far, unless one went out a moment ago."""
        if perf_counter() - max(self._reported, self.started) > _REPORT_EVERY:
            self._send(partial())
            self._reported = perf_counter()


class Worker(QThread):
    _arrived = Signal(object, object, bool)

    def __init__(self, crew: "Crew") -> None:
        super().__init__(crew)
        self._crew = crew
        self._wake = threading.Condition()
        self._waiting: Job | None = None
        self._closing = False
        self.jobs: list[Job] = []  # Submitted and not yet delivered. Only the GUI thread touches this.
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self.jobs)

    def submit(self, job: Job) -> None:
        if self._closing:
            return
        with self._wake:
            self.jobs = [earlier for earlier in self.jobs if earlier is not self._waiting]
            for earlier in self.jobs:
                earlier.superseded = True
            self.jobs.append(job)
            self._waiting = job
            self._wake.notify()
        if not self.isRunning():
            self.start()

    def cancel(self) -> None:
        """Nothing submitted so far will be delivered."""
        for job in self.jobs:
            job.cancelled = True

    def close(self) -> None:
        self.cancel()
        with self._wake:
            self._closing = True
            self._wake.notify()

    def run(self) -> None:
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._waiting or self._closing)
                job, self._waiting = self._waiting, None
            if job is None:
                return
            self._arrived.emit(job, self._perform(job), True)
            del job  # An idle thread must not keep a table alive.

    def _perform(self, job: Job) -> object:
        def at_checkpoint(share: float | None) -> None:
            if share is not None:
                job.progress = share
            if job.cancelled or (job.superseded and job.patience is not None and job.age > job.patience):
                job.cancelled = True
                raise Cancelled
            if not self._crew.free.is_set():
                self._crew.free.wait(_LONGEST_PAUSE)

        job.started, job._send = perf_counter(), lambda value: self._arrived.emit(job, value, False)
        try:
            with watched(at_checkpoint), np.errstate(all="ignore"):
                at_checkpoint(None)
                return job.work(job)
        except Cancelled:
            return None
        except WorkbenchError as error:
            return error.with_traceback(None)
        except MemoryError:
            return WorkbenchError("There is not enough memory for this.")
        except Exception as error:
            _log.exception("Background work failed")
            return error
        finally:
            job._send = lambda value: None

    @Slot(object, object, bool)
    def _deliver(self, job: Job, value: object, final: bool) -> None:
        if final and job in self.jobs:
            self.jobs.remove(job)
        if not job.cancelled:
            job.deliver(value)


class Crew(QObject):
    """All the workers of one window."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.free = threading.Event()
        self.free.set()
        self._workers: list[Worker] = []
        self._closed = False

    def hire(self) -> Worker:
        """Its thread starts with its first job."""
        self._workers.append(worker := Worker(self))
        if self._closed:
            worker.close()
        return worker

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self._workers)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Hold the workers at their next checkpoint, so that a frame need not fight them for the GIL."""
        was_free = self.free.is_set()
        self.free.clear()
        try:
            yield
        finally:
            if was_free:
                self.free.set()

    def close(self) -> None:
        """Qt aborts the process if a running thread is destroyed."""
        self._closed = True
        for worker in self._workers:
            worker.close()
        self.free.set()
        for worker in self._workers:
            worker.wait()
            worker.jobs.clear()
