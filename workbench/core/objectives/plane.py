"""A plane in the space of weights."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.core.arrays import Floats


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
        """Return the weights, changed only within the plane so as to appear at this position."""
        return np.asarray(weights + (position - self.project(weights)) @ self.directions)


def plane_of_paths(anchor: Floats, weights: Floats) -> Plane:
    """Return the plane through the anchor that is nearest to weights (points, size) by least squares."""
    offsets = np.vstack([weights - anchor, np.zeros((2, len(anchor)))])
    directions = np.linalg.svd(offsets, full_matrices=False).Vh[:2]
    # A direction's sign is arbitrary. Fixing it keeps the picture from flipping.
    return Plane(anchor, directions * np.sign(directions[[0, 1], np.abs(directions).argmax(axis=1)])[:, None])


def share_held(plane: Plane, weights: Floats) -> float:
    """Return the plane's share of the squared distances of weights (points, size) from the anchor."""
    offsets = weights - plane.anchor
    whole = np.square(offsets).sum()
    return float(np.square(plane.project(offsets)).sum() / whole) if whole else 1.0
