"""The SVM's dual on a block of rows whose kernel matrix fits in memory.

    minimise ½ βᵀKβ − targetsᵀβ   where   low ≤ β ≤ high,   and Σβ stays as it is

It is the proximal point method: each stage adds ‖β − anchor‖²/(2σ), with σ growing. That rounds the
hinge's corner, so Newton's method solves the stage exactly, by systems of only the rows in the corner.
Those are positive definite even where K is singular, and the other rows lie exactly on their bounds.
"""

import numpy as np

from workbench.core.algebra import largest
from workbench.core.arrays import Floats
from workbench.core.interrupt import checkpoint

_GROWTH = 10.0
_STIFFEST = 1e12  # σ times the kernel's size. Past it, Cholesky's method fails.
_MOST_STAGES, _MOST_STEPS = 40, 200


def solve_block(
    matrix: Floats, residuals: Floats, start: Floats, low: Floats, high: Floats, tolerance: float
) -> tuple[Floats, float]:
    """Return β and the change in the bias. `residuals` are z − f at the start, which must be feasible."""
    sizes, bound = matrix.diagonal(), float(high[0] - low[0])
    violation = max(residuals[start < high].max(initial=0), -residuals[start > low].min(initial=0), tolerance)
    level = min(10 * min(bound * sizes.min(), 100) / violation, _STIFFEST)
    weights, shift, before = start, 0.0, np.inf
    for _ in range(_MOST_STAGES):
        stiffness = level / sizes  # Each row has a σ of its own, since a polynomial's sizes differ vastly.
        if (stage := _solve_stage(matrix, residuals, weights, low, high, stiffness)) is None:
            break
        moved = abs((stage[0] - weights) / stiffness).max()  # Also how far the conditions are from holding.
        weights, residuals, shift = stage[0], stage[1], shift + stage[2]
        if moved <= tolerance or (level == _STIFFEST and moved > 0.9 * before):
            break
        level, before = min(level * (_GROWTH if stage[3] > 2 else _GROWTH**2), _STIFFEST), moved
    return weights, shift


def _solve_stage(
    matrix: Floats, residuals: Floats, anchor: Floats, low: Floats, high: Floats, stiffness: Floats
) -> tuple[Floats, Floats, float, int] | None:
    """Return β, its residuals, the bias's change and the steps taken, or None if rounding prevents it."""
    from scipy.linalg.lapack import dposv

    weights, shift, bound, softness = anchor, 0.0, high[0] - low[0], 1 / stiffness
    wish = anchor + stiffness * residuals  # At the solution, β is this within its bounds.
    # The first step takes it that the rows which were between their bounds stay so, as most do.
    were_free = (low < anchor) & (anchor < high)
    allowed = np.where(were_free, wish, np.minimum(np.maximum(wish, low), high))
    is_guess = bool(were_free.any())
    for steps in range(1, _MOST_STEPS):
        checkpoint()
        free = (allowed == wish).nonzero()[0]
        step, excess = allowed - weights, float((allowed - anchor).sum())
        if len(free):
            rows, soft = matrix.take(free, axis=0), softness[free]
            system = rows.take(free, axis=1)
            system.ravel()[:: len(free) + 1] += soft
            sides = np.ones((2, len(free)))
            sides[0] = step[free] * soft
            step[free] = 0
            sides[0] -= rows @ step
            _, solved, failed = dposv(system.T, sides.T, lower=True, overwrite_a=True, overwrite_b=True)
            if failed:
                return None
            totals = solved.sum(axis=0)
            lift = float((totals[0] + (step + weights - anchor).sum()) / totals[1])
            step[free] = solved[:, 0] - lift * solved[:, 1]
        elif abs(excess) > 1e-9 * bound:  # The bias alone must move, until the classes balance.
            step[:], lift = 0, float(np.sign(excess) * ((abs(wish) + bound) * softness).max())
        else:
            lift = 0.0
        bend = matrix @ step
        rise = bend + lift
        expected, end = allowed.copy(), wish - stiffness * rise
        expected[free] = end[free] = (weights + step)[free]
        reached, slack = np.minimum(np.maximum(end, low), high), 1e-13 * stiffness
        slack[free] = 1e-13 * largest(expected)  # More would upset Σβ.
        if (len(free) or not lift) and (abs(reached - expected) <= slack).all():  # No row changed sides.
            allowed[free] = reached[free]
            return allowed, residuals - rise, shift + lift, steps
        slope = float((weights - allowed) @ bend) - excess * lift
        curvature = float(step @ bend)
        length = 1.0 if is_guess else _best_length(slope, curvature, wish, rise, low, high, stiffness)
        weights, residuals, shift = weights + length * step, residuals - length * rise, shift + length * lift
        wish, is_guess = anchor + stiffness * residuals, False
        allowed = np.minimum(np.maximum(wish, low), high)
    return None


def _best_length(
    slope: float, curvature: float, wish: Floats, rise: Floats, low: Floats, high: Floats, stiffness: Floats
) -> float:
    """Return the best share of a step. The slope bends wherever a row enters or leaves the corner."""
    if not slope < 0:  # Only rounding is left.
        return 1.0
    speed = stiffness * rise
    one, other = (wish - low) / speed, (wish - high) / speed
    times = np.concatenate([np.minimum(one, other), np.maximum(one, other), [0.0, 1.0]])
    times = np.fmin(np.fmax(times, 0), 1)
    gain = speed * rise
    order = times.argsort()
    times, curvatures = times[order], np.concatenate([gain, -gain, [curvature, 0.0]])[order].cumsum()
    slopes = slope + (curvatures[:-1] * (times[1:] - times[:-1])).cumsum()
    if slopes[-1] <= 0:
        return 1.0
    at = int((slopes > 0).argmax())
    return float(times[at + 1] - slopes[at] / curvatures[at])
