"""A step's question as it binds a document: what it hides, what it locks, and whether it is answered."""

from dataclasses import dataclass, replace
from functools import cached_property

from workbench.core.project.project import Project, Step
from workbench.core.project.question import Drawing, Homework, Lock, Number, Question
from workbench.core.project.view import Limits
from workbench.live.state.veil import Veil


@dataclass(frozen=True, eq=False)
class Asking:
    step: Step  # As written, on the student's own data.
    question: Question
    homework: Homework | None = None
    handed_in: bool = False  # A lecturer is looking at a student's work.

    def is_students(self, project: Project) -> bool:
        """Whether the answer is the one that was handed in, and not the lecturer's own try."""
        return bool(self.handed_in and self.step.edited and project.answer == self.step.edited.project.answer)

    @property
    def needs_id(self) -> bool:
        return self.homework is not None and not self.homework.student

    @property
    def target(self) -> str:
        """What is to be drawn, if anything."""
        return self.question.target if isinstance(self.question, Drawing) else ""

    @cached_property
    def window(self) -> Limits:
        """A drawn boundary is judged within this part of the data plot."""
        from workbench.core.questions.attempt import Attempt

        return Attempt.as_written(self.step).window

    def is_open(self, project: Project) -> bool:
        """Homework stays open, so that answers can be revised."""
        return self.homework is not None or not (project.answer and project.answer.committed)

    def is_answered(self, project: Project) -> bool:
        """To reveal the outcome is not to answer, and nor is a dot for a boundary."""
        from workbench.core.questions.marking import differences
        from workbench.core.questions.strokes import is_dot

        if self.question.is_about_edits:
            return bool(differences(self.step, project))
        answer = project.answer
        if answer and self.target == "boundary":
            return not all(is_dot(stroke, self.window) for stroke in answer.strokes)
        return bool(answer and (answer.choice is not None or answer.number is not None or answer.strokes))

    @property
    def veil(self) -> Veil | None:
        question, step = self.question, self.step
        if question.hides == "nothing":
            return None
        until = "in homework" if self.homework else "until you answer"
        if question.hides == "next" or self.target == "next-step":  # The click needs the Weights plot.
            return Veil(f"What comes next is hidden {until}.", cuts=True, step=step.view.step)
        shown = {setup.id for setup in step.project.setups} if question.hides == "model" else set()
        shown.discard(step.project.setup(step.view.setup).id)
        if isinstance(question, Number) and question.quantity:
            shown -= {question.quantity.setup}
        return Veil(f"Hidden {until}.", frozenset(shown))

    @property
    def locks(self) -> tuple[Lock, ...]:
        return ("data", "settings") if self.needs_id else self.question.locks

    def objection(self, before: Project, after: Project) -> str:
        """Why this edit may not be made while the question is open, if so."""
        from workbench.core.questions.marking import differences

        changed = differences(replace(self.step, project=before), after)
        return next((self.why_locked(lock) for lock in changed if lock in self.locks), "")

    def why_locked(self, lock: Lock) -> str:
        if self.needs_id:
            return "Type your student id first."
        what = "The points are" if lock == "data" else "The settings are"
        return f"{what} locked {'for this question' if self.homework else 'until you answer'}."
