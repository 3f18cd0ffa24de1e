"""The loss over a plane of weight space."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.geometry.grid import Grid
from workbench.core.interrupt import checkpoint
from workbench.core.models.classifier import Prediction
from workbench.core.models.fitting import Fit
from workbench.core.objectives.linear import Objective
from workbench.core.objectives.losses import LogLoss, Loss, Softmax
from workbench.core.wording import subscript

_CHUNK = 65_536  # Scores at a time.
_CELLS = 200  # Roughly how many centroids a preview has.
_MOST_MERGED = 30_000  # Of more rows than this, a preview merges a sample.
_SIDE = 32  # The most cells along each of three directions.
_TRIAL_ROWS = 2_000  # The cells are laid out on a sample.


def weight_names(fit: Fit) -> list[str]:
    """b, w₁, w₂…, with the class in brackets if there are several outputs."""
    assert fit.objective
    names = ["b"] * fit.objective.bias
    names += [f"w{subscript(index + 1)}" for index in range(len(fit.classifier.transform.names))]
    if fit.objective.outputs == 1:
        return names
    return [f"{name} [{fit.dataset.classes[code]}]" for code in fit.classifier.classes for name in names]


@dataclass(frozen=True, eq=False)
class Plane:
    """The weights anchor + (position − the anchor's position) @ directions."""

    anchor: Floats
    directions: Floats  # (2, weights), orthonormal.

    @classmethod
    def of_pair(cls, anchor: Floats, pair: tuple[int, int]) -> Self:
        directions = np.zeros((2, len(anchor)))
        directions[[0, 1], list(pair)] = 1
        return cls(anchor, directions)

    def project(self, weights: Floats) -> Floats:
        return weights @ self.directions.T

    def moved(self, weights: Floats, position: Floats) -> Floats:
        """The weights, changed only within the plane so as to appear at this position."""
        return np.asarray(weights + (position - self.project(weights)) @ self.directions)


def loss_surface(objective: Objective, plane: Plane, grid: Grid, *, preview: bool = False) -> Floats:
    """J at the grid's points. A preview merges rows that are alike into weighted centroids."""
    middle = grid.points.mean(axis=0)
    centre, offsets = plane.moved(plane.anchor, middle), grid.points - middle
    reach = np.abs(offsets).max(axis=0)
    # Scores are linear in the weights, so three sets of them give those of every point in the plane.
    spanning = (centre, *(plane.directions * reach[:, None]))
    mix = np.column_stack([np.ones(len(offsets)), offsets / reach])
    stride = objective.rows // _MOST_MERGED + 1 if preview else 1
    total = np.zeros(len(offsets))
    for first in range(0, objective.rows, stride * _CHUNK):
        rows = slice(first, first + stride * _CHUNK, stride)
        parts = np.stack([objective.scores(weights, rows) for weights in spanning])
        total += _summed(objective.loss, mix, parts, objective.targets[:, rows], merge=preview)
    mean = total / math.ceil(objective.rows / stride)
    return np.asarray(mean + _penalty(objective, centre, plane.directions, offsets))


def _summed(loss: Loss, mix: Floats, parts: Floats, targets: Floats, *, merge: bool) -> Floats:
    """The loss of these rows for each mix of the three sets of scores in `parts`."""
    total = np.zeros(len(mix))
    if not isinstance(loss, Softmax):  # Outputs that the plane does not touch add a constant.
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
            losses = _values(loss, (mix[nodes] @ flat).reshape(-1, *goals.shape), goals)
            total[nodes] += losses.reshape(len(losses), -1) @ weights
    return total


def _values(loss: Loss, scores: Floats, targets: Floats) -> Floats:
    """The commonest loss is done in place, and without log1p, which is slow in single precision."""
    if not (isinstance(loss, LogLoss) and scores.itemsize == 4):
        return loss.values(scores, targets)
    scores *= -targets
    small = np.abs(scores)
    np.exp(np.negative(small, out=small), out=small)
    small += 1
    np.log(small, out=small)
    small += np.maximum(scores, 0, out=scores)
    return small


def _penalty(objective: Objective, centre: Floats, directions: Floats, offsets: Floats) -> Floats:
    vectors = np.array([(objective.penalised @ objective.matrix(w)).ravel() for w in (centre, *directions)])
    mix = np.column_stack([np.ones(len(offsets)), offsets])
    return np.asarray(0.5 * objective.l2 * ((mix @ (vectors @ vectors.T)) * mix).sum(axis=1))


def _merged(parts: Floats, targets: Floats) -> tuple[Floats, Floats, Floats]:
    """Rows with like targets and like scores across the plane, as centroids with their counts."""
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
    """Each row's cell, by number. The outermost cells also take all that lies beyond them."""
    cells = groups
    for along in places:
        steps = np.clip(along / width + _SIDE / 2, 0, _SIDE - 1).astype(np.intp)
        cells = cells * _SIDE + steps
    return cells


def plane_of_paths(anchor: Floats, weights: Floats) -> Plane:
    """Through the anchor, and nearest to these weights (points, size) by least squares."""
    offsets = np.vstack([weights - anchor, np.zeros((2, len(anchor)))])
    directions = np.linalg.svd(offsets, full_matrices=False).Vh[:2]
    # A direction's sign is arbitrary. Fixing it keeps the picture from flipping.
    return Plane(anchor, directions * np.sign(directions[[0, 1], np.abs(directions).argmax(axis=1)])[:, None])


def share_held(plane: Plane, weights: Floats) -> float:
    """Of the squared distances of these weights from the anchor."""
    offsets = weights - plane.anchor
    return (
        float(np.square(plane.project(offsets)).sum() / whole) if (whole := np.square(offsets).sum()) else 1.0
    )


def error_surface(fit: Fit, plane: Plane, grid: Grid, *, preview: bool = False) -> Floats:
    """The share of training rows that are wrong at each of the grid's points. A preview takes a sample."""
    objective = fit.objective
    assert objective
    rows = slice(None, None, objective.rows // _CELLS + 1 if preview else 1)
    truth = fit.dataset.labels.masks[fit.training.rows[rows]]
    origin = plane.moved(plane.anchor, np.zeros(2))
    parts = np.stack([objective.scores(w, rows) for w in (origin, *plane.directions)], axis=1)
    mix = np.column_stack([np.ones(len(grid.points)), grid.points])
    shares, at_once = np.empty(len(mix)), _CHUNK // len(truth) + 1
    for node in range(0, len(mix), at_once):
        checkpoint()
        prediction = Prediction(fit.classifier, (mix[node : node + at_once] @ parts).reshape(len(parts), -1))
        shares[node : node + at_once] = (prediction.masks.reshape(-1, len(truth)) != truth).mean(axis=1)
    return shares
