"""What all models with an optimizer share: their start, and their run as a script."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.diagnoses.run import START_FROM_ZERO
from workbench.core.errors import Diagnosis, Remedy, WorkbenchError
from workbench.core.models.base import Fitted, Model
from workbench.core.objectives.base import Objective
from workbench.core.optimizers.base import Optimizer
from workbench.core.optimizers.run import Run
from workbench.core.wording import count

_ENDINGS = {
    "converged": "converged",
    "step-limit": "ended without converging",
    "diverged": "diverged",
    "no-optimum": "ended. J has no minimum here",
}


def starting_weights(
    model: Model, objective: Objective, usual: Floats, remedy: Remedy = START_FROM_ZERO
) -> tuple[Floats, tuple[Diagnosis, ...]]:
    if model.start is None or not (model.optimizer and model.optimizer.takes_start):
        return usual, ()
    if len(model.start) != objective.size:
        message = (
            f"The start is not used: it has {count(len(model.start), 'weight')}, not {objective.size:,}."
        )
        return usual, (Diagnosis("unused-setting", message, remedy),)
    start = np.array(model.first_weights)
    _, value, gradient = objective.evaluate(start)
    if not np.isfinite(value + np.square(gradient).sum() + np.square(start).sum()):
        raise WorkbenchError("The start is so large that J overflows there.", remedy)
    return start, ()


def steps_line(run: Run) -> str:
    if not run.last.step:
        return "# The workbench's run took no step from there."
    return f"steps = {run.last.step}  # Then the workbench's run {_ENDINGS.get(run.outcome, 'was stopped')}."


def run_caveats(optimizer: Optimizer, fitted: Fitted[Any]) -> Iterator[str]:
    assert fitted.objective and fitted.run
    if fitted.outcome == "diverged" or any(found.code == "step-too-large" for found in fitted.diagnoses):
        yield "The steps are too large. They magnify rounding, so the path can part from the workbench's."
    elif own := list(optimizer.script_caveats(fitted.objective, fitted.run)):
        yield from own
    elif optimizer.takes_steps and fitted.objective.loss.max_curvature is None:
        yield "If a row falls exactly on the loss's kink, rounding decides that step, and the paths can part."
