"""Where the squared loss through a sigmoid goes flat, so that a zero gradient shows no minimum."""

from typing import Literal

import numpy as np

from workbench.core.algebra import solve_symmetric
from workbench.core.objectives.linear import LinearObjective
from workbench.core.optimizers.run import Run, Waypoint
from workbench.core.optimizers.stiff import stiff_step

Saturation = Literal["saturated", "plateau"]

_FLAT = 1e-12  # Curvature, in preconditioned coordinates.


def saturation(objective: LinearObjective, run: Run, optimum: Waypoint | None) -> Saturation | None:
    """Return "saturated" if the lowest known J lies at infinity, or "plateau" if the run rests above it."""
    if not objective.loss.saturates:
        return None
    if run.outcome == "converged":
        if not is_flat(objective, run.last):
            return None
        if optimum and run.last.value > optimum.value + 1e-6:
            # Two descents from zero can run off to infinity in different directions.
            descended = not run.path[0].weights.any() and run.last.value < run.path[0].value
            if not (descended and is_flat(objective, optimum)):
                return "plateau"
        return "plateau" if objective.penalty else "saturated"
    return "saturated" if not objective.penalty and optimum and is_flat(objective, optimum) else None


def is_flat(objective: LinearObjective, point: Waypoint) -> bool:
    """Return whether a point of tiny gradient lies on the sigmoid's tails.

    At a minimum Newton's step vanishes. On an exponential tail it moves some score by ½ or more, however
    far out, until the curvature itself is lost in rounding.
    """
    if not objective.loss.saturates:
        return False
    if robust := objective.robust:
        stiff = stiff_step(objective, robust.conditioned(point.weights))
        return stiff.drift > 0.1 or stiff.curved < robust.levelled.rank * objective.outputs
    working = objective.preconditioned
    weights = objective.conditioned(point.weights)
    hessian = working.hessian(weights)
    size, rank = len(objective.design), objective.preconditioner.rank
    fixed = np.flatnonzero(np.arange(objective.size) % size < rank)
    if (np.abs(np.linalg.eigvalsh(hessian[np.ix_(fixed, fixed)])) < _FLAT).any():
        return True
    step, _ = solve_symmetric(hessian, working.gradient(weights))
    return bool(np.abs(working.scores(step)).max() > 0.1)
