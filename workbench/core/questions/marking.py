"""Each kind of question's key, and the mark that an answer gets. Nothing that a learner stored is trusted."""

from contextlib import suppress
from dataclasses import replace
from functools import singledispatch
from typing import NamedTuple

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.project.project import Project, Step
from workbench.core.project.question import Answer, Asked, Choice, Drawing, Goal, Lock, Number
from workbench.core.questions.attempt import Attempt
from workbench.core.questions.drawings import (
    USUAL_TOLERANCE,
    boundary_miss,
    landing_miss,
    next_step,
    true_boundary,
)
from workbench.core.questions.quantities import describe_condition, holds, measure
from workbench.core.questions.shortfalls import shortfall
from workbench.core.questions.strokes import judged_lines
from workbench.core.wording import listing, number

LETTERS = "ABCDEFGH"


class Key(NamedTuple):
    value: object  # Plain data: an option's text, a number, lines or a point, or conditions in words.
    words: str


class Mark(NamedTuple):
    is_right: bool | None  # None if there is no answer.
    given: str = ""  # The answer, in a few words.


def key_of(written: Attempt) -> Key:
    """Raises a `WorkbenchError` if the question has no clear answer on this scene."""
    return _key(_with_key(written.step), written)


def mark_of(written: Attempt, attempt: Attempt) -> Mark:
    """A goal is judged on the learner's scene, and all else on the scene as written."""
    question, answer = _with_key(written.step), attempt.project.answer
    return _mark(question, answer or Answer(), written, attempt)


def differences(step: Step, project: Project) -> list[Lock]:
    """What a learner has changed. A model's name does not count."""
    written, found = step.project, list[Lock]()
    if project.dataset is not written.dataset:
        kept = Attempt(step, project).original_rows
        is_alike = project.dataset.labels.multilabel == written.dataset.labels.multilabel
        found += [] if is_alike and len(kept) == len(written.dataset) and kept.all() else ["data"]
    setups = [[replace(setup, name="") for setup in own.setups] for own in (written, project)]
    return (
        found if setups[0] == setups[1] and written.validation == project.validation else [*found, "settings"]
    )


def broken_locks(step: Step, project: Project) -> list[Lock]:
    return [part for part in differences(step, project) if step.question and part in step.question.locks]


def _with_key(step: Step) -> Asked:
    if step.question is None or not step.question.has_key:
        raise WorkbenchError("The question has no key. The lecturer's own lesson has them.")
    return step.question


@singledispatch
def _key(question: Asked, written: Attempt) -> Key:
    raise NotImplementedError


@singledispatch
def _mark(question: Asked, answer: Answer, written: Attempt, attempt: Attempt) -> Mark:
    raise NotImplementedError


@_key.register
def _right_option(question: Choice, written: Attempt) -> Key:
    assert question.correct is not None
    option = question.options[question.correct]
    return Key(option, f"{LETTERS[question.correct]}: {option}")


@_mark.register
def _mark_choice(question: Choice, answer: Answer, written: Attempt, attempt: Attempt) -> Mark:
    if answer.choice is None or answer.choice >= len(question.options):
        return Mark(None)
    return Mark(answer.choice == question.correct, LETTERS[answer.choice])


def _value_and_slack(question: Number, written: Attempt) -> tuple[float, float]:
    quantity = question.quantity
    assert quantity
    value = written.once(quantity, lambda: measure(quantity, written))
    return value, question.tolerance * (abs(value) if question.relative else 1)


@_key.register
def _right_number(question: Number, written: Attempt) -> Key:
    value, slack = _value_and_slack(question, written)
    return Key(value, f"{number(value, 5)} ± {number(slack, 2)}" if slack else number(value, 9))


@_mark.register
def _mark_number(question: Number, answer: Answer, written: Attempt, attempt: Attempt) -> Mark:
    if answer.number is None:
        return Mark(None)
    value, slack = _value_and_slack(question, written)
    return Mark(abs(answer.number - value) <= slack + 1e-8 * max(1, abs(value)), number(answer.number, 9))


@_key.register
def _right_drawing(question: Drawing, written: Attempt) -> Key:
    if question.target == "boundary":
        lines = [line[np.r_[0 : len(line) - 1 : 4, -1]].tolist() for line in true_boundary(written)]
        return Key(lines, "the model’s boundary")
    across, up = next_step(written)[1].tolist()
    return Key([across, up], f"({number(across)}, {number(up)})")


@_mark.register
def _mark_drawing(question: Drawing, answer: Answer, written: Attempt, attempt: Attempt) -> Mark:
    strokes = [stroke for stroke in answer.strokes if stroke]
    with np.errstate(all="ignore"):
        if question.target == "next-step" and strokes:
            miss, whole = landing_miss(np.array(strokes[-1][-1]), written), "step"
        elif lines := judged_lines(strokes, written.window):
            miss, whole = boundary_miss(lines, written), "plot"
        else:
            return Mark(None)
    tolerance = question.tolerance or USUAL_TOLERANCE[question.target]
    return Mark(miss <= tolerance, f"off by {number(round(100 * miss, 2), 2)}% of the {whole}")


@_key.register
def _right_scene(question: Goal, written: Attempt) -> Key:
    if all(holds(one, written) for one in question.conditions):
        raise WorkbenchError("The goal holds before anything is changed.")
    for quantity in question.quantities:
        with suppress(WorkbenchError):  # The learner's changes may bring it about.
            measure(quantity, written)  # Its fit names the weights.
    conditions = [describe_condition(one, written) for one in question.conditions]
    return Key(conditions, "; ".join(conditions))


@_mark.register
def _mark_goal(question: Goal, answer: Answer, written: Attempt, attempt: Attempt) -> Mark:
    step, project = written.step, attempt.project
    if not differences(step, project):
        return Mark(False, "nothing changed") if answer.committed else Mark(None)
    if locks := broken_locks(step, project):
        return Mark(False, f"the locked {listing(locks)} changed")
    try:
        unmet = next((one for one in question.conditions if not holds(one, attempt)), None)
    except WorkbenchError as error:
        return Mark(False, str(error))
    if unmet is None:
        return Mark(True, "reached")
    return Mark(False, f"not reached: {shortfall(unmet, written, attempt)}")
