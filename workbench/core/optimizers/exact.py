"""Solutions in one step: least squares by linear algebra, and the SVM by its quadratic programme."""

from typing import ClassVar, Literal

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import Remedy, WorkbenchError
from workbench.core.objectives.linear import Objective
from workbench.core.objectives.losses import Hinge, Loss, Squared
from workbench.core.optimizers.base import Move, Moves, Optimizer
from workbench.core.optimizers.interior_point import solve_hinge
from workbench.core.settings import setting, settings

USE_LSTSQ = Remedy("Use lstsq", {"model.optimizer.solver": "lstsq"})


@settings
class Exact(Optimizer):
    title: ClassVar[str] = "Exact"
    about: ClassVar[str] = "Solves for the optimum directly."
    tolerance: ClassVar[float] = -1.0
    kind: Literal["exact"] = "exact"
    solver: Literal["lstsq", "solve", "inverse"] = setting(
        "lstsq",
        "Solver",
        "lstsq works on the design itself. The others use the normal equations, "
        "which square its condition number.",
        choices={"lstsq": "lstsq", "solve": "solve", "inverse": "Explicit inverse"},
        flag="--solver",
        when=lambda own, at: at.model == "least-squares",
    )

    @classmethod
    def objection(cls, loss: Loss) -> str | None:
        return None if isinstance(loss, Squared | Hinge) else f"The {loss.name} loss has no exact solution."

    def moves(self, objective: Objective, start: Floats) -> Moves:
        if isinstance(objective.loss, Hinge):
            balanced = objective.preconditioned
            solved = [solve_hinge(balanced.design, signs, balanced.penalty) for signs in objective.targets]
            yield Move(objective.restored(np.concatenate(solved)))
        else:
            yield Move(_lstsq(objective) if self.solver == "lstsq" else self._normal_equations(objective))
        return True

    def _normal_equations(self, objective: Objective) -> Floats:
        normal = objective.design @ objective.design.T + objective.rows * objective.penalty
        right = objective.design @ objective.targets.T
        try:
            weights = (
                np.linalg.solve(normal, right) if self.solver == "solve" else np.linalg.inv(normal) @ right
            )
        except np.linalg.LinAlgError:
            raise WorkbenchError(
                "XᵀX is singular, so the normal equations have no single solution.", USE_LSTSQ
            ) from None
        return np.asarray(weights.T.ravel())


def _lstsq(objective: Objective) -> Floats:
    """The penalty enters as the extra rows √(λN)·I, with targets of zero."""
    balanced = objective.preconditioned
    design, targets = balanced.design.T, objective.targets.T
    if objective.l2:
        extra = np.sqrt(objective.l2 * objective.rows) * balanced.penalised
        design = np.vstack([design, extra])
        targets = np.vstack([targets, np.zeros((len(extra), objective.outputs))])
    lengths = np.linalg.norm(design, axis=0)
    lengths[lengths == 0] = 1
    solved = np.linalg.lstsq(design / lengths, targets)[0] / lengths[:, None]
    return objective.restored(solved.T.ravel())


def residual_and_condition(objective: Objective, weights: Floats) -> tuple[float, float]:
    """‖Xw − y‖, and the condition number of X with the penalty's rows; infinite if X is singular."""
    residual = float(np.linalg.norm(objective.scores(weights) - objective.targets))
    bounds = objective.curvature_bounds()
    singular = bounds[0] == 0 or (objective.l2 == 0 and objective.preconditioner.rank < len(bounds))
    return residual, np.inf if singular else float(np.sqrt(bounds[-1]) / np.sqrt(bounds[0]))
