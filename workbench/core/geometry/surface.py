"""The loss over a plane of weight space."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.fitting import Fit
from workbench.core.geometry.grid import Grid
from workbench.core.interrupt import checkpoint
from workbench.core.models.losses import Softmax
from workbench.core.models.objective import Objective
from workbench.core.wording import subscript

_CHUNK = 65_536  # Scores at a time.
_BINS = 7  # Along each of three directions, in a preview.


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
    parts = np.array([objective.scores(w) for w in (centre, *(plane.directions * reach[:, None]))])
    targets, total = objective.targets, np.zeros(len(offsets))
    if not isinstance(objective.loss, Softmax):  # Outputs that the plane does not touch add a constant.
        touched = parts[1:].any(axis=(0, 2))
        if touched.any() and not touched.all():
            total += objective.loss.values(parts[0, ~touched], targets[~touched]).sum()
            parts, targets = parts[:, touched], targets[touched]
    counts = np.ones(objective.rows)
    if preview:
        parts, targets, counts = _merged(parts, targets)

    # Single precision is ample for a picture, and several times faster.
    kind = np.float32 if np.abs(parts).max() < 1e15 else np.float64
    mix = np.column_stack([np.ones(len(offsets)), offsets / reach]).astype(kind)
    rows_at_once = max(1, min(len(counts), 4096 // len(targets)))
    for first in range(0, len(counts), rows_at_once):
        rows = slice(first, first + rows_at_once)
        some, goals, weights = (np.asarray(a[..., rows], dtype=kind) for a in (parts, targets, counts))
        flat, weights = some.reshape(3, -1), np.tile(weights, len(goals))
        nodes_at_once = _CHUNK // goals.size + 1
        for node in range(0, len(mix), nodes_at_once):
            checkpoint()
            nodes = slice(node, node + nodes_at_once)
            losses = objective.loss.values((mix[nodes] @ flat).reshape(-1, *goals.shape), goals)  # type: ignore[arg-type]
            total[nodes] += losses.reshape(len(losses), -1) @ weights
    return total / objective.rows + _penalty(objective, centre, plane.directions, offsets)


def _penalty(objective: Objective, centre: Floats, directions: Floats, offsets: Floats) -> Floats:
    vectors = np.array([(objective.penalised @ objective.matrix(w)).ravel() for w in (centre, *directions)])
    mix = np.column_stack([np.ones(len(offsets)), offsets])
    return np.asarray(0.5 * objective.l2 * ((mix @ (vectors @ vectors.T)) * mix).sum(axis=1))


def _merged(parts: Floats, targets: Floats) -> tuple[Floats, Floats, Floats]:
    """Centroids are some ten times nearer the truth than a subsample of the same size."""
    key = np.arange(1, len(targets) + 1) ** 2 @ (targets - targets.min())
    key = key.astype(np.intp)
    for summary in parts[:, np.argmax(np.abs(parts[1]).max(axis=1))]:
        low, span = summary.min(), np.ptp(summary)
        key = key * _BINS + ((summary - low) * ((_BINS - 0.001) / (span or 1))).astype(np.intp)
    sizes = np.bincount(key)
    filled = np.flatnonzero(sizes)
    counts = sizes[filled].astype(float)

    def centroids(rows: Floats) -> Floats:
        return np.array([np.bincount(key, row)[filled] for row in rows]) / counts

    return np.array([centroids(part) for part in parts]), centroids(targets), counts
