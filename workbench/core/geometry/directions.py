"""Directions along which a cloud of points is worth seeing. A cloud is (variables, points)."""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Bools, Floats

_FLAT = 1e-12  # A smaller share of the greatest variance is rounding.


class Directions(NamedTuple):
    vectors: Floats  # (directions, variables), the most telling first.
    shares: Floats  # Of the variance, or for discriminants of the separation.


def covariance_of(cloud: Floats) -> Floats:
    """Return the covariance (variables, variables) of a cloud, with the divisor N."""
    centred = cloud - cloud.mean(axis=1, keepdims=True)
    return np.asarray(centred @ centred.T / cloud.shape[1])


def principal_components(cloud: Floats, amount: int = 2) -> Directions:
    """Return the unit vectors of greatest variance, each with its largest entry positive."""
    covariance = covariance_of(cloud)
    variances, vectors = _descending(covariance)
    return Directions(_signed(vectors[:amount]), _shares(variances[:amount], np.trace(covariance)))


def main_direction_across(covariance: Floats, direction: Floats) -> Directions:
    """Return the unit vector of greatest variance at right angles to `direction`, which may be 0."""
    total = np.trace(covariance)
    unit = direction / (np.abs(direction).max() or 1)
    unit /= np.linalg.norm(unit) or 1
    along = np.outer(unit, unit)
    flatten = np.eye(len(unit)) - along
    # `direction` itself is ranked last, even where nothing varies across it.
    variances, vectors = _descending(flatten @ covariance @ flatten - (total or 1) * along)
    return Directions(_signed(vectors[:1]), _shares(variances[:1], total))


def discriminants(cloud: Floats, membership: Bools, amount: int = 2) -> Directions:
    """Return Fisher's discriminants, each with variance 1 within the classes (divisor N).

    `membership` is (classes, points). The last class's mean is never below the first's.
    """
    variances, vectors = _descending(covariance_of(cloud))
    varies = variances > _FLAT * variances[0]
    # Whitened by the total covariance: that within the classes is singular if a variable tells them apart.
    whiten = vectors[varies] / np.sqrt(variances[varies])[:, None]
    sizes = membership.sum(axis=1)
    means = whiten @ (cloud @ membership.T / sizes - cloud.mean(axis=1, keepdims=True))
    between, turns = _descending(means * (sizes / sizes.sum()) @ means.T)
    between, turns = between[: len(sizes) - 1], turns[: len(sizes) - 1]
    within = np.maximum(1 - between, _FLAT)
    signs = np.where(turns @ (means[:, -1] - means[:, 0]) < 0, -1, 1)
    found, ratios = (signs / np.sqrt(within))[:, None] * turns @ whiten, between / within
    return Directions(found[:amount], _shares(ratios[:amount], ratios.sum()))


def _descending(symmetric: Floats) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(symmetric)
    return np.maximum(values[::-1], 0), vectors.T[::-1]


def _signed(vectors: Floats) -> Floats:
    """Flip each vector so that its largest entry is positive. Rounding keeps the last bits out of ties."""
    largest = vectors[np.arange(len(vectors)), np.abs(vectors).round(9).argmax(axis=1)]
    return np.asarray(vectors * np.sign(largest)[:, None])


def _shares(parts: Floats, total: float) -> Floats:
    return parts / (total or 1)
