"""The kernel SVM for one output: f(x) = b + Σ β k(xₙ, x), where β = αz and 0 ≤ α ≤ C = 1/(λN).

A row's weight multiplies its loss, and so its C.

The whole kernel matrix is never held. Each round solves exactly for a block of the rows most in doubt,
and a fit to a quarter of the rows tells which those are at first.
"""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.interrupt import checkpoint, without_progress
from workbench.core.models.kernel.block import solve_block
from workbench.core.models.kernel.kernels import Kernel

_FIRST_BLOCK, _LARGEST_BLOCK = 256, 2_000
_TOLERANCE = 1e-10  # In the margins z·f.
_FLAT = 1e-8  # Scores that differ by less are one score.
_ROUGH = 5e-2  # Enough for a first guess.
_EARLY = 1e-2  # Until the right rows are in it, a block is solved only this much better than the whole.
_NEAR = 1e-2
_PATIENCE = 4  # Rounds without a gain, after which only rounding is left.
_MOST_ROUNDS = 3_000


class Solution(NamedTuple):
    weights: Floats  # β
    bias: float
    objective: float  # J
    gap: float  # J is at most this far above its least value.
    scores: Floats
    cancels: bool = False  # The weights' sum is only rounding, which must not rank the rows.


@np.errstate(all="ignore")
def solve_dual(
    kernel: Kernel,
    points: Floats,
    signs: Floats,
    l2: float,
    row_weights: Floats | None = None,
    start: Floats | None = None,
    *,
    rough: bool = False,
) -> Solution:
    """Return the solution for points (rows, features). `start` may give feasible weights to begin from."""
    rows, tolerance = len(signs), _ROUGH if rough else _TOLERANCE
    if abs(signs.sum()) == rows:  # A label that all rows have, or none.
        return Solution(np.zeros(rows), float(signs[0]), 0.0, 0.0, signs)
    scale = 1.0 if row_weights is None else row_weights
    bound = 1 / (l2 * rows) * scale
    low, high = np.minimum(bound * signs, 0), np.maximum(bound * signs, 0)
    if start is None:
        with without_progress():
            weights, bias, block = _first_guess(kernel, points, signs, l2, row_weights)
        sums = _sums(kernel, points, points, weights)
    else:
        weights, sums = start.copy(), _sums(kernel, points, points, start)
        is_free = (low < weights) & (weights < high)
        bias = float(np.median((signs - sums)[is_free])) if is_free.any() else 0.0
        amount = min(_FIRST_BLOCK // 2 + int(is_free.sum()), _LARGEST_BLOCK)
        block = _most_in_doubt(signs - sums - bias, weights, low, high, amount, with_free=True)
    size, best, idle, floor = 0.6 * _FIRST_BLOCK, None, 0, -np.inf
    missed, closest = float(start is None), np.inf  # How far the conditions for the optimum are from holding.
    is_small = False
    for turn in range(_MOST_ROUNDS):
        chosen, residuals = points[block], (signs - sums - bias)[block]
        matrix = kernel.between(chosen, chosen)
        aim = tolerance / 4 if len(block) == rows else max(tolerance / 4, min(_EARLY * missed, missed**2))
        solved, shift = solve_block(matrix, residuals, weights[block], low[block], high[block], aim)
        change, weights[block] = solved - weights[block], solved
        sums += matrix @ change if len(block) == rows else _sums(kernel, points, chosen, change)
        # The bias must be at least the first of these, and at most the second.
        wanted = signs - sums
        least, most = wanted[weights < high].max(), wanted[weights > low].min()
        missed = float(least - most)
        is_solved = missed <= tolerance
        bias = (least + most) / 2 if is_solved else bias + shift
        found = _measured(weights, float(bias), sums, signs, l2, scale)
        dual = found.objective - found.gap
        is_better = best is None or found.gap < best.gap
        idle = 0 if dual > floor + 1e-9 * abs(dual) or missed < 0.95 * closest else idle + 1
        closest = min(closest, missed)
        best, floor = found if is_better or is_solved else best, max(floor, dual)
        if is_solved or idle >= _PATIENCE * (1 + 4 * is_small) or (len(block) == rows and idle):
            break
        assert best
        checkpoint(min(max(float(np.log(best.gap / best.objective + 1e-300) / np.log(tolerance)), 0), 1))
        free = int(((low < weights) & (weights < high)).sum())
        # Only a block with all the free rows can finish. But far from the end, small ones gain more.
        is_far = free > _FIRST_BLOCK / 2 and missed > _NEAR and turn < rows / 25
        is_small = rows > 2 * _FIRST_BLOCK and (is_far or free > 0.9 * _LARGEST_BLOCK)
        amount = _FIRST_BLOCK if is_small else int(min(size + free, _LARGEST_BLOCK))
        block = _most_in_doubt(wanted - bias, weights, low, high, amount, with_free=not is_small)
        size = size if is_small else min(1.2 * size, _LARGEST_BLOCK)
    assert best
    if np.ptp(best.scores) < _FLAT * min(1, kernel.largest(points) / l2):
        lead = (signs * scale).sum().round(6)  # Balanced classes leave only rounding.
        bias = float(np.sign(lead))  # The heavier class then stands exactly on its margin.
        return best._replace(bias=bias, scores=np.full(rows, bias), cancels=True)
    return best


def _sums(kernel: Kernel, points: Floats, centres: Floats, weights: Floats) -> Floats:
    used = weights.nonzero()[0]
    return np.asarray(kernel.sums(points, centres[used], weights[None, used])[0])


def _measured(
    weights: Floats, bias: float, sums: Floats, signs: Floats, l2: float, scale: Floats | float
) -> Solution:
    penalty = l2 / 2 * max(float(weights @ sums), 0)
    objective = float((np.maximum(0, 1 - signs * (sums + bias)) * scale).mean()) + penalty
    dual = l2 * float(weights @ signs) - penalty
    return Solution(weights.copy(), bias, objective, abs(objective - dual), sums + bias)


def _first_guess(
    kernel: Kernel, points: Floats, signs: Floats, l2: float, row_weights: Floats | None
) -> tuple[Floats, float, Ints]:
    """Return feasible weights, a bias, and the first block."""
    rows = len(signs)
    weights = np.zeros(rows)
    if rows <= _FIRST_BLOCK:
        return weights, 0.0, np.arange(rows)
    sides = [np.flatnonzero(signs == sign) for sign in (-1, 1)]
    sample = np.concatenate([side[::4] for side in sides])
    of_sample = None if row_weights is None else row_weights[sample]
    guess = solve_dual(kernel, points[sample], signs[sample], l2, of_sample, rough=True)
    margins = signs * (_sums(kernel, points, points[sample], guess.weights) + guess.bias)
    # As much weight of each class goes to the bound, so that Σβ = 0.
    at_bound = abs(guess.weights) * l2 * len(sample)
    room = np.ones(rows) if row_weights is None else row_weights
    amount = int(at_bound[at_bound > 0.1 * room[sample]].sum() * rows / len(sample) / 2)
    amount = min(amount, *(room[side].sum() for side in sides))
    block = []
    for side in sides:
        ranked = side[margins[side].argsort()]
        taken = np.clip(amount - (room[ranked].cumsum() - room[ranked]), 0, room[ranked])
        inside = np.count_nonzero(taken)
        weights[ranked[:inside]] = 1 / (l2 * rows) * taken[:inside] * signs[ranked[:inside]]
        block.append(ranked[max(inside - _FIRST_BLOCK // 4, 0) :][: _FIRST_BLOCK // 2])
    return weights, guess.bias, np.concatenate(block)


def _most_in_doubt(
    residuals: Floats, weights: Floats, low: Floats, high: Floats, size: int, *, with_free: bool
) -> Ints:
    """Return the rows that most want to rise or fall, perhaps those on the margin, and then the nearest."""
    if size >= len(weights):
        return np.arange(len(weights))
    rising = np.where(weights < high, residuals, -np.inf)
    falling = np.where(weights > low, -residuals, -np.inf)
    urge = np.maximum(rising, falling)
    if with_free:
        urge[(low < weights) & (weights < high)] += abs(urge).max()
    for way in (rising, falling):
        urge[np.argpartition(-way, size // 8)[: size // 8]] = np.inf
    return np.sort(np.argpartition(-urge, size)[:size])
