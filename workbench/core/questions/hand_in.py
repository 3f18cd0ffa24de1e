"""What a student hands in: answers, and for a goal the changes made. It holds no marks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.project.history import Change
from workbench.core.project.project import Edited, Lesson, Project, Step
from workbench.core.project.question import Answer
from workbench.core.questions.homework import plain_id, step_for


class Changes(NamedTuple):
    """Only the rows that differ, since another computer may draw the same points with other last digits."""

    scene: Project  # With the rows that were added or changed; or with all, if `gone` is None.
    gone: tuple[int, ...] | None  # The ids of the rows that were removed or changed.

    @classmethod
    def between(cls, written: Project, edited: Project) -> Self:
        old, new = written.dataset, edited.dataset
        # Another student's rows may have labels for which the edited table has no room.
        loses_labels = len(new.classes) < len(old.classes) or old.labels.multilabel > new.labels.multilabel
        change = Change.between("", written, edited, whole=old.columns != new.columns or loses_labels)
        return cls(change.after, None if change.whole else tuple(change.before.dataset.ids.tolist()))

    def applied(self, written: Project) -> Project:
        added, dataset = self.scene.dataset, written.dataset
        if self.gone is None:
            return self.scene
        if added.columns != dataset.columns:
            raise WorkbenchError("Its points do not belong to this lesson’s data.")
        gone = dataset.take(np.isin(dataset.ids, [*self.gone, *added.ids]))
        project = Change("", replace(written, dataset=gone), self.scene).apply(written)
        labels = project.dataset.labels
        has_one_each = (labels.membership.sum(axis=1) == 1).all()
        if int(labels.masks.max(initial=0)) >> len(labels.classes) or not (labels.multilabel or has_one_each):
            raise WorkbenchError("Its classes do not belong to this lesson’s data.")
        return project


class Reply(NamedTuple):
    answer: Answer
    changes: Changes | None = None


@dataclass(frozen=True)
class HandIn:
    fingerprint: str
    title: str  # Of the lesson.
    student: str
    time: str  # By the student's own clock.
    replies: Mapping[int, Reply]  # By the step's place.

    @classmethod
    def of(cls, lesson: Lesson, time: str) -> Self:
        """From the students' copy, with a student's work in it."""
        if not (lesson.homework and plain_id(student := lesson.homework.student)):
            raise WorkbenchError("Type your student id first.")
        replies = {}
        for place, step in lesson.asking.items():
            if step.edited and step.question:
                edited, written = step.edited.project, step_for(step, student).project
                changes = Changes.between(written, edited) if step.question.is_about_edits else None
                replies[place] = Reply(edited.answer or Answer(), changes)
        return cls(lesson.homework.fingerprint, lesson.title, student, time, replies)

    def step(self, lesson: Lesson, place: int) -> Step:
        """That step of the lecturer's lesson on this student's data, with their work as its edit."""
        step = step_for(replace(lesson.steps[place], edited=None), self.student)
        if (reply := self.replies.get(place)) is None:
            return step
        project = reply.changes.applied(step.project) if reply.changes else step.project
        return replace(step, edited=Edited(replace(project, answer=reply.answer), step.view))
