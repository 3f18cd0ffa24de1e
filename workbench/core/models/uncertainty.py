"""How sure a fit is of its weights."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Floats

Z_95 = 1.959963984540054  # 95% of a Gaussian lies within so many standard deviations.
_NEAR = 0.01  # In standard deviations.


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """A Gaussian over the weights as the optimizer sees them, in the order of the objective's vector."""

    centre: Floats
    covariance: Floats
    is_posterior: bool  # Or else it says how the estimate would scatter over fresh samples.
    known_root: Floats | None = None  # A root has twice the digits where weights are strongly correlated.

    @cached_property
    def root(self) -> Floats:
        """A square R with RRᵀ equal to the covariance."""
        if self.known_root is not None:
            return self.known_root
        scale = np.sqrt(self.covariance.diagonal())[:, None]
        variances, directions = np.linalg.eigh(self.covariance / scale / scale.T)
        return np.asarray(scale * directions * np.sqrt(np.maximum(variances, 0)))

    def is_centred_on(self, weights: Floats) -> bool:
        """Whether these weights are as good as the centre, so that its errors are theirs."""
        gap = weights - self.centre
        with np.errstate(all="ignore"):
            return not gap.any() or bool(np.linalg.norm(np.linalg.solve(self.root, gap)) < _NEAR)
