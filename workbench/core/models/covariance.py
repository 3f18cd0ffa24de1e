"""Class means and covariances, and the floor under a singular one."""

from collections.abc import Sequence

import numpy as np

from workbench.core.algebra import gram, largest
from workbench.core.arrays import Floats

FLOOR = 1e-3  # Of a column's variance: a σ of 3%, wide enough to see.


def mean_and_scatter(points: Floats) -> tuple[Floats, Floats]:
    """Return the mean and scatter of points (features, rows), which are overwritten. A constant has none."""
    first = points[:, :1].copy()
    points -= first
    offset = np.add.reduce(points, axis=1, keepdims=True) / points.shape[1]
    points -= offset
    return (first + offset).ravel(), gram(points)


def plainly_regular(covariances: Floats) -> bool:
    """Return whether Gershgorin's circles keep each correlation matrix of the stack far from singular."""
    deviations = np.sqrt(covariances.diagonal(axis1=1, axis2=2))
    radii = np.vecdot(abs(covariances), 1 / deviations[:, None]) / deviations - 1
    return not radii.size or largest(radii) < 0.99


def overall_spread(means: Floats, scatters: Floats, counts: Sequence[int]) -> Floats:
    """Return each feature's standard deviation over all classes, or 1 if it is constant."""
    shifted = means - means[0]
    between = np.square(shifted - np.average(shifted, axis=0, weights=counts)).T @ np.asarray(counts)
    spread = np.sqrt((np.einsum("kii->i", scatters) + between) / sum(counts))
    return np.where(spread > 0, spread, 1.0)


def floored(covariance: Floats, mean: Floats, spread: Floats) -> tuple[Floats, bool]:
    """Add the floor along each direction without variance, and say whether there was one.

    Rank is judged on the correlations and the floor is set by `spread`, so units play no part.
    """
    if not len(covariance):
        return covariance, False
    deviation = np.sqrt(np.diag(covariance))
    varies = deviation > 0
    scale = np.where(varies, deviation, spread)
    values, vectors = np.linalg.eigh(covariance / scale / scale[:, None])
    # Points on a line stray from it by the rounding of their offset.
    rounding = np.square(np.finfo(float).eps * mean / scale)[varies].sum()
    flat = values <= 1e-13 * len(values) + min(4 * rounding, 1e-3)
    if not flat.any():
        return covariance, False
    directions = np.linalg.qr(vectors[:, flat] * (spread / scale)[:, None]).Q * spread[:, None]
    return covariance + FLOOR * directions @ directions.T, True


def whitening(covariance: Floats) -> tuple[Floats, float]:
    """Return a matrix that takes N(0, Σ) to N(0, I), and log det Σ."""
    scale = np.sqrt(np.diag(covariance))
    values, vectors = np.linalg.eigh(covariance / scale / scale[:, None])
    values = np.maximum(values, 1e-15)  # Only rounding gets below this.
    return (vectors / np.sqrt(values)).T / scale, float(np.log(values).sum() + 2 * np.log(scale).sum())


def mass_radius(mass: float) -> float:
    """Return the Mahalanobis distance within which a two-dimensional Gaussian holds this probability."""
    return float(np.sqrt(-2 * np.log1p(-mass)))


def square_root(covariance: Floats) -> Floats:
    """Return a matrix that takes rows from N(0, I) to N(0, Σ). It moves little when Σ does."""
    scale = np.sqrt(np.diag(covariance))
    divisor = np.where(scale > 0, scale, 1)
    values, vectors = np.linalg.eigh(covariance / divisor / divisor[:, None])
    return np.asarray((vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T * scale)
