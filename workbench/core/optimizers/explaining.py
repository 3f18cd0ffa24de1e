"""One step of a run, opened up: its arithmetic, each row's part in it, and a check of its gradient."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.objectives.linear import Objective
from workbench.core.optimizers.base import Optimizer
from workbench.core.optimizers.descent import Adam, Descent, Momentum
from workbench.core.optimizers.loop import Waypoint
from workbench.core.optimizers.newton import Newton
from workbench.core.optimizers.perceptron import PerceptronRule

EPSILONS = 10.0 ** np.arange(-13, 0.1, 0.5)
MOST_CHECKED = 12  # Weights.


class Term(NamedTuple):
    """The step is the sum of each factor times its vector."""

    factor: float
    vector: Floats
    name: str


def step_terms(optimizer: Optimizer, point: Waypoint) -> list[Term]:
    move = point.leaving
    assert move
    step, gradient = move.weights - point.weights, point.gradient if move.gradient is None else move.gradient
    descent = Term(-move.rate, gradient, "∇J" if move.batch is None else "∇J of batch")
    if isinstance(optimizer, Momentum) and move.carried is not None and optimizer.momentum:
        return [Term(optimizer.momentum, move.carried / optimizer.momentum, "v"), descent]
    if isinstance(optimizer, Adam | Newton):
        return [
            Term(-move.rate, -step / move.rate, "H⁻¹∇J" if isinstance(optimizer, Newton) else "m̂ / (√v̂ + ε)")
        ]
    if isinstance(optimizer, PerceptronRule):
        return [Term(move.rate, -gradient, "z φ(x)")]
    return [descent] if isinstance(optimizer, Descent) else [Term(1.0, step, "step")]


def pulls(objective: Objective, weights: Floats) -> Floats:
    """(rows, weights): each training row's part of the gradient. They sum to that of the mean loss."""
    slopes = objective.loss.slopes(objective.scores(weights), objective.targets)
    return np.asarray(
        np.einsum("kn,fn->nkf", slopes, objective.design).reshape(objective.rows, -1) / objective.rows
    )


def quadratic_rings(objective: Objective, point: Waypoint, directions: Floats) -> list[Floats] | None:
    """Contours of J's quadratic at a point, as their shadows on a plane. None if it has no bottom."""
    values, vectors = np.linalg.eigh(objective.hessian(point.weights))
    if not (values[-1] > 0 and values[0] > -1e-9 * values[-1]):
        return None
    curved = values > 1e-12 * values[-1]
    root = vectors[:, curved] / np.sqrt(values[curved])  # H⁻¹ = root rootᵀ
    reach = root.T @ point.gradient
    spread, turn = np.linalg.eigh(directions @ root @ root.T @ directions.T)
    angles = np.linspace(0, 2 * np.pi, 97)
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) * np.sqrt(np.maximum(spread, 0)) @ turn.T
    bottom = directions @ (point.weights - root @ reach)
    return [bottom + share * np.linalg.norm(reach) * ring for share in (1, 2 / 3, 1 / 3)]


@dataclass(frozen=True, eq=False)
class GradientCheck:
    checked: Ints
    central: Floats  # The largest error of any checked weight, at each of EPSILONS.
    forward: Floats


def check_gradient(objective: Objective, weights: Floats) -> GradientCheck:
    _, value, gradient = objective.evaluate(weights)
    checked = np.unique(np.linspace(0, len(weights) - 1, min(len(weights), MOST_CHECKED)).astype(np.intp))

    def nudged(index: int, by: float) -> float:
        moved = weights.copy()
        moved[index] += by
        return objective.evaluate(moved).value

    ahead, behind = (np.array([[nudged(i, sign * e) for e in EPSILONS] for i in checked]) for sign in (1, -1))
    estimates = ((ahead - behind) / (2 * EPSILONS), (ahead - value) / EPSILONS)
    central, forward = (np.abs(estimate - gradient[checked, None]).max(axis=0) for estimate in estimates)
    return GradientCheck(checked, central, forward)
