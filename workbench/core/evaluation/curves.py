"""What can be measured along a run."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.evaluation.metrics import wrong_labels
from workbench.core.models.fitting import Fit
from workbench.core.project.view import Measure

_MOST_JUDGED = 20_000_000  # Rows times steps.
_RESOLUTION = 1e-16  # Of J − J*, relative to J*.


@dataclass(frozen=True, eq=False)
class Curve:
    indices: Ints  # Into the run's path.
    values: Floats
    held_out: Floats | None = None


def curve(fit: Fit, measure: Measure) -> Curve | None:
    """None if it needs an optimum, and there is none."""
    run, objective = fit.run, fit.objective
    assert run and objective
    indices = np.arange(len(run.path))
    if measure == "objective":
        return Curve(indices, run.values)
    if measure == "gap":
        if fit.optimum is None:
            return None
        return Curve(
            indices, np.maximum(run.values - fit.optimum.value, _RESOLUTION * max(fit.optimum.value, 1e-3))
        )
    if measure == "gradient":
        return Curve(indices, np.linalg.norm([point.gradient for point in run.path], axis=1))
    if measure == "norm":
        return Curve(indices, objective.weight_norms(run.weights))
    most = max(20, _MOST_JUDGED // len(fit.dataset))
    indices = (
        indices if len(indices) <= most else np.unique(np.linspace(0, indices[-1], most).astype(np.intp))
    )
    groups = [rows for rows in (fit.training.mask, fit.training.usable & fit.dataset.held_out) if rows.any()]
    wrong = (
        wrong_labels(fit.classifier.with_weights(run.weights[index]), fit.dataset) > 0 for index in indices
    )
    rates = np.array([[100 * rows_wrong[rows].mean() for rows in groups] for rows_wrong in wrong])
    return Curve(indices, *rates.T)
