"""A whole class's answers to one question, and one student's work laid over the lecturer's lesson."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from workbench.core.errors import WorkbenchError
from workbench.core.project.lesson import MAX_TITLE
from workbench.core.project.project import Edited, Lesson, Step
from workbench.core.project.question import Answer
from workbench.core.questions.attempt import Attempt
from workbench.core.questions.hand_in import HandIn
from workbench.core.questions.marking import Key, Mark, key_of


class Judged(NamedTuple):
    student: str
    answer: Answer
    mark: Mark
    own_key: Any = None  # A `Key`'s value, if this student's data is not the lecturer's.


@dataclass(frozen=True, eq=False)
class ClassAnswers:
    written: Attempt  # The lecturer's scene, fitted as far as its key needs.
    key: Key | None
    problem: str  # Why there is no key.
    judged: Sequence[Judged]
    unmarked: int

    @classmethod
    def of(cls, step: Step, marks: Sequence[Judged | WorkbenchError]) -> Self:
        written, judged = Attempt.as_written(step), [one for one in marks if isinstance(one, Judged)]
        try:
            return cls(written, key_of(written), "", judged, len(marks) - len(judged))
        except WorkbenchError as error:
            return cls(written, None, str(error), judged, len(marks) - len(judged))

    @property
    def answered(self) -> list[Judged]:
        return [one for one in self.judged if one.mark.is_right is not None]

    @property
    def has_own_data(self) -> bool:
        return any(one.own_key is not None for one in self.judged)

    @property
    def tally(self) -> str:
        found = Counter(one.mark.is_right for one in self.judged)
        rare = {"unanswered": found[None], "not marked": self.unmarked}
        parts = {"right": found[True], "wrong": found[False]} | {k: n for k, n in rare.items() if n}
        return " · ".join(f"{amount:,} {word}" for word, amount in parts.items())


def with_work_of(lesson: Lesson, own: HandIn) -> Lesson:
    """On that student's data, with every answer committed, so that the verdicts show."""
    steps = list(lesson.as_written().steps)
    for place in lesson.asking:
        step = own.step(lesson, place)
        assert step.question
        project = step.edited.project if step.edited else step.project
        answer = replace(project.answer or Answer(), committed=True)
        edited = Edited(replace(project, answer=answer), step.view)
        steps[place] = replace(step, edited=edited, question=replace(step.question, personal=False))
    title = f"{' '.join(own.student.split())[:40]} – {lesson.title}"[:MAX_TITLE]
    return replace(lesson, title=title, steps=tuple(steps), place=min(lesson.asking))
