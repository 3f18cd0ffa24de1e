"""A linear model's loss, summed over as many rows as stay in the processor's cache. Weights are flat."""

from collections.abc import Iterator
from operator import add
from typing import TypeVar, cast

import numpy as np

from workbench.core.algebra import weighted_gram
from workbench.core.arrays import Floats
from workbench.core.interrupt import checkpoint
from workbench.core.objectives.losses import Loss

T = TypeVar("T", bound=tuple[object, ...])

_MOST_ROWS, _MOST_CELLS, _LEAST_ROWS = 16_384, 200_000, 2_048


class Chunk:
    def __init__(self, loss: Loss, design: Floats, targets: Floats) -> None:
        self.loss, self.design, self.targets = loss, design, targets

    def _scores(self, weights: Floats) -> Floats:
        return weights.reshape(len(self.targets), -1) @ self.design

    def sums(self, weights: Floats) -> tuple[float, Floats]:
        """Return the loss and its gradient."""
        total, slopes = self.loss.total_and_slopes(self._scores(weights), self.targets)
        return total, (slopes @ self.design.T).ravel()

    def expansion(self, weights: Floats) -> tuple[float, Floats, Floats]:
        """Return the loss, its gradient and its Hessian."""
        total, slopes, hessian = self.loss.expansion(self.design, self._scores(weights), self.targets)
        return total, (slopes @ self.design.T).ravel(), hessian

    def hessian(self, weights: Floats) -> Floats:
        return self.loss.hessian(self.design, self._scores(weights), self.targets)


class SignedChunk(Chunk):
    """A chunk of one output whose loss depends on −z f alone. Keeping −z x saves three passes a step."""

    def __init__(self, loss: Loss, design: Floats, targets: Floats) -> None:
        super().__init__(loss, design, targets)
        self._signed = design * -targets

    def sums(self, weights: Floats) -> tuple[float, Floats]:
        if not (terms := self.loss.of_shortfalls(weights.dot(self._signed))):
            return super().sums(weights)
        return terms[0], self._signed.dot(terms[1])

    def expansion(self, weights: Floats) -> tuple[float, Floats, Floats]:
        if not (terms := self.loss.of_shortfalls(weights.dot(self._signed))):
            return super().expansion(weights)
        total, slopes, divisors = terms
        curvatures = np.divide(slopes, divisors, divisors)
        return total, self._signed.dot(slopes), weighted_gram(self.design, curvatures)


class WeightedChunk(Chunk):
    """A chunk in which each row's loss counts by that row's weight."""

    def __init__(self, loss: Loss, design: Floats, targets: Floats, row_weights: Floats) -> None:
        super().__init__(loss, design, targets)
        self._row_weights, self._roots = row_weights, np.sqrt(row_weights)

    def sums(self, weights: Floats) -> tuple[float, Floats]:
        total, slopes = self.loss.weighted_terms(self._scores(weights), self.targets, self._row_weights)
        return total, (slopes @ self.design.T).ravel()

    def expansion(self, weights: Floats) -> tuple[float, Floats, Floats]:
        return *self.sums(weights), self.hessian(weights)

    def hessian(self, weights: Floats) -> Floats:
        return self.loss.hessian(self.design * self._roots, self._scores(weights), self.targets)


def chunks_of(loss: Loss, design: Floats, targets: Floats, row_weights: Floats | None) -> list[Chunk]:
    features, rows = design.shape
    length = min(max(_MOST_CELLS // features, _LEAST_ROWS), _MOST_ROWS)
    spans = (slice(first, first + length) for first in range(0, rows, length))
    if row_weights is not None:
        return [WeightedChunk(loss, design[:, span], targets[:, span], row_weights[span]) for span in spans]
    if rows <= length:  # Only a small design is worth a copy.
        kind = SignedChunk if loss.has_shortcut and len(targets) == 1 else Chunk
        return [kind(loss, design, targets)]
    return [Chunk(loss, design[:, span], targets[:, span]) for span in spans]


def summed(parts: Iterator[T]) -> T:
    """Add up each chunk's tuple entry by entry, with a checkpoint for each."""
    checkpoint()
    total = next(parts)
    for part in parts:
        checkpoint()
        total = cast(T, tuple(map(add, total, part)))
    return total
