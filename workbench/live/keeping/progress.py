"""A learner's answers to the built-in lessons, which are remembered from one run to the next."""

from collections.abc import Iterable
from dataclasses import replace

from workbench.core.project.history import ProjectDiff
from workbench.live.keeping.remembered import earlier_edits
from workbench.live.lessons.visit import Visit
from workbench.live.state.document import Work


def built_in_visit(name: str) -> Visit:
    """Open a built-in lesson with its earlier answers. Other earlier edits wait until they are asked for."""
    from workbench.files.lessons import shipped_lesson

    lesson = shipped_lesson(name)
    visit = Visit(lesson, name, earlier=earlier_edits(name, lesson))
    for place, (project, view) in list(visit.earlier.items()):
        if (asking := visit.asking(place)) is None:
            continue
        step = asking.step
        # An outcome that was only revealed is hidden again, ready for the next lecture.
        is_kept = asking.is_answered(project) and not asking.is_open(project)
        if is_whole := is_kept and asking.question.is_about_edits:
            visit.steps[place] = Work.opened(project, view)
        elif is_kept:
            visit.steps[place] = Work.opened(replace(step.project, answer=project.answer), step.view)
        unanswered = replace(project, answer=None)
        if is_whole or ProjectDiff.between("", step.project, unanswered, whole=False).is_empty:
            del visit.earlier[place]
    return visit


def lesson_progress(name: str, visits: Iterable[Visit] = ()) -> tuple[int, int]:
    """Return the number of a built-in lesson's questions that are answered, and the number of all.

    `Tutor.visits` has the latest answers.
    """
    return (next((visit for visit in visits if visit.name == name), None) or built_in_visit(name)).progress
