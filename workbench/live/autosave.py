"""Keeps a copy of all unsaved work: the window's project, and the edits in each lesson."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import Cancelled
from workbench.core.project.project import Lesson
from workbench.live.copies import Copy, earlier_edits_file
from workbench.live.document import Work
from workbench.live.jobs import Job
from workbench.live.storage import home
from workbench.live.visit import Visit
from workbench.live.workspace import Workspace

_DELAY = 1_000  # Milliseconds from an edit to its copy.
_CELLS_A_MILLISECOND = 300  # A large table is copied less often.


class Autosave(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._queue = workspace, workspace.jobs.queue()
        self.copy = Copy()
        self._of_lessons: dict[Visit, Copy] = defaultdict(Copy)
        self._stored: dict[Visit, object] = {}  # Of built-in lessons: the edits as last written.
        self._guard = threading.Lock()  # A write may outlive its window, and must then leave nothing.
        self._warned = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.save_now)
        workspace.document.edited.connect(self._schedule)

    def adopt(self, copy: Copy) -> None:
        """Go on with a copy that has been claimed and restored, so that the work is never without one."""
        self._discard([self.copy])
        copy.keep()
        self.copy = copy
        self._schedule()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start(_DELAY + self._workspace.document.dataset.values.size // _CELLS_A_MILLISECOND)

    def save_now(self) -> None:
        tutor, built_in = self._workspace.tutor, self._edited_built_in()
        works: dict[Copy, Work | None] = dict.fromkeys(self._of_lessons.values())
        works |= {self._of_lessons[visit]: visit.as_project() for visit in tutor.unsaved_visits}
        works[self.copy] = tutor.own_work

        def write_all(job: Job) -> None:
            for copy, work in works.items():
                self._write(copy, work, job)
            for visit, lesson in built_in.items():
                with self._changing(job):
                    self._store(visit, lesson)

        self._queue.submit(Job(write_all, self._report))

    def _write(self, copy: Copy, work: Work | None, job: Job) -> None:
        from workbench.files.projects import save_project

        with self._changing(job):
            if not (work and work.modified):
                copy.remove()
                return
            copy.draft.parent.mkdir(parents=True, exist_ok=True)
            copy.claim()
            copy.note_origin(work.path, work.stamp)
        save_project(copy.draft, work.project, work.view)
        with self._changing(job):
            copy.draft.replace(copy.path)

    def _edited_built_in(self) -> dict[Visit, Lesson]:
        lessons = {
            visit: visit.with_work(earlier_too=True)
            for visit in self._workspace.tutor.visits
            if visit.name and any(work.history.done or work.history.undone for work in visit.steps.values())
        }
        return {visit: lesson for visit, lesson in lessons.items() if lesson != self._stored.get(visit)}

    def _store(self, visit: Visit, lesson: Lesson) -> None:
        from workbench.files.projects import save_project

        path, first = earlier_edits_file(visit.name), lesson.steps[0]
        path.parent.mkdir(parents=True, exist_ok=True)
        save_project(path, replace(first.project, lesson=lesson), first.view)
        self._stored[visit] = lesson

    @contextmanager
    def _changing(self, job: Job) -> Iterator[None]:
        with self._guard:
            if job.cancelled:
                raise Cancelled
            try:
                yield
            except OSError as error:
                raise WorkbenchError(f"“{home()}”: {error.strerror}.") from None

    def _report(self, outcome: object) -> None:
        if isinstance(outcome, Exception) and not self._warned:
            self._warned = True
            self._workspace.warn(f"Autosave is not working, so save your work yourself. {outcome}")

    def _discard(self, copies: list[Copy]) -> None:
        self._queue.cancel()
        with self._guard:
            for copy in copies:
                copy.remove()
                copy.release()

    def close(self) -> None:
        self._timer.stop()
        self._discard([self.copy, *self._of_lessons.values()])
        for visit, lesson in self._edited_built_in().items():
            with suppress(OSError, WorkbenchError):  # There is no window left to say so in.
                self._store(visit, lesson)
