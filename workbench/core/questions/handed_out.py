"""What an author's edits would do to the marks of students who already have the lesson."""

from workbench.core.project.project import Lesson
from workbench.core.project.question import new_id
from workbench.core.project.stamp import Stamp
from workbench.core.questions.identities import identified
from workbench.core.questions.stamps import change_since, stamp_of


class HandedOut:
    """The questions as students may already have them.

    A file does not tell whether it was assigned, so any question that was not written just now may be.
    """

    def __init__(self) -> None:
        self._stamps: dict[str, Stamp] = {}  # By the question's id.
        self._drafts: set[str] = set()

    def new_draft(self) -> str:
        """Return the id for a question that no student has yet."""
        self._drafts.add(draft := new_id())
        return draft

    def note_assigned(self, lesson: Lesson) -> None:
        for step in identified(lesson).asking.values():
            stamp = stamp_of(step)
            self._stamps[stamp.question] = stamp
            self._drafts.discard(stamp.question)

    def warning(self, lesson: Lesson | None, place: int) -> str:
        """Return what the edits of a step would do to its marks, or "".

        A question that is seen for the first time is taken to be as the students have it.
        """
        asking = identified(lesson).asking if lesson else {}
        for step in asking.values():
            if step.question and step.question.id not in self._stamps.keys() | self._drafts:
                self._stamps[step.question.id] = stamp_of(step)
        if not (place in asking and (question := asking[place].question) and question.id in self._stamps):
            return ""
        then, lead = self._stamps[question.id], "If students already have this question"
        if change := change_since(then, asking[place]):
            return f"{lead}, their answers to it cannot be marked: {change}. Undo, or assign it again."
        if len(question.offered) < len(then.options):
            return f"{lead}, those who chose a removed option get no mark for it."
        return ""
