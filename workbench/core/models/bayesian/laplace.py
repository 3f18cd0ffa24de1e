"""The posterior's mode, and the Gaussian that has the same curvature there."""

import math
from dataclasses import dataclass

import numpy as np

from workbench.core.algebra import condition_below, triangle, weighted_gram
from workbench.core.arrays import Floats
from workbench.core.objectives.linear import LinearObjective

_WELL_CONDITIONED = 1e6


@dataclass(frozen=True, eq=False)
class NegativeLogPosterior(LinearObjective):
    """−log posterior over N, up to a constant. Without points it has one row of zeros, which is neutral."""

    def stationarity(self, gradient: Floats) -> float:
        # Under a wide prior, J can be all but flat a long way from the mode.
        return super().stationarity(gradient) / min(1.0, 1e4 * self.penalty.l2)


def laplace(objective: LinearObjective, mode: Floats, value: float, prior_sd: float) -> tuple[Floats, float]:
    """Return R with RRᵀ the covariance, and the log evidence, from the mode (weights,) and J there."""
    design, prior = objective.design, np.eye(len(mode)) / prior_sd
    if not design.any():  # Each row is a toss of a coin.
        return prior_sd * np.eye(len(mode)), -objective.rows * value
    curvatures = objective.loss.curvatures(mode @ design, objective.targets[0])
    precision = weighted_gram(design, curvatures) + prior / prior_sd
    if condition_below(precision, _WELL_CONDITIONED):
        upper = np.linalg.cholesky(precision).T
    else:  # The products have lost digits that the rows still hold.
        roots = np.sqrt(curvatures)
        upper = triangle(lambda span: (design[:, span] * roots[span]).T, objective.rows, len(mode), prior)
    shrinkage = len(mode) * math.log(prior_sd) + float(np.log(np.abs(upper.diagonal())).sum())
    return np.linalg.inv(upper), -objective.rows * value - shrinkage
