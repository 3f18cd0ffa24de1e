"""A head start for a fit whose path nobody will see, such as each of a sweep's."""

import numpy as np

from workbench.core.algebra import largest, solve_if_easy
from workbench.core.arrays import Floats
from workbench.core.objectives.linear import LinearObjective

_MOST_STEPS = 12
_LAST_STEP = 1e-6  # It leaves about its square.


def head_start(objective: LinearObjective, nearby: Floats) -> Floats:
    """Return a start, from bare Newton steps that leave a neighbour's optimum for as long as they lower J.

    They have no safeguards, so they only propose a start. The optimizer's own run judges and finishes it.
    """
    if objective.outputs > 1 or objective.robust:
        return nearby
    best, least, weights = nearby, np.inf, nearby
    for _ in range(_MOST_STEPS):
        here, hessian = objective.expand(weights)
        if not here.value <= least * (1 + 1e-14):
            break
        best, least = weights, here.value
        if (step := solve_if_easy(hessian, here.gradient)) is None:
            try:
                step = np.asarray(np.linalg.solve(hessian, here.gradient), dtype=float)
            except np.linalg.LinAlgError:
                break
        weights = weights - step
        if largest(step) <= _LAST_STEP:
            return weights
    return best
