"""Newton's step when a few rows curve J vastly more than the rest.

Added into one Hessian, an extreme row would round the others away. So the step is found as a least-squares
problem, in which each extreme row stays a row of its own. All weights here are in robust coordinates.
"""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.blocks import BLOCK_CELLS, spans_of
from workbench.core.interrupt import checkpoint
from workbench.core.objectives.linear import LinearObjective
from workbench.core.sigmoids import log_softmax

MOST_STEPS = 500  # An extreme cell of size x fades in about ln x steps.
_SETTLED = 1e-13  # Twice the fall in J that a step promises.
_RIDGE = 1e-9  # Keeps the step out of directions that change nothing.
_CURVED = 3e-5  # The root of a curvature that is clear of rounding.


class StiffStep(NamedTuple):
    direction: Floats
    promise: float  # gᵀH⁻¹g
    drift: float  # The most that it changes an ordinary row's score.
    fading: bool  # An extreme row's loss is still falling away, and its curvature hides the other rows' pull.
    curved: int  # Directions in which J plainly curves.
    trusted: bool  # The extreme rows' rounding is too small to block a direction.

    @property
    def settled(self) -> bool:
        return self.promise < _SETTLED and not self.fading


def stiff_step(objective: LinearObjective, weights: Floats) -> StiffStep:
    from scipy.linalg import solve_triangular

    assert objective.robust
    working, extreme, size = objective.robust_objective, objective.robust.extreme, objective.size
    blocks = _extreme_blocks(working, weights, np.flatnonzero(extreme))
    roots, residuals = next(blocks)
    stiff, pushes, is_whole = roots.reshape(-1, size), residuals.ravel(), True
    for roots, residuals in blocks:  # A triangle stands for all the rows before this block.
        triangle, along, columns = _reduced(stiff, pushes)
        stiff = np.vstack([triangle[:, np.argsort(columns)], roots.reshape(-1, size)])
        pushes, is_whole = np.concatenate([along, residuals.ravel()]), False
    ordinary, pulls = _ordinary_rows(working, weights, np.flatnonzero(~extreme))
    held = _RIDGE * np.eye(size)
    if objective.loss.couples_outputs:  # Adding one number to every output changes no probability.
        free = np.eye(len(working.design))[: int(objective.bias) if objective.penalty else None]
        held = np.vstack([held, np.tile(free, objective.outputs)])
    rows = np.vstack([stiff, ordinary, held])
    right = np.concatenate([pushes, pulls, np.zeros(len(held))])
    (triangle, along, columns), direction = _reduced(rows, right), np.empty(size)
    direction[columns] = -solve_triangular(triangle, along, check_finite=False)

    again = [(roots, residuals)] if is_whole else _extreme_blocks(working, weights, np.flatnonzero(extreme))
    measures = [(np.abs(part).max(axis=2, initial=0), part @ direction, rest) for part, rest in again]
    heights, changes, residuals = map(np.concatenate, zip(*measures, strict=True))
    # On a loss's exponential tail, the step takes up the whole of the row's residual.
    taken = -changes * np.sign(residuals) > 0.4 * np.abs(residuals)
    fading = objective.loss.falls_for_ever and (taken & (heights > 1e-3) & (np.abs(residuals) < 1e-4)).any()
    mixing = objective.robust.tangled[extreme] | objective.loss.couples_outputs
    return StiffStep(
        direction,
        float(along @ along),
        float(np.abs(working.scores(direction)[:, ~extreme]).max(initial=0)),
        bool(fading),
        int((np.abs(triangle.diagonal()) > _CURVED).sum()),
        bool(heights[mixing].max(initial=0) < 1e13 or mixing.sum() == 1 == objective.outputs),
    )


def _reduced(rows: Floats, right: Floats) -> tuple[Floats, Floats, Ints]:
    """Return a triangle and a right side with the same least-squares solution, and the columns' order."""
    from scipy.linalg import qr

    # With the largest rows first and the columns pivoted, each row keeps its own digits.
    order = np.argsort(-np.abs(rows).max(axis=1))
    turn, triangle, columns = qr(rows[order], mode="economic", pivoting=True, check_finite=False)
    return np.asarray(triangle, dtype=float), right[order] @ turn, np.asarray(columns, dtype=np.intp)


def _extreme_blocks(working: LinearObjective, weights: Floats, rows: Ints) -> Iterator[tuple[Floats, Floats]]:
    """Yield `_extreme_rows` a block at a time, since the whole can be many times as large as the design."""
    length = max(BLOCK_CELLS // working.size, 2 * working.size) // working.outputs
    for span in spans_of(len(rows), length):
        yield _extreme_rows(working, weights, rows[span])


def _ordinary_rows(working: LinearObjective, weights: Floats, rows: Ints) -> tuple[Floats, Floats]:
    """Return R and r, where RᵀR is the Hessian of these rows and the penalty, and Rᵀr is their gradient."""
    if not len(rows):
        return np.zeros((0, working.size)), np.zeros(0)
    share = len(rows) / working.rows
    penalty = replace(working.penalty, l2=working.penalty.l2 / share)
    part = replace(working, design=working.design[:, rows], targets=working.targets[:, rows], penalty=penalty)
    if working.row_weights is not None:
        part = replace(part, row_weights=working.row_weights[rows])
    here, hessian = part.expand(weights)
    scale = np.sqrt(np.abs(hessian.diagonal()))
    scale[scale < 1e-140] = 1
    values, vectors = np.linalg.eigh(hessian / scale / scale[:, None])
    # A floor, so that a slope with no curvature still counts against convergence.
    roots = np.sqrt(np.maximum(np.abs(values), 1e-14))
    gain = np.sqrt(share)
    return gain * roots[:, None] * vectors.T * scale, gain * (here.gradient / scale) @ vectors / roots


def _extreme_rows(working: LinearObjective, weights: Floats, rows: Ints) -> tuple[Floats, Floats]:
    """Return R (rows, outputs, weights) and r (rows, outputs) for each extreme row and output by itself."""
    scores, targets, eye = working.scores(weights, rows), working.targets[:, rows], np.eye(working.outputs)
    if working.loss.couples_outputs:
        chances = np.exp(log_softmax(scores)).T
        others = chances @ (1 - eye)  # 1 − p, with its digits.
        slopes, curvatures = np.where(targets.T > 0, -others, chances), chances
        mix = np.where(eye > 0, others[:, :, None], -chances[:, None, :])
    else:
        slopes = working.loss.slopes(scores, targets).T
        curvatures = working.loss.curvatures(scores, targets).T
        mix = eye[None]
    slopes, curvatures = working.weighed(slopes.T, rows).T, working.weighed(curvatures.T, rows).T
    root = np.sqrt(np.maximum(np.abs(curvatures), 1e-12 * np.abs(slopes)))
    roots = np.einsum("nkj,fn->nkjf", root[:, :, None] * mix, working.design[:, rows])
    residuals = np.divide(slopes, root, out=np.zeros_like(root), where=root > 0)
    roots = roots.reshape(len(rows), working.outputs, working.size)
    return roots / np.sqrt(working.rows), residuals / np.sqrt(working.rows)


def stiff_descent(
    objective: LinearObjective, weights: Floats, first_rate: float = 1.0, *, backtracking: bool = True
) -> Generator[tuple[Floats, Floats, float, int], None, bool]:
    """Yield each landing with its direction, rate and tries, and return whether the last has the lowest J."""
    working = objective.robust_objective
    value = working.evaluate(weights).value
    while True:
        checkpoint()
        step = stiff_step(objective, weights)
        if step.settled:
            return step.trusted
        for halvings in range(200):
            landing = weights + (rate := first_rate / 2**halvings) * step.direction
            there = working.evaluate(landing).value
            if not backtracking or there <= value * (1 + 1e-14) - 1e-4 * rate * step.promise:
                break
        else:
            return False
        if (landing == weights).all() or (halvings > 10 and there >= value):  # Rounding leaves no step.
            return step.trusted and step.promise < 1e-8 and not step.fading
        weights, value = landing, there
        yield weights, step.direction, rate, halvings + 1


def stiff_minimum(objective: LinearObjective) -> tuple[Floats, bool]:
    """Descend from zero, and return the last weights and whether J is lowest there."""
    weights = np.zeros(objective.size)
    descent = stiff_descent(objective, weights)
    try:
        for _ in range(MOST_STEPS):
            weights = next(descent)[0]
    except StopIteration as end:
        return weights, end.value
    return weights, False
