"""Why a goal is not reached, in words about the learner's scene. They never tell the number wanted."""

from contextlib import suppress

from workbench.core.errors import WorkbenchError
from workbench.core.project.comparing import titles
from workbench.core.project.question import Condition
from workbench.core.questions.attempt import Attempt
from workbench.core.questions.quantities import VOCABULARY, bound_of, holds, measure, name_of_which

# In each, {} stands for the weight, class, setting or diagnosis that the quantity names.
_COUNTS = {
    "weights": "weights",
    "zero-weights": "weights that are exactly 0",
    "errors": "training errors",
    "original-errors": "errors among the step’s own points",
    "class-errors": "errors in the class {}",
    "held-out-errors": "held-out errors",
    "cv-errors": "cross-validated errors",
    "steps": "steps",
    "support-vectors": "support vectors",
    "points": "points",
    "added-points": "points added or moved",
    "changed-points": "changes to the step’s own points",
}
_AMOUNTS = {
    "objective": "J",
    "weight": "the weight {}",
    "coefficient": "the weight {}",
    "slope": "the slope along {}",
    "weight-norm": "‖w‖",
    "log-loss": "the training log loss",
    "posterior": "the probability of {} at the probe",
    "score": "the score at the probe",
    "safe-rate": "the safe rate",
    "standard-error": "the standard error of {}",
    "log-evidence": "the log evidence",
    "setting": "{}",
}
_FACTS = {  # At 0, and at 1.
    "predicted": ("the probe is not given the class {}", "the probe is given the class {}"),
    "converged": ("the run does not converge", "the run converges"),
    "diverged": ("the run does not diverge", "the run diverges"),
    "diagnosis": ("there is no diagnosis “{}”", "there is the diagnosis “{}”"),
}


def _is_to_stay(condition: Condition, written: Attempt) -> bool:
    """Authors use such a condition to lock one setting, or the start."""
    quantity = condition.quantity
    with suppress(WorkbenchError):  # The step's own model may not have that setting.
        is_typed = quantity.name == "setting" or (quantity.name == "weight" and quantity.step == 0)
        return is_typed and condition.relation == "=" and holds(condition, written)
    return False


def shortfall(condition: Condition, written: Attempt, attempt: Attempt) -> str:
    """Of a condition that does not hold."""
    quantity, setups = condition.quantity, written.step.project.setups
    value, bound = measure(quantity, attempt), bound_of(condition, attempt)
    is_over = value > bound or (value == bound and condition.relation == "<")
    step = "" if quantity.step is None else f" at step {quantity.step:,}"
    if _is_to_stay(condition, written):
        words = f"{'{}' if quantity.name == 'setting' else 'the start'} must stay as it was"
    elif quantity.name in _FACTS:
        words = _FACTS[quantity.name][bool(value)] + step
    elif quantity.name in _COUNTS:
        words = f"too {'many' if is_over else 'few'} {_COUNTS[quantity.name]}{step}"
    else:
        words = f"{_AMOUNTS[quantity.name]}{step} is too {'high' if is_over else 'low'}"
    words = words.format(name_of_which(quantity, written))
    is_of_one = len(setups) > 1 and "setup" in VOCABULARY[quantity.name].takes
    model = titles(setups).get(written.setup().id if quantity.setup is None else quantity.setup)
    return f"{words} ({model})" if is_of_one and model else words
