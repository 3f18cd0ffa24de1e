"""A window's exports. Each runs to its end, whatever else is asked for meanwhile."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.live.work.jobs import JobPool
from workbench.live.work.task import Task


class Exports(QObject):
    started = Signal()
    changed = Signal()
    failed = Signal(str)
    ended = Signal()  # The last one is over, and none has failed.

    def __init__(self, jobs: JobPool, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._tasks: dict[Path | None, Task] = {}  # The latest comes last.
        self._failures: list[str] = []
        # A task is idle for a moment between its stages, and before its last word.
        self._review = QTimer(self, singleShot=True, interval=0)
        self._review.timeout.connect(self._drop_finished)

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    @property
    def running(self) -> list[Task]:
        return [task for task in self._tasks.values() if task.title]

    @property
    def latest(self) -> Task | None:
        return next(reversed(self.running), None)

    @property
    def files(self) -> list[Path]:
        """The files that are still to be written."""
        return [path for path, task in self._tasks.items() if path and task.title]

    def task_for(self, path: Path | None) -> Task:
        """Return the task for a file, or with None for the clipboard. A later export there replaces it."""
        if (task := self._tasks.pop(path, None)) is None:
            task = Task(self._jobs, self)
            task.changed.connect(self.changed)
            task.changed.connect(self._review.start)
            task.failed.connect(self._fail)
            self.started.emit()
        self._tasks[path] = task
        return task

    def cancel(self) -> None:
        for task in self.running:
            task.cancel()

    def _fail(self, reason: str) -> None:
        self._failures.append(reason)
        self.failed.emit(reason)

    def _drop_finished(self) -> None:
        if not (finished := [path for path, task in self._tasks.items() if not task.title]):
            return
        for path in finished:
            self._tasks.pop(path).deleteLater()
        if self._tasks:
            return
        failures, self._failures = self._failures, []
        if failures:  # Again, since the word of another's success may have replaced it.
            self.failed.emit(" ".join(dict.fromkeys(failures)))
        else:
            self.ended.emit()
