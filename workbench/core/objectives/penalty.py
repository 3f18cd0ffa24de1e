"""The part of J that does not depend on the data."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.script import Script


@dataclass(frozen=True, eq=False)
class Penalty:
    """(λ/2)‖Pw‖², summed over the outputs. Weights are (outputs, features). False if it adds nothing."""

    l2: float
    selector: Floats  # P: the identity without the bias's row, or that in other coordinates.

    @classmethod
    def of(cls, l2: float, features: int, *, bias: bool) -> Self:
        return cls(l2, np.eye(features)[bias:])

    def __bool__(self) -> bool:
        return self.l2 > 0

    @cached_property
    def hessian(self) -> Floats:
        """Of one output."""
        return self.l2 * self.selector.T @ self.selector

    @property
    def root(self) -> Floats:
        """R with RᵀR equal to the Hessian."""
        return np.asarray(np.sqrt(self.l2) * self.selector)

    @property
    def max_curvature(self) -> float:
        return self.l2

    def gradient(self, weights: Floats) -> Floats:
        return np.asarray(weights.dot(self.hessian))

    def value_and_gradient(self, weights: Floats) -> tuple[float, Floats]:
        gradient = self.gradient(weights)
        return 0.5 * float(np.vdot(gradient, weights)), gradient

    def on_span(self, spanning: Floats, mix: Floats) -> Floats:
        """Its value at each mix (points, sets) of some sets of weights (sets, outputs, features)."""
        vectors = (spanning @ self.root.T).reshape(len(spanning), -1)
        return np.asarray(0.5 * ((mix @ (vectors @ vectors.T)) * mix).sum(axis=1))

    def rebased(self, basis: Floats) -> Self:
        return replace(self, selector=self.selector @ basis)

    def removed(self) -> Self:
        return replace(self, l2=0.0)

    def write_script(self, script: Script) -> None:
        if self:
            script.add(
                f"penalty = np.full(A.shape[1], {self.l2!r})  # λ, for each weight.",
                len(self.selector) < self.selector.shape[1]
                and "penalty[0] = 0  # The bias is not penalised.",
            )

    @property
    def script_terms(self) -> tuple[str, str, str]:
        """What it adds to a script's words, to its J and to its gradient."""
        return (
            (", plus (λ/2)‖w‖²", " + (penalty * W**2).sum() / 2", " + penalty * W") if self else ("", "", "")
        )
