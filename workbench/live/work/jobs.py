"""Work off the GUI thread: one `JobPool` a window, with queues in which the latest request wins."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Literal, TypeVar

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import Cancelled, watched
from workbench.core.models.setup import MAX_SETUPS
from workbench.core.spreading import spreading
from workbench.helper.job import Job
from workbench.helper.pool import HelperPool
from workbench.live.work.threads import ThreadGroup

T = TypeVar("T")
Lane = Literal["fit", "quick", "slow", "background"]

# Each lane has threads of its own, so that a job never waits for one of a slower kind.
THREADS: dict[Lane, int] = {
    "fit": MAX_SETUPS,  # All may be endless, and all must stream.
    "quick": 4,  # What a frame waits for, and files.
    "slow": 2,  # View work that can take seconds.
    "background": 2,  # Work that can take for ever. It shows its progress, and Stop ends it.
}

# In seconds.
_MOMENT = 0.3  # Background work that ends sooner shows no progress.
_CLOSE_WITHIN = 0.5


class Stopped(WorkbenchError):
    """The outcome of background work that the user stopped."""


class UnexpectedError(WorkbenchError):
    """The outcome of work that met a bug."""

    def __init__(self, cause: Exception) -> None:
        super().__init__("This failed unexpectedly. Your work is unchanged.")
        self.cause: Exception | None = cause


def attempt(work: Callable[[], T]) -> T | WorkbenchError:
    """Return the result or the failure, as a value. Pass it to `report_unexpected` on the GUI thread."""
    try:
        with np.errstate(all="ignore"):
            return work()
    except WorkbenchError as error:
        return error.with_traceback(None)
    except MemoryError:
        return WorkbenchError("There is not enough memory for this.")
    except Exception as error:
        return UnexpectedError(error)


def report_unexpected(outcome: object) -> None:
    """Report a bug behind this outcome, but only once, even if it is raised and caught again."""
    if isinstance(outcome, UnexpectedError) and (cause := outcome.cause):
        outcome.cause = None
        sys.excepthook(type(cause), cause, cause.__traceback__)


@dataclass(eq=False)
class JobQueue:
    """A queue in which one job runs at a time, and only the latest waits."""

    pool: "JobPool"
    lane: Lane

    @property
    def busy(self) -> bool:
        return self in self.pool._jobs.values()

    def submit(self, job: Job) -> None:
        self.pool._submit(self, job)

    def cancel(self) -> None:
        """Cancel the jobs, so that nothing submitted so far will be delivered."""
        self.pool._cancel(self)


class JobPool(QObject):
    progressed = Signal()  # Now and then while there is background work, and once after it.
    closing = Signal()
    _arrived = Signal(object, object, bool)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs: dict[Job, JobQueue] = {}  # Not yet delivered. Only the GUI thread touches this.
        self._threads: dict[Lane, ThreadGroup[Job]] = {
            lane: ThreadGroup(most, self._perform, self) for lane, most in THREADS.items()
        }
        self._helpers = HelperPool()
        self.helper = self._helpers.first  # It does nothing until it is started.
        self._closed = False
        self._background_since = 0.0
        self._ticker = QTimer(self, interval=200)
        self._ticker.timeout.connect(self._tick)
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def queue(self, lane: Lane = "quick") -> JobQueue:
        return JobQueue(self, lane)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    @property
    def background(self) -> list[Job]:
        return [job for job, queue in self._jobs.items() if queue.lane == "background" and not job.cancelled]

    @property
    def background_progress(self) -> list[float | None]:
        """The share done of each background job, if known. It is empty until the work has lasted a moment."""
        lasted = perf_counter() - self._background_since
        return [job.progress for job in self.background] if lasted > _MOMENT else []

    def stop_background(self) -> None:
        for queue, job in {self._jobs[job]: job for job in self.background}.items():  # The latest of each.
            queue.cancel()
            job.deliver(Stopped("This was stopped."))

    def close(self) -> None:
        """End all work within a bounded time, even if a job never reaches a checkpoint."""
        self._closed, deadline = True, perf_counter() + _CLOSE_WITHIN
        for queue in set(self._jobs.values()):
            queue.cancel()
        self._jobs.clear()
        self._ticker.stop()
        for threads in self._threads.values():
            threads.close()
        self._helpers.close()
        self.closing.emit()
        for threads in self._threads.values():
            threads.join(deadline)

    def _jobs_of(self, queue: JobQueue) -> list[Job]:
        return [job for job, owner in self._jobs.items() if owner is queue]

    def _submit(self, queue: JobQueue, job: Job) -> None:
        if self._closed:
            return
        if queue.lane == "background" and not self.background:
            self._background_since = perf_counter()
            self._ticker.start()
        for earlier in self._jobs_of(queue):
            earlier.superseded = True
        self._jobs[job] = queue
        if replaced := self._threads[queue.lane].put(queue, job):
            del self._jobs[replaced]

    def _cancel(self, queue: JobQueue) -> None:
        for job in self._jobs_of(queue):
            job.cancelled = True
        if waiting := self._threads[queue.lane].withdraw(queue):
            del self._jobs[waiting]

    def _tick(self) -> None:
        if not self.background:
            self._ticker.stop()
        self.progressed.emit()

    def _perform(self, job: Job) -> None:
        """Run a job. This is called on a thread of its lane."""

        def send(value: object, final: bool = False) -> None:
            if not self._closed:  # Else the pool may have been deleted.
                self._arrived.emit(job, value, final)

        job.begin(send)
        try:
            with watched(job.at_checkpoint), spreading(self._helpers.spread):
                job.at_checkpoint(None)
                send(attempt(lambda: job.work(job)), final=True)
        except Cancelled:
            send(None, final=True)
        finally:
            job.end()

    @Slot(object, object, bool)
    def _deliver(self, job: Job, value: object, final: bool) -> None:
        if final:
            self._jobs.pop(job, None)
        if not job.cancelled:
            job.deliver(value)
        report_unexpected(value)
