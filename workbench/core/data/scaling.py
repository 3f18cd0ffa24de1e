"""Standardising."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.core.arrays import Bools, Floats
from workbench.core.blocks import is_large, row_spans


@dataclass(frozen=True, eq=False)
class Scaling:
    """The map (x − mean) / scale for each feature of a (features, rows) array."""

    mean: Floats
    scale: Floats
    constant: Bools

    @classmethod
    def of(cls, features: Floats, *, centre: bool = True) -> Self:
        """Measure features (features, rows), with the divisor N. A constant feature keeps the scale 1."""
        mean, spread = _moments(features)
        if not all(1e-100 < one < math.inf for one in spread.tolist()):
            # Within [0, 1], squares neither overflow nor vanish.
            low = features.min(axis=1)
            span = features.max(axis=1) - low
            mean, spread = _moments((features - low[:, None]) / np.where(span == 0, 1.0, span)[:, None])
            mean, spread = low + mean * span, spread * span
        constant = spread == 0
        return cls(mean if centre else np.zeros(len(features)), spread + constant, constant)

    @property
    def offset(self) -> float:
        """The largest mean that is taken away, in standard deviations."""
        return max(map(abs, (self.mean / self.scale)[~self.constant].tolist()), default=0.0)

    def __call__(self, features: Floats, out: Floats | None = None) -> Floats:
        if out is not None and is_large(features.size):
            for span in row_spans(*features.shape):
                np.subtract(features[span], self.mean[span, None], out=out[span])
                out[span] /= self.scale[span, None]
            return out
        scaled: Floats = np.subtract(features, self.mean[:, None], out=out)
        scaled /= self.scale[:, None]
        return scaled


@np.errstate(over="ignore", invalid="ignore")
def _moments(features: Floats) -> tuple[Floats, Floats]:
    """Return each feature's mean and sd. They are measured from the first row, so offsets cost no digits."""
    rows = features.shape[1]
    if is_large(features.size) and len(features) > 1:  # Some features at a time, which saves a copy.
        means, spreads = zip(*(_moments(features[span]) for span in row_spans(*features.shape)), strict=True)
        return np.concatenate(means), np.concatenate(spreads)
    shifted = features - features[:, :1]
    middle = np.add.reduce(shifted, axis=1) / rows
    shifted -= middle[:, None]
    return features[:, 0] + middle, np.sqrt(np.vecdot(shifted, shifted) / rows)
