"""The best that an objective allows, for a run to be measured against."""

import numpy as np

from workbench.core.objectives.base import Objective
from workbench.core.objectives.linear import LinearObjective
from workbench.core.optimizers.exact import Exact
from workbench.core.optimizers.loop import descend
from workbench.core.optimizers.newton import Newton
from workbench.core.optimizers.run import Run, Waypoint
from workbench.core.optimizers.stiff import MOST_STEPS

_METHODS = (Exact(), Newton())


def find_optimum(objective: Objective, known: Run | None = None) -> Waypoint | None:
    """Solve by the most exact method from zero, unless that run is `known` already.

    The perceptron's loss has no such method. On the non-convex loss the result is a local optimum.
    """
    method = next((one for one in _METHODS if not one.objection(objective.loss)), None)
    if method is None:
        return None
    if isinstance(objective, LinearObjective) and objective.robust and method.takes_steps:
        method, known = Newton(steps=MOST_STEPS), known if known and known.outcome == "converged" else None
    run = known or descend(objective, method, np.zeros(objective.size))
    return run.last if run.outcome == "converged" else None
