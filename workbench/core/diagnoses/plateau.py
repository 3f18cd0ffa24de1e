"""Where the squared loss through a sigmoid goes flat, so that a zero gradient shows no minimum."""

from typing import Literal

import numpy as np

from workbench.core.objectives.linear import Objective
from workbench.core.objectives.losses import SigmoidSquared
from workbench.core.optimizers.loop import Run, Waypoint
from workbench.core.optimizers.newton import solve_symmetric

Saturation = Literal["saturated", "plateau"]

_FLAT = 1e-12  # Curvature, in balanced coordinates.


def saturation(objective: Objective, run: Run, optimum: Waypoint | None) -> Saturation | None:
    """`saturated` if the lowest J known lies at infinity, `plateau` if the run rests on a higher shelf."""
    if not isinstance(objective.loss, SigmoidSquared):
        return None
    if run.outcome == "converged":
        if not is_flat(objective, run.last):
            return None
        if optimum and run.last.value > optimum.value + 1e-6:
            # Two descents from zero can run off to infinity in different directions.
            descended = not run.path[0].weights.any() and run.last.value < run.path[0].value
            if not (descended and is_flat(objective, optimum)):
                return "plateau"
        return "plateau" if objective.l2 > 0 else "saturated"
    return "saturated" if objective.l2 == 0 and optimum and is_flat(objective, optimum) else None


def is_flat(objective: Objective, point: Waypoint) -> bool:
    """Whether a point of tiny gradient lies on the sigmoid's tails.

    At a minimum Newton's step vanishes. On an exponential tail it moves some score by ½ or more, however
    far out, until the curvature itself is lost in rounding.
    """
    if not isinstance(objective.loss, SigmoidSquared):
        return False
    balanced = objective.preconditioned
    weights = (objective.preconditioner.inverse @ objective.matrix(point.weights)).T.ravel()
    hessian = balanced.hessian(weights)
    size, rank = len(objective.design), objective.preconditioner.rank
    fixed = np.flatnonzero(np.arange(objective.size) % size < rank)
    if (np.abs(np.linalg.eigvalsh(hessian[np.ix_(fixed, fixed)])) < _FLAT).any():
        return True
    step, _ = solve_symmetric(hessian, balanced.gradient(weights))
    return bool(np.abs(balanced.scores(step)).max() > 0.1)
