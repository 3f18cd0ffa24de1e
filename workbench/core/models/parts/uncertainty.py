"""How sure a fit is of its weights."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Bools, Floats
from workbench.core.models.parts.descent import Descent
from workbench.core.models.predictor import Part

Z_95 = 1.959963984540054  # 95% of a Gaussian lies within so many standard deviations.
_NEAR = 0.01  # In standard deviations.


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """A Gaussian over the weights as the optimizer sees them, in the order of the objective's vector."""

    centre: Floats
    # An R with RRᵀ equal to the covariance, which has twice the digits where weights are strongly correlated.
    root: Floats  # (weights, rank)
    is_posterior: bool  # Or else it says how the estimate would scatter over fresh samples.
    # With dependent features: the directions (weights, count) that the data leaves free, and which of an
    # output's weights in the file's units, (1 + features,), can move along them.
    flat: Floats | None = None
    unfixed: Bools | None = None

    @cached_property
    def covariance(self) -> Floats:
        return self.root @ self.root.T

    def is_centred_on(self, weights: Floats) -> bool:
        """Return whether these weights are as good as the centre, so that its errors are theirs."""
        gap = weights - self.centre
        with np.errstate(all="ignore"):
            if not gap.any():
                return True
            directions = self.root if self.flat is None else np.hstack([self.root, self.flat])
            return bool(np.linalg.norm(np.linalg.solve(directions, gap)[: self.root.shape[1]]) < _NEAR)

    def fixes(self, directions: Floats) -> bool:
        """Return whether the data settles the weights along each of these directions, (count, weights)."""
        return self.flat is None or bool(abs(directions @ np.linalg.qr(self.flat).Q).max() < 1e-6)


class WeightSpread(Part):
    """A Gaussian over a descent's weights, which may take as long as a Newton step to work out."""

    absence = "does not say how sure it is of its weights"

    def gaussian(self, descent: Descent) -> Uncertainty | str:
        """Return the Gaussian, or a sentence on why this fit has none."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Posterior(WeightSpread):
    """A Gaussian that the predictor averages over. The first row of its scores is then the mode's f."""

    absence = "has no posterior"
    laplace: Uncertainty
    log_evidence: float  # The log probability of the training labels, over the prior.

    def gaussian(self, descent: Descent) -> Uncertainty:
        return self.laplace
