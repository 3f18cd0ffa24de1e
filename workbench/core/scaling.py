"""Standardising."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.core.arrays import Bools, Floats


@dataclass(frozen=True, eq=False)
class Scaling:
    """(x − mean) / scale for each feature of a (features, rows) array."""

    mean: Floats
    scale: Floats
    constant: Bools

    @classmethod
    def of(cls, features: Floats, *, centre: bool = True) -> Self:
        """The divisor is N. A constant feature keeps the scale 1."""
        low = features.min(axis=1)
        span = features.max(axis=1) - low
        constant = span == 0
        span[constant] = 1
        # Within [0, 1], squares neither overflow nor vanish, and a large offset costs no digits.
        unit = features - low[:, None]
        unit /= span[:, None]
        middle = unit.mean(axis=1)
        unit -= middle[:, None]
        spread = span * np.sqrt(np.einsum("ij,ij->i", unit, unit) / features.shape[1])
        mean = low + middle * span if centre else np.zeros(len(features))
        return cls(mean, np.where(constant, 1.0, spread), constant)

    def __call__(self, features: Floats, out: Floats | None = None) -> Floats:
        scaled: Floats = np.subtract(features, self.mean[:, None], out=out)
        scaled /= self.scale[:, None]
        return scaled
