"""J = (1/N) Σ loss(f, y) + (λ/2)‖w‖², as a function of a flat vector of weights.

The vector runs output by output, each with its bias first. As a matrix, weights are (features, outputs).
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.interrupt import checkpoint
from workbench.core.models.balance import Balance
from workbench.core.models.losses import Loss, Softmax

_CHUNK = 16_384  # Rows at a time, so that the temporaries stay in the processor's cache.


class Evaluation(NamedTuple):
    weights: Floats
    value: float
    gradient: Floats


@dataclass(frozen=True, eq=False)
class Objective:
    loss: Loss
    design: Floats  # (features, rows)
    targets: Floats  # (outputs, rows)
    l2: float
    bias: bool
    penalised: Floats  # ‖w‖ is ‖penalised @ weights‖: the identity without the bias's row.
    standardized: bool = False
    offset: float = 0.0  # The largest mean, in standard deviations, that standardising took away.
    # The optimizer and the loop ask for the same point in turn.
    _latest: dict[str, Evaluation] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def rows(self) -> int:
        return int(self.design.shape[1])

    @cached_property
    def outputs(self) -> int:
        return len(self.targets)

    @property
    def size(self) -> int:
        return len(self.design) * self.outputs

    @cached_property
    def penalty(self) -> Floats:
        """The penalty's Hessian for one output."""
        return self.l2 * self.penalised.T @ self.penalised

    def matrix(self, weights: Floats) -> Floats:
        return weights.reshape(self.outputs, -1).T

    def scores(self, weights: Floats, rows: Ints | slice = slice(None)) -> Floats:
        return self.matrix(weights).T @ self.design[:, rows]

    @cached_property
    def _chunks(self) -> list[tuple[Floats, Floats]]:
        spans = [slice(first, first + _CHUNK) for first in range(0, self.rows, _CHUNK)]
        return [(self.design[:, rows], self.targets[:, rows]) for rows in spans]

    def evaluate(self, weights: Floats) -> Evaluation:
        if (latest := self._latest.get("evaluation")) and latest.weights is weights:
            return latest
        by_output = weights.reshape(self.outputs, -1)
        total, pull = 0.0, np.zeros(by_output.shape)
        for design, targets in self._chunks:
            checkpoint()
            part, slopes = self.loss.total_and_slopes(by_output @ design, targets)
            total += part
            pull += slopes @ design.T
        shrink = by_output @ self.penalty
        value = total / self.rows + 0.5 * float(np.vdot(shrink, by_output))
        self._latest["evaluation"] = result = Evaluation(weights, value, (pull / self.rows + shrink).ravel())
        return result

    def gradient(self, weights: Floats, batch: Ints | None = None) -> Floats:
        """Of the mean loss over the batch, or over all rows, plus the whole penalty."""
        if batch is None:
            return self.evaluate(weights).gradient
        by_output, design = weights.reshape(self.outputs, -1), self.design[:, batch]
        slopes = self.loss.slopes(by_output @ design, self.targets[:, batch])
        return np.asarray(slopes @ design.T / len(batch) + by_output @ self.penalty).ravel()

    def hessian(self, weights: Floats) -> Floats:
        total = np.zeros((self.size, self.size))
        for design, targets in self._chunks:
            checkpoint()
            total += self.loss.hessian(design, self.matrix(weights).T @ design, targets)
        total /= self.rows
        blocks = total.reshape(self.outputs, len(self.design), self.outputs, -1)
        for output in range(self.outputs):
            blocks[output, :, output] += self.penalty
        return total

    @cached_property
    def balance(self) -> Balance:
        return Balance.of(self.design, bias=self.bias, standardized=self.standardized, offset=self.offset)

    @cached_property
    def _rebased(self) -> "Objective":
        return replace(self, design=self.balance.design, penalised=self.penalised @ self.balance.basis)

    @property
    def balanced(self) -> "Objective":
        """The same objective in the well-conditioned coordinates of `balance`."""
        return self if self.balance.design is self.design else self._rebased

    def unbalanced(self, step: Floats) -> Floats:
        """A step in balanced coordinates, as the shortest step here that has the same effect on J."""
        matrix = self.balance.basis @ self.matrix(step)
        balance, rank = self.balance, self.balance.rank
        if self.l2 == 0 and rank < len(matrix):
            matrix -= balance.null_space @ (balance.null_space.T @ matrix)
            # With large offsets the projection's rounding moves the scores. Put them back.
            matrix += balance.basis[:, :rank] @ (self.matrix(step)[:rank] - balance.inverse[:rank] @ matrix)
        if isinstance(self.loss, Softmax):  # Adding one number to every output changes no probability.
            free = len(matrix) if self.l2 == 0 else int(self.bias)
            matrix[:free] -= matrix[:free].mean(axis=1, keepdims=True)
        return matrix.T.ravel()

    def steepness(self, gradient: Floats) -> float:
        """The gradient's largest entry in balanced coordinates, where it does not depend on units."""
        return float(np.abs(gradient.reshape(self.outputs, -1) @ self.balance.basis).max())

    def curvature_bounds(self) -> Floats:
        """Eigenvalues, ascending, of the bound on one output's Hessian. The last is L. Smooth losses only."""
        assert self.loss.max_curvature is not None
        stacked = np.vstack(
            [np.sqrt(self.loss.max_curvature) * self.balance.root_gram, np.sqrt(self.l2) * self.penalised]
        )
        return np.square(np.linalg.svd(stacked, compute_uv=False))[::-1]
