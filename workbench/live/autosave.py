"""Keeps a copy of unsaved work. Each window locks its own; a copy whose lock is free was left by a crash."""

import shutil
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import Cancelled
from workbench.live.jobs import Job
from workbench.live.storage import home
from workbench.live.workspace import Workspace

_DELAY = 1_000  # Milliseconds from an edit to its copy.
_CELLS_A_MILLISECOND = 300  # A large table is copied less often.


class Copy:
    """The file of one window's unsaved work, and a note of the project that it belongs to."""

    def __init__(self, name: str = "") -> None:
        self.path = home() / "unsaved" / f"{name or uuid.uuid4().hex}.workbench"
        self.draft = self.path.with_suffix(".draft") / self.path.name  # Where the next copy is written.
        self._note = self.path.with_suffix(".origin")
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # Only the death of its process frees it.

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    @property
    def origin(self) -> Path | None:
        words = (
            self._note.read_text(encoding="utf-8", errors="surrogateescape") if self._note.exists() else ""
        )
        return Path(words) if words else None

    def note_origin(self, origin: Path | None) -> None:
        self._note.write_text(str(origin or ""), encoding="utf-8", errors="surrogateescape")

    def remove(self) -> None:
        shutil.rmtree(self.draft.parent, ignore_errors=True)
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
            self._note.unlink(missing_ok=True)


def abandoned_copies() -> list[Copy]:
    """The newest first."""
    found = []
    for copy in (Copy(path.stem) for path in (home() / "unsaved").glob("[0-9a-f]" * 32 + ".workbench")):
        if copy.claim():
            with suppress(OSError):
                found.append((copy.path.stat().st_mtime, copy))
            copy.release()
    return [copy for _, copy in sorted(found, key=lambda pair: -pair[0])]


class Autosave(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._queue = workspace, workspace.jobs.queue()
        self.copy = Copy()
        self._guard = threading.Lock()  # A write may outlive its window, and must then leave nothing.
        self._warned = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.save_now)
        workspace.document.edited.connect(self._schedule)

    def adopt(self, copy: Copy) -> None:
        """Go on with a copy that has been claimed and restored, so that the work is never without one."""
        self._discard()
        self.copy = copy

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start(_DELAY + self._workspace.document.dataset.values.size // _CELLS_A_MILLISECOND)

    def save_now(self) -> None:
        work, copy = self._workspace.document.own_work, self.copy

        def remove(job: Job) -> None:
            with self._changing(copy, job):
                copy.remove()

        def write(job: Job) -> None:
            from workbench.files.projects import save_project

            with self._changing(copy, job):
                copy.draft.parent.mkdir(parents=True, exist_ok=True)
                copy.claim()
                copy.note_origin(work.path)
            save_project(copy.draft, work.project, work.view)
            with self._changing(copy, job):
                copy.draft.replace(copy.path)

        self._queue.submit(Job(write if work.modified else remove, self._report))

    @contextmanager
    def _changing(self, copy: Copy, job: Job) -> Iterator[None]:
        with self._guard:
            if job.cancelled:
                raise Cancelled
            try:
                yield
            except OSError as error:
                raise WorkbenchError(f"“{copy.path.parent}”: {error.strerror}.") from None

    def _report(self, outcome: object) -> None:
        if isinstance(outcome, Exception) and not self._warned:
            self._warned = True
            self._workspace.warn(f"Autosave is not working, so save your work yourself. {outcome}")

    def _discard(self) -> None:
        self._queue.cancel()
        with self._guard:
            self.copy.remove()
            self.copy.release()

    def close(self) -> None:
        self._timer.stop()
        self._discard()
