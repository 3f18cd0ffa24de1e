"""Proves whether a loss that falls for ever has a minimum.

It has none exactly when some direction of the weights lowers no margin and raises at least one.
"""

from dataclasses import replace

import numpy as np

from workbench.core.algebra import solve_symmetric
from workbench.core.arrays import Floats, Ints
from workbench.core.interrupt import checkpoint
from workbench.core.objectives.linear import LinearObjective
from workbench.core.objectives.losses import LogLoss
from workbench.core.optimizers.run import Waypoint
from workbench.core.optimizers.stiff import stiff_minimum, stiff_step

_TIE = 1e-9  # A margin this near zero, in preconditioned coordinates, is on the boundary.
_CURVED = 1e-9  # Below this, Newton's step is too near rounding to prove anything.
_ROWS_A_ROUND = 2_000


def is_separable(objective: LinearObjective, best: Waypoint) -> bool:
    """Return whether the data is separable. `best`, the lowest point known, often settles that quickly."""
    if objective.penalty or not objective.loss.falls_for_ever:
        return False
    if objective.robust:
        if objective.loss.couples_outputs:
            return _decide_extreme(objective)
        return any(
            _decide_extreme(replace(objective, loss=LogLoss(), targets=signs[None]))
            for signs in objective.targets
        )
    working = objective.preconditioned
    weights = objective.conditioned(best.weights).reshape(objective.outputs, -1)
    rank = objective.preconditioner.rank
    if objective.loss.couples_outputs:
        return _decide(working, weights.ravel(), rank * (objective.outputs - 1))
    return any(
        _decide(replace(working, loss=LogLoss(), targets=signs[None]), of_output, rank)
        for signs, of_output in zip(objective.targets, weights, strict=True)
    )


def _decide(objective: LinearObjective, weights: Floats, rank: int) -> bool:
    if _margins(objective, weights).min() > _TIE * np.abs(weights).max():
        return True
    # If Newton's step moves no score by as much as ½, the residuals after it are all positive and their
    # pulls cancel. By Stiemke's lemma no separating direction then exists.
    hessian = objective.hessian(weights)
    if (np.linalg.eigvalsh(hessian) > _CURVED).sum() == rank:
        step, _ = solve_symmetric(hessian, objective.gradient(weights))
        if np.abs(objective.scores(step)).max() < 0.1:
            return False
    return _linear_programme(objective, weights)


def _decide_extreme(objective: LinearObjective) -> bool:
    """Return whether data with extreme values is separable, by the same three tests as `_decide`."""
    assert objective.robust
    working, levelled = objective.robust_objective, objective.robust.levelled
    weights, lowest = stiff_minimum(objective)
    if _margins(working, weights).min() > 1:
        return True
    step = stiff_step(objective, weights)
    if lowest and step.drift < 0.1 and step.curved >= levelled.rank * max(objective.outputs - 1, 1):
        return False
    guess = weights.reshape(objective.outputs, -1) @ levelled.inverse.T
    return _linear_programme(replace(working, design=levelled.design), guess.ravel())


def _margins(objective: LinearObjective, weights: Floats) -> Floats:
    """Return how far each row's class leads each rival, as (rivals, rows). Its own entry is infinite."""
    scores = objective.scores(weights)
    if objective.outputs == 1:
        return scores * objective.targets
    return np.where(objective.targets > 0, np.inf, (scores * objective.targets).sum(axis=0) - scores)


def _constraints(objective: LinearObjective, chosen: Ints) -> Floats:
    """Return the vectors (chosen, weights) whose products with the weights are these flattened margins."""
    rivals, rows = np.divmod(chosen, objective.rows)
    signs = objective.targets[:, rows].copy()
    if objective.outputs > 1:
        signs[rivals, np.arange(len(rows))] = -1
    return np.asarray(np.einsum("kn,pn->nkp", signs, objective.design[:, rows]).reshape(len(rows), -1))


def _linear_programme(objective: LinearObjective, guess: Floats) -> bool:
    """Maximise the sum of margins over |w| ≤ 1 with none negative, adding rows as they are found violated."""
    from scipy.optimize import linprog

    signs = objective.targets if objective.outputs == 1 else objective.outputs * objective.targets - 1
    gain = (signs @ objective.design.T).ravel() / objective.rows
    margins = _margins(objective, guess).ravel()
    chosen = np.argsort(np.abs(margins))[:_ROWS_A_ROUND]
    chosen = chosen[np.isfinite(margins[chosen])]
    while True:
        checkpoint()
        solved = linprog(
            -gain,
            A_ub=-_constraints(objective, chosen),
            b_ub=np.zeros(len(chosen)),
            bounds=(-1, 1),
            options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
        )
        if solved.x is None:
            return False
        margins = _margins(objective, np.asarray(solved.x)).ravel()
        violated = np.setdiff1d(np.flatnonzero(margins < -_TIE), chosen)
        if not len(violated):
            return bool(margins[np.isfinite(margins)].max() > 1e-6)
        chosen = np.concatenate([chosen, violated[np.argsort(margins[violated])[:_ROWS_A_ROUND]]])
