"""The edits and answers in the built-in lessons. They outlast their window, and all windows share them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

from PySide6.QtCore import QLockFile

from workbench.core.errors import WorkbenchError
from workbench.core.project.project import Edited, Lesson, Project, Step
from workbench.core.project.question import Answer
from workbench.live.keeping.storage import home
from workbench.live.lessons.visit import Visit
from workbench.live.state.asking import Asking

_LONGEST_WRITE = 3_000  # Milliseconds. An older lock was left by a crash.


class StepEdit(NamedTuple):
    """A built-in lesson's step, as one window has it."""

    scene: Project
    edited: Edited | None
    asking: Asking | None
    answers_seen: tuple[Answer | None, ...]  # All that the step has held in this window.

    @classmethod
    def of(cls, visit: Visit, place: int) -> Self:
        work = visit.work_at(place)
        changes = (*work.history.done, *work.history.undone)
        seen = tuple(side.answer for change in changes for side in (change.before, change.after))
        return cls(work.project, visit.edited(place), work.asking, seen)

    def would_erase_answer(self, stored: Edited | None) -> bool:
        """Return whether this edit would replace another window's answer with no answer."""
        if not (stored and self._is_answered(stored.project)) or self._is_answered(self.scene):
            return False
        return stored.project.answer not in self.answers_seen

    def _is_answered(self, scene: Project) -> bool:
        return bool(self.asking and self.asking.is_answered(scene) and not self.asking.is_open(scene))


def _file(lesson_name: str) -> Path:
    return home() / "lessons" / f"{lesson_name}.workbench"


def _asked(step: Step) -> object:
    """Return what identifies a step's question, so that no answer is kept for one that has changed."""
    return step.question and replace(step.question, explanation="")


def earlier_edits(lesson_name: str, lesson: Lesson) -> dict[int, Edited]:
    """Return the stored edits by the step's place.

    Steps are matched by their titles, since a later release may have reordered them.
    """
    from workbench.files.projects import load_project

    with suppress(WorkbenchError):
        if stored := load_project(_file(lesson_name))[0].lesson:
            edits = {(step.title, _asked(step)): step.edited for step in stored.steps}
            found = (
                edits.get((step.title, _asked(step))) or edits.get((step.title, None))
                for step in lesson.steps
            )
            return {place: edited for place, edited in enumerate(found) if edited}
    return {}


def remember(lesson_name: str, lesson: Lesson, edits: Mapping[int, StepEdit]) -> None:
    """Write these steps among what the file holds now, which another window may have changed."""
    from workbench.files.projects import save_project

    path, first = _file(lesson_name), lesson.steps[0]
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(_LONGEST_WRITE)
    if not lock.tryLock(2 * _LONGEST_WRITE):
        raise WorkbenchError(f"“{path}” cannot be written.")
    try:
        stored = earlier_edits(lesson_name, lesson)
        merged = stored | {
            place: edit.edited
            for place, edit in edits.items()
            if not edit.would_erase_answer(stored.get(place))
        }
        steps = tuple(replace(step, edited=merged.get(place)) for place, step in enumerate(lesson.steps))
        save_project(path, replace(first.project, lesson=replace(lesson, steps=steps)), first.view)
    finally:
        lock.unlock()
