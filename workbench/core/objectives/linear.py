"""J = (1/N) Σ loss(f, y) + (λ/2)‖w‖², as a function of a flat vector of weights.

The vector runs output by output, each with its bias first. As a matrix, weights are (features, outputs).
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.core.algebra import gram, largest
from workbench.core.arrays import Floats, Ints
from workbench.core.interrupt import checkpoint
from workbench.core.objectives.losses import LogLoss, Loss, Softmax
from workbench.core.objectives.preconditioner import Preconditioner

# The most rows and numbers at a time, so that the temporaries stay in the processor's cache.
_CHUNK_ROWS, _CHUNK_CELLS = 16_384, 200_000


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
        length = min(max(_CHUNK_CELLS // len(self.design), 2_048), _CHUNK_ROWS)
        spans = [slice(first, first + length) for first in range(0, self.rows, length)]
        return [(self.design[:, rows], self.targets[:, rows]) for rows in spans]

    def evaluate(self, weights: Floats) -> Evaluation:
        if (latest := self._latest.get("evaluation")) and latest.weights is weights:
            return latest
        if self._is_even_odds(weights):
            return self._evaluation(weights, self.rows * math.log(2), self.targets @ self.design.T / -2)
        by_output = weights.reshape(self.outputs, -1)
        total, pull = 0.0, None
        for design, targets in self._chunks:
            checkpoint()
            part, slopes = self.loss.total_and_slopes(by_output @ design, targets)
            total, pull = total + part, _added(pull, slopes @ design.T)
        assert pull is not None
        return self._evaluation(weights, total, pull)

    def expand(self, weights: Floats) -> tuple[Evaluation, Floats]:
        """What `evaluate` and `hessian` give, in one pass over the rows."""
        by_output = weights.reshape(self.outputs, -1)
        total, pull, bend = 0.0, None, None
        for design, targets in self._chunks:
            checkpoint()
            part, slopes, hessian = self.loss.expansion(design, by_output @ design, targets)
            total, pull, bend = total + part, _added(pull, slopes @ design.T), _added(bend, hessian)
        assert pull is not None and bend is not None
        return self._evaluation(weights, total, pull), self._with_penalty(bend / self.rows)

    def _is_even_odds(self, weights: Floats) -> bool:
        """Logistic regression's usual start, where no exponential is needed."""
        return (
            not weights[0] and isinstance(self.loss, LogLoss) and self.outputs == 1 and not largest(weights)
        )

    def _evaluation(self, weights: Floats, total: float, pull: Floats) -> Evaluation:
        """From the loss and its gradient, summed over the rows."""
        shrink = weights.reshape(pull.shape).dot(self.penalty).ravel()
        value = total / self.rows + 0.5 * float(shrink.dot(weights))
        self._latest["evaluation"] = result = Evaluation(weights, value, pull.ravel() / self.rows + shrink)
        return result

    def gradient(self, weights: Floats, batch: Ints | None = None) -> Floats:
        """Of the mean loss over the batch, or over all rows, plus the whole penalty."""
        if batch is None:
            return self.evaluate(weights).gradient
        by_output, design = weights.reshape(self.outputs, -1), self.design.take(batch, axis=1)
        slopes = self.loss.slopes(by_output.dot(design), self.targets.take(batch, axis=1))
        return np.asarray(slopes.dot(design.T) / len(batch) + by_output.dot(self.penalty)).ravel()

    def hessian(self, weights: Floats) -> Floats:
        if self._is_even_odds(weights):
            return self._gram / 4 + self.penalty  # Every row has the curvature ¼.
        total = np.zeros((self.size, self.size))
        for design, targets in self._chunks:
            checkpoint()
            total += self.loss.hessian(design, self.matrix(weights).T @ design, targets)
        return self._with_penalty(total / self.rows)

    def _with_penalty(self, hessian: Floats) -> Floats:
        if self.outputs == 1:
            return hessian + self.penalty
        size = len(self.design)
        for first in range(0, len(hessian), size):
            hessian[first : first + size, first : first + size] += self.penalty
        return hessian

    @cached_property
    def _gram(self) -> Floats:
        with np.errstate(over="ignore"):
            return gram(self.design) / self.rows

    @cached_property
    def preconditioner(self) -> Preconditioner:
        return Preconditioner.of(
            self.design, self._gram, bias=self.bias, standardized=self.standardized, offset=self.offset
        )

    @cached_property
    def _rebased(self) -> "Objective":
        return replace(
            self, design=self.preconditioner.design, penalised=self.penalised @ self.preconditioner.basis
        )

    @property
    def preconditioned(self) -> "Objective":
        """The same objective in the well-conditioned coordinates of `balance`."""
        return self if self.preconditioner.is_identity else self._rebased

    def restored(self, step: Floats) -> Floats:
        """A step in balanced coordinates, as the shortest step here that has the same effect on J."""
        matrix = self.preconditioner.basis @ self.matrix(step)
        balance, rank = self.preconditioner, self.preconditioner.rank
        if self.l2 == 0 and rank < len(matrix):
            matrix -= balance.null_space @ (balance.null_space.T @ matrix)
            # With large offsets the projection's rounding moves the scores. Put them back.
            matrix += balance.basis[:, :rank] @ (self.matrix(step)[:rank] - balance.inverse[:rank] @ matrix)
        if isinstance(self.loss, Softmax):  # Adding one number to every output changes no probability.
            free = len(matrix) if self.l2 == 0 else int(self.bias)
            matrix[:free] -= matrix[:free].mean(axis=1, keepdims=True)
        return matrix.T.ravel()

    def stationarity(self, gradient: Floats) -> float:
        """The gradient's largest entry in balanced coordinates, where it does not depend on units."""
        return largest(gradient.reshape(self.outputs, -1).dot(self.preconditioner.basis))

    def curvature_bounds(self) -> Floats:
        """Eigenvalues, ascending, of the bound on one output's Hessian. The last is L. Smooth losses only."""
        assert self.loss.max_curvature is not None
        stacked = np.vstack(
            [
                np.sqrt(self.loss.max_curvature) * self.preconditioner.root_gram,
                np.sqrt(self.l2) * self.penalised,
            ]
        )
        return np.square(np.linalg.svd(stacked, compute_uv=False))[::-1]


def _added(total: Floats | None, part: Floats) -> Floats:
    """Most sums have one chunk, and then cost nothing."""
    return part if total is None else total + part
