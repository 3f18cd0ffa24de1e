"""The part of J that does not depend on the data."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from workbench.core.algebra import identity
from workbench.core.arrays import Floats, unit_circle
from workbench.core.script import Script


@dataclass(frozen=True, eq=False)
class Penalty:
    """The term (λ/2)‖Pw‖² + λ₁‖Pw‖₁, summed over the outputs. It is false if it adds nothing.

    Weights are (outputs, features), or one output's. The gradient and the Hessian are of the smooth term.
    """

    l2: float
    selector: Floats  # P: the identity without the bias's row, or that in other coordinates.
    l1: float = 0.0

    @classmethod
    def of(cls, l2: float, features: int, *, bias: bool, l1: float = 0.0) -> Self:
        return cls(l2, identity(features)[bias:], l1)

    def __bool__(self) -> bool:
        return self.l2 > 0 or self.l1 > 0

    @cached_property
    def hessian(self) -> Floats:
        """The smooth term's Hessian (features, features), for one output."""
        return np.asarray((self.l2 * self.selector.T).dot(self.selector))

    @cached_property
    def prices(self) -> Floats:
        """The L1 strength (features,) of an output's weights: λ₁, or 0 for its bias."""
        return np.asarray(self.l1 * self.selector.sum(axis=0))

    @property
    def root(self) -> Floats:
        """A matrix R with RᵀR equal to the Hessian."""
        return np.asarray(np.sqrt(self.l2) * self.selector)

    @property
    def max_curvature(self) -> float:
        return self.l2

    def gradient(self, weights: Floats) -> Floats:
        return np.asarray(weights.dot(self.hessian))

    def value_and_gradient(self, weights: Floats) -> tuple[float, Floats]:
        gradient = weights.dot(self.hessian)
        value = 0.5 * float(gradient.ravel().dot(weights.ravel()))
        return value + float(abs(weights).dot(self.prices).sum()) if self.l1 else value, gradient

    def least_subgradient(self, weights: Floats, gradient: Floats) -> Floats:
        """Return J's shortest subgradient, from its smooth part's gradient. It is 0 just at an optimum."""
        return np.where(weights, gradient + np.copysign(self.prices, weights), _soft(gradient, self.prices))

    def shrunk(self, weights: Floats, rate: float) -> Floats:
        """Take the proximal step: each weight, flat or not, moves rate·λ₁ towards zero and stops there."""
        return _soft(weights.reshape(-1, len(self.prices)), rate * self.prices).reshape(weights.shape)

    def on_span(self, spanning: Floats, mix: Floats) -> Floats:
        """Return the penalty at each mix (points, sets) of some sets of weights (sets, outputs, features).

        Every mix holds the first set once.
        """
        vectors = (spanning @ self.root.T).reshape(len(spanning), -1)
        values = 0.5 * ((mix @ (vectors @ vectors.T)) * mix).sum(axis=1)
        if self.l1:
            priced = (spanning * self.prices).reshape(len(spanning), -1)
            moves = priced[1:].any(axis=0)
            values += abs(mix @ priced[:, moves]).sum(axis=1) + abs(priced[0, ~moves]).sum()
        return np.asarray(values)

    def level_curve(self, weights: Floats, pair: tuple[int, int]) -> Floats | None:
        """Return the curve (n, 2) on which two of these flat weights keep the penalty: a diamond, or rounder.

        None if one of them is a bias, or both are zero.
        """
        chosen, penalised = weights[list(pair)], self.selector.sum(axis=0) > 0
        level = self.l1 * abs(chosen).sum() + self.l2 / 2 * chosen.dot(chosen)
        if not (0 < level < np.inf and penalised[np.mod(pair, len(penalised))].all()):
            return None
        rays = unit_circle(128)
        slope = self.l1 * abs(rays).sum(axis=1, keepdims=True)
        return np.asarray(rays * 2 * level / (slope + np.sqrt(slope**2 + 2 * self.l2 * level)))

    def rebased(self, basis: Floats) -> Self:
        assert not self.l1, "The kinks lie along the original axes."
        return replace(self, selector=self.selector @ basis)

    def removed(self) -> Self:
        return replace(self, l2=0.0, l1=0.0)

    def write_script(self, script: Script) -> None:
        for name, symbol, strength in (("penalty", "λ", self.l2), ("l1", "λ₁", self.l1)):
            if strength:
                script.add(
                    f"{name} = np.full(A.shape[1], {strength!r})  # {symbol}, for each weight.",
                    len(self.selector) < self.selector.shape[1]
                    and f"{name}[0] = 0  # The bias is not penalised.",
                )

    @property
    def script_value(self) -> tuple[str, str]:
        """What it adds to a script's J, in words and in code."""
        words, code = (", plus (λ/2)‖w‖²", " + (penalty * W**2).sum() / 2") if self.l2 else ("", "")
        return (words + ", plus λ₁‖w‖₁", code + " + (l1 * abs(W)).sum()") if self.l1 else (words, code)

    @property
    def script_gradient(self) -> tuple[str, str]:
        return (", plus (λ/2)‖w‖²", " + penalty * W") if self.l2 else ("", "")


def _soft(values: Floats, by: Floats) -> Floats:
    return np.asarray(values - np.minimum(np.maximum(values, -by), by))
