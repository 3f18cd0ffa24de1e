"""From a lecturer's lesson to the students' copy, and from that to one student's own data."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.interrupt import as_part
from workbench.core.project.project import Lesson, Project, Step, ValidationSplit
from workbench.core.project.question import Homework
from workbench.core.questions.identities import identified
from workbench.core.questions.marking import key_of, question_of
from workbench.core.questions.stamps import digest
from workbench.core.questions.step_scene import StepScene

SAMPLE_STUDENTS = 20
_FEWEST_TO_SAMPLE = 20  # Rows. Fewer were placed with care, and each one matters.


def plain_id(student: str) -> str:
    """Return the text that seeds a student's data.

    Stored ids rely on it, so new rules belong in `tidy_id`.
    """
    return "".join(unicodedata.normalize("NFKC", student).casefold().split())


def students_copy(lesson: Lesson) -> Lesson:
    if lesson.homework:
        raise WorkbenchError("This is already a students’ copy. Use the lecturer’s own lesson.")
    if not lesson.asking:
        raise WorkbenchError("The lesson has no question. Add one in the lesson editor.")
    lesson = identified(lesson)
    steps = (
        # What there is to try after an answer may give it away, and homework never shows it.
        replace(step, question=step.question.without_key(), notes="", task="")
        if step.question
        else replace(step, notes="")
        for step in lesson.steps
    )
    return replace(lesson, steps=tuple(steps), homework=Homework()).as_written()


def own_data(project: Project, student: str) -> Project:
    """Return the project on one student's data.

    Drawn points are drawn again, and those that the author added stay. Of other rows, a tenth goes.
    """
    dataset, generator = project.dataset, project.generator
    seed = int.from_bytes(digest(plain_id(student), generator.seed if generator else 0)[:4])
    if generator and np.array_equal(dataset.ids[: generator.size], np.arange(generator.size)):
        first, drawn = slice(generator.size), generator.draw()
        if drawn.columns == dataset.columns and np.allclose(drawn.values, dataset.values[first]):
            generator, rows = replace(generator, seed=seed), np.arange(generator.size)
            drawn = generator.draw()
            dataset = dataset.with_values(rows, range(len(drawn.columns)), drawn.values)
            project = replace(
                project, dataset=dataset.with_masks(rows, drawn.labels.masks), generator=generator
            )
            return project.with_split(project.split) if project.split.is_random else project
    if len(dataset) < _FEWEST_TO_SAMPLE:
        return project
    left_out = ValidationSplit(fraction=0.1, seed=seed).apply(dataset).held_out
    name = f"{dataset.name or 'Points'}, your own nine tenths"
    return replace(project, dataset=replace(dataset.take(~left_out), name=name), generator=None)


def step_for(step: Step, student: str) -> Step:
    """Return the step on a student's data, or as written if there is no id or all get the same data."""
    if not (plain_id(student) and step.question and step.question.personal):
        return step
    return replace(step, project=own_data(step.project, student))


def doubts(step: Step) -> Iterator[str]:
    """Yield why the question has no clear answer: as written, or for some of a few made-up students."""
    try:
        key_of(StepScene.as_written(step))
    except WorkbenchError as error:
        yield str(error)
        return
    if step_for(step, "student").project is step.project:
        return
    reasons: list[str] = []
    for student in range(SAMPLE_STUDENTS):
        with as_part(student, SAMPLE_STUDENTS):
            reasons += _doubt(StepScene.as_written(step_for(step, f"student {student}")))
    for reason in dict.fromkeys(reasons):
        yield f"For {reasons.count(reason)} of {SAMPLE_STUDENTS} trial students: {reason}"


def _doubt(written: StepScene) -> list[str]:
    try:
        key_of(written)
    except WorkbenchError as error:
        return [str(error)]
    if not question_of(written.step).is_about_the_end:
        return []
    unclear = {"no-optimum": "has no optimum", "diverged": "diverges"}
    return [f"{fit.setup.title} {unclear[fit.outcome]}." for fit in written.fitted if fit.outcome in unclear]
