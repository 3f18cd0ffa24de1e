"""A goal's conditions: whether they hold, and what is said of them."""

import operator
from contextlib import suppress

from workbench.core.errors import WorkbenchError
from workbench.core.project.comparing import titles
from workbench.core.project.question import Condition
from workbench.core.questions.quantities import describe, is_typed, kind_of, measure, selected_name
from workbench.core.questions.step_scene import StepScene
from workbench.core.wording import number

RELATIONS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
RELATION_SIGNS = {relation: relation.replace("<=", "≤").replace(">=", "≥") for relation in RELATIONS}


def bound_of(condition: Condition, scene: StepScene) -> float:
    return condition.value + (measure(condition.plus, scene) if condition.plus else 0)


def holds(condition: Condition, scene: StepScene) -> bool:
    bound = bound_of(condition, scene)
    return bool(RELATIONS[condition.relation](measure(condition.quantity, scene), bound))


def describe_condition(condition: Condition, scene: StepScene) -> str:
    bound = [describe(condition.plus, scene)] if condition.plus else []
    bound += [number(condition.value, 6)] if condition.value or not bound else []
    return f"{describe(condition.quantity, scene)} {RELATION_SIGNS[condition.relation]} {' + '.join(bound)}"


def _is_to_stay(condition: Condition, written: StepScene) -> bool:
    """Return whether the author uses the condition to lock one setting, or the start."""
    with suppress(WorkbenchError):  # The step's own model may not have that setting.
        return is_typed(condition.quantity) and condition.relation == "=" and holds(condition, written)
    return False


def shortfall(condition: Condition, written: StepScene, attempt: StepScene) -> str:
    """Return why a condition does not hold in the learner's scene, without telling the number wanted."""
    quantity, setups = condition.quantity, written.step.project.setups
    value, bound = measure(quantity, attempt), bound_of(condition, attempt)
    is_over = value > bound or (value == bound and condition.relation == "<")
    step = "" if quantity.step is None else f" at step {quantity.step:,}"
    if _is_to_stay(condition, written):
        words = f"{'{}' if quantity.name == 'setting' else 'the start'} must stay as it was"
    else:
        words = kind_of(quantity).shortfall(value, is_over, step)
    words = words.format(selected_name(quantity, written))
    is_of_one = len(setups) > 1 and kind_of(quantity).scope != "data"
    model = titles(setups).get(written.setup().id if quantity.setup is None else quantity.setup)
    return f"{words} ({model})" if is_of_one and model else words
