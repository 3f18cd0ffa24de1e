"""How sure a fit is of its weights."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Floats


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
