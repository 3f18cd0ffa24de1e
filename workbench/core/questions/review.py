"""What an author should know about a question before a class meets it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import singledispatch
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.models.fitting import Fit
from workbench.core.models.parts.timeline import Timeline
from workbench.core.project.library import own_names
from workbench.core.project.project import Lesson, Step
from workbench.core.project.question import Asked, Choice, Drawing, Goal, Number, Quantity
from workbench.core.questions.attempt import Attempt
from workbench.core.questions.homework import step_for
from workbench.core.questions.marking import differences, key_of
from workbench.core.questions.quantities import VOCABULARY, describe, measure
from workbench.core.wording import listing, number


class Review(NamedTuple):
    answer: str  # In words. Empty if there is none.
    problem: str  # Why there is none, or why nobody will hit it.
    present: list[str]  # For a goal, its quantities as they stand in the author's scene.
    fits: dict[int, Fit]  # By setup id.


def review(written: Attempt) -> Review:
    question, answer, problem, present = written.step.question, "", "", []
    assert question
    for quantity in dict.fromkeys(question.quantities):
        try:
            value = number(measure(quantity, written), 5)
            present.append(f"{describe(quantity, written)} = {value}")
        except WorkbenchError as error:
            present.append(str(error).removesuffix("."))
            with suppress(WorkbenchError):  # The names of its weights may still be had.
                written.fit(quantity.setup)
    try:
        answer = key_of(written).words if question.has_key else ""
    except WorkbenchError as error:
        problem = str(error)
    present = [part for part in dict.fromkeys(present) if question.is_about_edits and f"{part}." != problem]
    problem = problem or next(too_strict(written), "")
    return Review(answer, problem, present, {fit.setup.id: fit for fit in written.fitted})


def too_strict(written: Attempt) -> Iterator[str]:
    """A number with no tolerance must be a round one."""
    if isinstance(question := written.step.question, Number) and question.quantity and not question.tolerance:
        with suppress(WorkbenchError):
            if abs((value := measure(question.quantity, written)) - round(value, 4)) > 1e-8:
                yield "With no tolerance, an answer must be right to eight decimal places."


def flaws(step: Step) -> Iterator[str]:
    """Slips in how the question is set. It fits nothing."""
    if (question := step.question) is None:
        return
    if not question.prompt.strip():
        yield "The question has no words yet."
    if (
        question.hides == "next"
        and step.view.step is None
        and all(s.offers(Timeline) for s in step.project.setups)
    ):
        yield "The playhead is at the end of the run, so hiding the later steps hides nothing."
    if names := own_names(step.project):
        yield f"The scene uses {names} from a Python file. A lesson holds no code, so students lack it."
    yield from _flaws(question, step)


def spoilers(lesson: Lesson, place: int) -> Iterator[str]:
    """In homework a student can turn to any step, and come back."""
    step = lesson.steps[place]
    if not isinstance(question := step.question, Number | Drawing) or question.hides == "nothing":
        return
    asked = next((one.setup for one in question.quantities if one.setup is not None), step.view.setup)
    setup, showing = step.project.setup(asked), []
    for number_of_step, other in enumerate(lesson.steps, 1):
        is_open = other.question is None or other.question.hides == "nothing"
        has_model = any(
            (own.model, own.features) == (setup.model, setup.features) for own in other.project.setups
        )
        if is_open and has_model and _has_same_rows(step_for(step, "student"), step_for(other, "student")):
            showing.append(str(number_of_step))
    if showing:
        yield f"Students can read the answer in step {listing(showing)}, where this fit is not hidden."


def _has_same_rows(one: Step, other: Step) -> bool:
    return "data" not in differences(one, other.project)


def _is_exact(quantity: Quantity) -> bool:
    """A count, or a number that is typed, such as a setting or a weight at the start."""
    is_typed = quantity.name == "setting" or (quantity.name == "weight" and quantity.step == 0)
    return is_typed or quantity.name not in VOCABULARY or VOCABULARY[quantity.name].is_whole


@singledispatch
def _flaws(question: Asked, step: Step) -> Iterator[str]:
    raise NotImplementedError


@_flaws.register
def _of_choice(question: Choice, step: Step) -> Iterator[str]:
    options = [option.strip() for option in question.options]
    if len(options) < 2 or not all(options):
        yield "Write two options or more, and leave none empty."
    elif len(set(options)) < len(options):
        yield "Two options are the same."
    if not question.has_key:
        yield "Mark the right option."
    if question.personal:
        yield "The right option is the same for all, so it must hold for every student’s data."


@_flaws.register
def _of_number(question: Number, step: Step) -> Iterator[str]:
    if question.quantity is None:
        yield "Choose the quantity."


@_flaws.register
def _of_drawing(question: Drawing, step: Step) -> Iterator[str]:
    if question.target == "boundary" and step.view.step is not None:
        yield f"The playhead is at step {step.view.step:,}, but the answer is the boundary at the run’s end."
    if question.hides == "nothing":
        yield "With nothing hidden, the learner can trace the answer."


@_flaws.register
def _of_goal(question: Goal, step: Step) -> Iterator[str]:
    if not question.has_key:
        yield "Add a condition."
    if {"data", "settings"} <= {*question.locks}:
        yield "With both the data and the settings locked, nobody can reach the goal."
    for place, condition in enumerate(question.conditions, 1):
        if condition.relation == "=" and not _is_exact(condition.quantity):
            yield f"Condition {place} asks for an exact value, which is hard to hit. Use ≤ or ≥."
