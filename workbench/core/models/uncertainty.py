"""How sure a fit is of its weights."""

from dataclasses import dataclass

from workbench.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """A Gaussian over the weights as the optimizer sees them, in the order of the objective's vector."""

    centre: Floats
    covariance: Floats
    is_posterior: bool  # Or else it says how the estimate would scatter over fresh samples.
