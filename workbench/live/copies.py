"""Where unsaved work is kept. Each window locks its copies; one whose lock is free was left by a crash."""

import shutil
import time
import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QLockFile

from workbench.core.errors import WorkbenchError
from workbench.core.project.project import Edited, Lesson, Step
from workbench.live.storage import home

DISCARDED_DAYS = 30


class Copy:
    """The file of one window's unsaved work, and a note of the project that it belongs to."""

    def __init__(self, name: str = "") -> None:
        self.path = home() / "unsaved" / f"{name or uuid.uuid4().hex}.workbench"
        self.draft = self.path.with_suffix(".draft") / self.path.name  # Where the next copy is written.
        self._note = self.path.with_suffix(".origin")
        self._discarded = self.path.with_suffix(".discarded")
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # Only the death of its process frees it.

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    @property
    def origin(self) -> tuple[Path | None, str]:
        """The project's file, and its stamp."""
        words = (
            self._note.read_text(encoding="utf-8", errors="surrogateescape") if self._note.exists() else ""
        )
        path, _, stamp = words.partition("\0")
        return Path(path) if path else None, stamp

    def note_origin(self, origin: Path | None, stamp: str) -> None:
        self._note.write_text(f"{origin or ''}\0{stamp}", encoding="utf-8", errors="surrogateescape")

    @property
    def is_discarded(self) -> bool:
        return self._discarded.exists()

    def discard(self) -> None:
        """It is no longer offered, but can still be restored for some weeks."""
        with suppress(OSError):
            self._discarded.touch()

    def keep(self) -> None:
        with suppress(OSError):
            self._discarded.unlink(missing_ok=True)

    def expire(self) -> None:
        with suppress(OSError):
            if time.time() - self._discarded.stat().st_mtime > DISCARDED_DAYS * 86_400:
                self.remove()

    def remove(self) -> None:
        shutil.rmtree(self.draft.parent, ignore_errors=True)
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
            self._note.unlink(missing_ok=True)
        self.keep()


def abandoned_copies() -> list[Copy]:
    """The newest first."""
    found = []
    for copy in (Copy(path.stem) for path in (home() / "unsaved").glob("[0-9a-f]" * 32 + ".workbench")):
        if copy.claim():
            copy.expire()
            with suppress(OSError):
                found.append((copy.path.stat().st_mtime, copy))
            copy.release()
    return [copy for _, copy in sorted(found, key=lambda pair: -pair[0])]


def earlier_edits_file(lesson_name: str) -> Path:
    """It outlasts its window."""
    return home() / "lessons" / f"{lesson_name}.workbench"


def _asked(step: Step) -> object:
    """An answer is not kept for a question that has since changed."""
    return step.question and replace(step.question, explanation="")


def earlier_edits(lesson_name: str, lesson: Lesson) -> dict[int, Edited]:
    """By the steps' titles, since a later release may have reordered them."""
    from workbench.files.projects import load_project

    with suppress(WorkbenchError):
        if stored := load_project(earlier_edits_file(lesson_name))[0].lesson:
            edits = {(step.title, _asked(step)): step.edited for step in stored.steps}
            found = (
                edits.get((step.title, _asked(step))) or edits.get((step.title, None))
                for step in lesson.steps
            )
            return {place: own for place, own in enumerate(found) if own}
    return {}
