"""One long piece of work that the user asked for, with progress and a way to cancel it."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.core.errors import WorkbenchError
from workbench.live.worker import Crew, Job

T = TypeVar("T")


class Task(QObject):
    changed = Signal()
    failed = Signal(str)

    def __init__(self, crew: Crew, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = crew.hire()
        self._job: Job | None = None
        self.title = ""  # Empty when there is no work.
        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(self.changed)

    @property
    def progress(self) -> float:
        return (self._job and self._job.progress) or 0.0

    def start(self, title: str, work: Callable[[], T], done: Callable[[T], None]) -> None:
        """Any earlier work is cancelled."""

        def deliver(value: T | Exception) -> None:
            self.cancel()
            if isinstance(value, WorkbenchError):
                self.failed.emit(str(value))
            elif isinstance(value, Exception):
                self.failed.emit(f"{title.rstrip('…')} failed unexpectedly. Your work is unchanged.")
            else:
                done(value)

        self._worker.cancel()
        self.title, self._job = title, Job(lambda job: work(), deliver)
        self._worker.submit(self._job)
        self._ticker.start()
        self.changed.emit()

    def cancel(self) -> None:
        self._worker.cancel()
        self.title, self._job = "", None
        self._ticker.stop()
        self.changed.emit()
