"""Coordinates for data with extreme values.

One extreme cell takes over its column's mean and variance, and crams the other rows into the last digits.
The median and the median distance from it leave those rows as they are, and the extreme cell large.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from workbench.core.algebra import gram
from workbench.core.arrays import Bools, Floats
from workbench.core.blocks import SlowProperty, is_large
from workbench.core.data.scaling import Scaling
from workbench.core.objectives.preconditioner import Preconditioner, change_of_basis

_EXTREME = 100.0  # In usual distances.


@dataclass(frozen=True, eq=False)
class RobustCoordinates:
    design: Floats  # (features, rows)
    basis: Floats  # Original weights are basis @ these weights.
    inverse: Floats

    @classmethod
    def of(cls, plain: Floats, scaling: Scaling | None, *, bias: bool) -> Self:
        """Find the coordinates from the design before `scaling`, which may round ordinary rows together."""
        design, features = plain.copy(), plain[bias:]
        centre = np.median(features, axis=1) if bias else np.zeros(len(features))
        design[bias:] -= centre[:, None]
        scale = np.array(
            [np.quantile(abs(x[x != 0]), 0.5, method="lower") if x.any() else 1.0 for x in design[bias:]]
        )
        design[bias:] /= scale[:, None]
        if scaling:
            centre, scale = (centre - scaling.mean) / scaling.scale, scale / scaling.scale
        return cls(design, *change_of_basis(Scaling(centre, scale, np.zeros(len(scale), bool)), bias))

    @cached_property
    def sizes(self) -> Floats:
        """Each row's largest entry, or 1."""
        return np.asarray(np.abs(self.design).max(axis=0, initial=1.0))

    @cached_property
    def extreme(self) -> Bools:
        return self.sizes > _EXTREME

    @cached_property
    def tangled(self) -> Bools:
        """Whether each row has several extreme cells, whose products with the weights can cancel."""
        return np.asarray((np.abs(self.design) > _EXTREME).sum(axis=0) > 1)

    @SlowProperty
    def levelled(self) -> Preconditioner:
        """The preconditioner of the rows brought to one size, which keeps rank and separability."""
        design = self.design / self.sizes
        products = gram(design) if is_large(design.size) else design @ design.T
        return Preconditioner.of(design, products / len(self.sizes), bias=False, standardized=False)

    def conditioned(self, weights: Floats) -> Floats:
        return np.asarray(weights.reshape(-1, len(self.basis)) @ self.inverse.T).ravel()

    def restored(self, weights: Floats) -> Floats:
        return np.asarray(weights.reshape(-1, len(self.basis)) @ self.basis.T).ravel()
