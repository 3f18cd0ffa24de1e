"""The mean loss of a linear model at many sets of weights at once."""

import math
from typing import Any

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.blocks import spans_of
from workbench.core.interrupt import checkpoint
from workbench.core.objectives.losses import Loss

_CHUNK = 65_536  # Scores at a time.
_CELLS = 200  # Roughly how many centroids a preview has.
_MOST_MERGED = 30_000  # Of more rows than this, a preview merges a sample.
_SIDE = 32  # The most cells along each of three directions.
_TRIAL_ROWS = 2_000  # The cells are laid out on a sample.


def mean_losses(
    loss: Loss,
    design: Floats,
    targets: Floats,
    row_weights: Floats | None,
    spanning: Floats,
    mix: Floats,
    *,
    preview: bool,
) -> Floats:
    """Return the mean loss at each mix (points, 3) of three sets of weights (3, outputs, features).

    A preview merges rows that are alike into weighted centroids.
    """
    if row_weights is None:
        return _plain_means(loss, design, targets, spanning, mix, preview=preview)
    total = np.zeros(len(mix))
    # A preview then samples each class by itself, and loses no rare one.
    for weight in np.unique(row_weights):
        rows = row_weights == weight
        some = design.compress(rows, axis=1), targets.compress(rows, axis=1)
        total += weight * rows.mean() * _plain_means(loss, *some, spanning, mix, preview=preview)
    return total


def mean_errors(
    loss: Loss, design: Floats, targets: Floats, spanning: Floats, mix: Floats, *, preview: bool
) -> Floats:
    """Return `mean_losses` for numbers to predict, whose offset would swamp single precision.

    A preview samples the rows. The squared loss needs none, as its sum is a quadratic in the mix.
    """
    count, total = design.shape[1], np.zeros(len(mix))
    stride = count // (2 * _CELLS) + 1 if preview and loss.power != 2 else 1
    for first in range(0, count, stride * _CHUNK):
        rows = slice(first, first + stride * _CHUNK, stride)
        parts, goals = spanning[:, 0] @ design[:, rows], targets[:, rows]
        if loss.power == 2:  # Three rows, those of the residuals' triangle, have the same sum of squares.
            parts[0] -= goals[0]
            parts = np.asarray(np.linalg.qr(parts.T, mode="r")).T
            goals = np.zeros((1, parts.shape[1]))
        for nodes in spans_of(len(mix), _CHUNK // goals.size + 1):
            total[nodes] += loss.values((mix[nodes] @ parts)[:, None], goals).sum(axis=(1, 2))
    return np.asarray(total / math.ceil(count / stride))


def _plain_means(
    loss: Loss, design: Floats, targets: Floats, spanning: Floats, mix: Floats, *, preview: bool
) -> Floats:
    count = design.shape[1]
    stride = count // _MOST_MERGED + 1 if preview else 1
    total = np.zeros(len(mix))
    for first in range(0, count, stride * _CHUNK):
        rows = slice(first, first + stride * _CHUNK, stride)
        total += _summed(loss, mix, spanning @ design[:, rows], targets[:, rows], merge=preview)
    return np.asarray(total / math.ceil(count / stride))


def _summed(loss: Loss, mix: Floats, parts: Floats, targets: Floats, *, merge: bool) -> Floats:
    """Return the loss of these rows for each mix of the three sets of scores in `parts`."""
    total = np.zeros(len(mix))
    if not loss.couples_outputs:  # Outputs that the plane does not touch add a constant.
        touched = np.asarray(parts[1:].any(axis=(0, 2)))
        touched[touched.argmax()] = True  # One is kept in any case.
        if not touched.all():
            total += loss.values(parts[0, ~touched], targets[~touched]).sum()
            parts, targets = parts[:, touched], targets[touched]
    counts = np.ones(targets.shape[1])
    if merge:
        parts, targets, counts = _merged(parts, targets)

    # Single precision is several times faster, and ample unless the window barely moves the scores.
    ample = np.abs(parts).max() < 1e15 and np.abs(parts[1:]).max() > 0.2
    kind: Any = np.float32 if ample else np.float64
    mix = mix.astype(kind)
    rows_at_once = max(1, min(len(counts), 4096 // len(targets)))
    for first in range(0, len(counts), rows_at_once):
        rows = slice(first, first + rows_at_once)
        some, goals, weights = (np.asarray(a[..., rows], dtype=kind) for a in (parts, targets, counts))
        flat, weights = some.reshape(3, -1), np.tile(weights, len(goals))
        nodes_at_once = _CHUNK // goals.size + 1
        for node in range(0, len(mix), nodes_at_once):
            checkpoint()
            nodes = slice(node, node + nodes_at_once)
            losses = loss.quick_values((mix[nodes] @ flat).reshape(-1, *goals.shape), goals)
            total[nodes] += losses.reshape(len(losses), -1) @ weights
    return total


def _merged(parts: Floats, targets: Floats) -> tuple[Floats, Floats, Floats]:
    """Merge rows with like targets and scores, and return the centroids' scores, targets and counts."""
    flat = parts.reshape(-1, parts.shape[-1])
    groups = (np.arange(1, len(targets) + 1) ** 2 @ (targets - targets.min())).astype(np.intp)
    groups = (np.cumsum(np.bincount(groups) > 0) - 1)[groups]  # Numbered without gaps.
    trial = np.random.default_rng(0).integers(len(groups), size=_TRIAL_ROWS)
    middle = flat[:, trial].mean(axis=1, keepdims=True)
    around = flat[:, trial] - middle
    widest = np.linalg.eigh(around @ around.T).eigenvectors[:, -3:].T
    places = widest @ flat - widest @ middle
    # Cells are cubes, so that a direction in which the scores barely vary is not cut at all.
    width = float(np.abs(places[:, trial]).max()) or 1.0
    for _ in range(24):
        if len(np.unique(_cells(groups[trial], places[:, trial], width))) >= _CELLS:
            break
        width *= 0.8
    cells = _cells(groups, places, width)
    sizes = np.bincount(cells)
    filled = np.flatnonzero(sizes)
    counts = sizes[filled].astype(float)

    def centroids(rows: Floats) -> Floats:
        return np.asarray([np.bincount(cells, row)[filled] / counts for row in rows])

    return centroids(flat).reshape(3, len(targets), -1), centroids(targets), counts


def _cells(groups: Ints, places: Floats, width: float) -> Ints:
    """Return the number of each row's cell. The outermost cells also take all that lies beyond them."""
    cells = groups
    for along in places:
        steps = np.clip(along / width + _SIDE / 2, 0, _SIDE - 1).astype(np.intp)
        cells = cells * _SIDE + steps
    return cells
