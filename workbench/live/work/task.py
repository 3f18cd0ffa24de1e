"""One long piece of work that the user asked for, with progress and a way to cancel it."""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.core.errors import WorkbenchError
from workbench.helper.job import Job
from workbench.live.work.jobs import JobPool, UnexpectedError, attempt, report_unexpected

T = TypeVar("T")
# Work for the GUI thread that yields, with its progress if known, whenever the window should have a turn.
Steps = Generator[float | None, None, T]


class Task(QObject):
    changed = Signal()
    failed = Signal(str)

    def __init__(self, jobs: JobPool, parent: QObject) -> None:
        super().__init__(parent)
        self._queue = jobs.queue()
        self._job: Job | None = None
        self.title = ""  # Empty when there is no work.
        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(self.changed)
        self._steps: tuple[Steps[Any], Job] | None = None
        self._stepper = QTimer(self, interval=3)
        self._stepper.timeout.connect(self._step)
        jobs.closing.connect(self.cancel)  # Its steps may hold an export, which has threads of its own.

    @property
    def progress(self) -> float:
        return (self._job and self._job.progress) or 0.0

    def start(self, title: str, work: Callable[[], T], done: Callable[[T], None]) -> None:
        """Start work on a thread, and cancel any earlier work."""
        self._queue.submit(self._begin(title, work, done))

    def start_steps(self, title: str, steps: Steps[T], done: Callable[[T], None]) -> None:
        job = self._begin(title, lambda: None, done)
        self._steps = steps, job
        self._stepper.start()

    def _step(self) -> None:
        assert self._steps
        steps, job = self._steps

        def advance() -> StopIteration | None:
            try:
                job.progress = next(steps) or job.progress
            except StopIteration as end:
                return end
            return None

        if outcome := attempt(advance):
            job.deliver(outcome.value if isinstance(outcome, StopIteration) else outcome)
            report_unexpected(outcome)

    def _begin(self, title: str, work: Callable[[], object], done: Callable[[T], None]) -> Job:
        def deliver(value: T | WorkbenchError) -> None:
            self.cancel()
            if isinstance(value, UnexpectedError):
                self.failed.emit(f"{title.rstrip('…')} failed unexpectedly. Your work is unchanged.")
            elif isinstance(value, WorkbenchError):
                self.failed.emit(str(value))
            else:
                done(value)

        self.cancel()
        self.title, self._job = title, Job(lambda job: work(), deliver)
        self._ticker.start()
        self.changed.emit()
        return self._job

    def cancel(self) -> None:
        self._queue.cancel()
        self.title, self._job = "", None
        self._ticker.stop()
        self._stepper.stop()
        if self._steps:
            self._steps[0].close()
            self._steps = None
        self.changed.emit()
