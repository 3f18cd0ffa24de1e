"""The kernels, and weighted sums of them, which are computed a block at a time."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.core.arrays import Bools, Floats
from workbench.core.interrupt import checkpoint

_BLOCK = 65_536  # Values at a time, which stay in the processor's cache.
_LEAST_EXPONENT = -230.0  # The kernel is then 10⁻¹⁰⁰. Arithmetic near underflow is many times slower.
_FAR = 1e3  # Past this γ‖x‖², distances from inner products would lose digits.


class Kernel:
    """A likeness k(x, x′) between points, which are given as (rows, features)."""

    gamma: float
    factors_on_grids: ClassVar[bool] = False  # Its sums over a grid are far quicker than over other points.

    def between(self, some: Floats, others: Floats) -> Floats:
        raise NotImplementedError

    def largest(self, points: Floats) -> float:
        """Return the largest k(x, x) among the points."""
        raise NotImplementedError

    def sums(self, points: Floats, centres: Floats, weights: Floats) -> Floats:
        """Return Σ weight × k(centre, point) as (outputs, points), for weights (outputs, centres)."""
        sums = np.zeros((len(weights), len(points)))
        if len(centres):
            at_once = max(_BLOCK // len(centres), 64)
            for first in range(0, len(points), at_once):
                checkpoint()
                span = slice(first, first + at_once)
                sums[:, span] = weights @ self.between(centres, points[span])
        return sums


@dataclass(frozen=True)
class PolynomialKernel(Kernel):
    gamma: float
    degree: int

    def between(self, some: Floats, others: Floats) -> Floats:
        base = self.gamma * some @ others.T
        base += 1
        values = base.copy()
        for _ in range(self.degree - 1):  # Far quicker than a power.
            values *= base
        return values

    def largest(self, points: Floats) -> float:
        return float((1 + self.gamma * np.vecdot(points, points).max()) ** self.degree)


@dataclass(frozen=True)
class RadialKernel(Kernel):
    factors_on_grids: ClassVar[bool] = True
    gamma: float

    def between(self, some: Floats, others: Floats) -> Floats:
        origin, scale = some[len(some) // 2], np.sqrt(self.gamma)
        left, right = (scale * (points - origin).T for points in (some, others))
        squares = np.einsum("ij,ij->j", left, left), np.einsum("ij,ij->j", right, right)
        if squares[0].max() < _FAR and squares[1].max() < 1e300:
            left = np.vstack([2 * left, -squares[0], np.full(len(some), -1.0)])
            exponents = left.T @ np.vstack([right, np.ones(len(others)), squares[1]])
        else:
            from scipy.spatial.distance import cdist

            exponents = -self.gamma * cdist(some, others, "sqeuclidean")
        np.clip(exponents, _LEAST_EXPONENT, 0, out=exponents)
        return np.asarray(np.exp(exponents, out=exponents))

    def largest(self, points: Floats) -> float:
        return 1.0

    def sums(self, points: Floats, centres: Floats, weights: Floats) -> Floats:
        """Return the sums, by one product on a grid, where the kernel is a factor across times one up."""
        if not len(centres) or (found := _as_grid(points)) is None:
            return super().sums(points, centres, weights)
        nodes, runs_across = found
        across = self.between(centres[:, runs_across], nodes[0][:, runs_across])
        up = self.between(centres[:, ~runs_across], nodes[:, 0][:, ~runs_across])
        return np.array([((up.T * of_output) @ across).ravel() for of_output in weights])


def _as_grid(points: Floats) -> tuple[Floats, Bools] | None:
    """Return the points as (up, across, features) and which features change across, if they are a grid."""
    if len(points) < 256 or (runs_across := points[0] != points[1]).all() or not runs_across.any():
        return None
    across = int((points[:, ~runs_across] != points[0, ~runs_across]).any(axis=1).argmax())
    if across < 8 or len(points) % across or len(points) // across > 2_000 or across > 2_000:
        return None
    nodes = points.reshape(-1, across, points.shape[1])
    for feature, is_across in enumerate(runs_across):
        values = nodes[:, :, feature]
        if not (values == (values[:1] if is_across else values[:, :1])).all():
            return None
    return nodes, runs_across
