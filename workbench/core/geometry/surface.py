"""The share of mistakes over a plane of weight space."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.geometry.grid import Grid
from workbench.core.interrupt import checkpoint
from workbench.core.models.classifier import Prediction
from workbench.core.models.fitting import Fit
from workbench.core.models.parts.descent import Descent
from workbench.core.objectives.plane import Plane

_CHUNK = 65_536  # Scores at a time.
_PREVIEW_ROWS = 200


def error_surface(fit: Fit, plane: Plane, grid: Grid, *, preview: bool = False) -> Floats:
    """Return the share of training rows that are wrong at each node of the grid. A preview samples them."""
    objective = fit.need(Descent).objective
    rows = slice(None, None, objective.rows // _PREVIEW_ROWS + 1 if preview else 1)
    truth = fit.dataset.labels.masks[fit.training.rows[rows]]
    if not len(truth):
        return np.zeros(len(grid.points))
    scores_at, points = objective.scorer(plane, rows), grid.points
    shares, at_once = np.empty(len(points)), _CHUNK // len(truth) + 1
    for node in range(0, len(points), at_once):
        checkpoint()
        scores = scores_at(points[node : node + at_once]).reshape(objective.outputs, -1)
        masks = Prediction(fit.classifier, scores).masks
        shares[node : node + at_once] = (masks.reshape(-1, len(truth)) != truth).mean(axis=1)
    return shares
