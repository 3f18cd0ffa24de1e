"""Losses of a score f against a target.

Scores and targets have the shape (outputs, rows); `values` also takes further axes in front.
"""

import math
from functools import lru_cache
from typing import ClassVar

import numpy as np

from workbench.core.algebra import weighted_gram
from workbench.core.arrays import Floats, Ints

_BLOCK = 128  # Factors to a logarithm.


def sigmoid(scores: Floats) -> Floats:
    small = np.exp(-np.abs(scores))
    return np.asarray(np.where(scores >= 0, 1.0, small) / (1 + small))


def softplus(scores: Floats) -> Floats:
    """log(1 + exp(f)), without overflow."""
    return np.asarray(np.maximum(scores, 0) + np.log1p(np.exp(-np.abs(scores))))


def log_softmax(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=-2, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-2, keepdims=True)))


class Loss:
    name: ClassVar[str]
    latex: ClassVar[str]  # Its term for row n.
    signed: ClassVar[bool] = False  # Targets are z = ±1, not y = 0 or 1.
    max_curvature: ClassVar[float | None] = None  # Of the second derivative; None with a kink.
    falls_for_ever: ClassVar[bool] = False  # A larger margin always lowers it.

    def values(self, scores: Floats, targets: Floats) -> Floats:
        """Each term of the loss."""
        raise NotImplementedError

    def slopes(self, scores: Floats, targets: Floats) -> Floats:
        """∂loss/∂f."""
        raise NotImplementedError

    def curvatures(self, scores: Floats, targets: Floats) -> Floats:
        """∂²loss/∂f²."""
        raise NotImplementedError

    def total_and_slopes(self, scores: Floats, targets: Floats) -> tuple[float, Floats]:
        return float(self.values(scores, targets).sum()), self.slopes(scores, targets)

    def expansion(self, design: Floats, scores: Floats, targets: Floats) -> tuple[float, Floats, Floats]:
        """The total, the slopes and the Hessian, for a loss that can share work between them."""
        return *self.total_and_slopes(scores, targets), self.hessian(design, scores, targets)

    def hessian(self, design: Floats, scores: Floats, targets: Floats) -> Floats:
        """Of the summed loss, with the weights ordered output by output."""
        outputs, size = len(scores), len(design)
        blocks = np.zeros((outputs, size, outputs, size))
        for k, curvature in enumerate(self.curvatures(scores, targets)):
            blocks[k, :, k] = (design * curvature) @ design.T
        return blocks.reshape(outputs * size, -1)


class Squared(Loss):
    """½(f − y)²"""

    name = "squared"
    latex = r"\frac{1}{2} (f(x_n) - y_n)^2"
    max_curvature = 1.0

    def values(self, scores: Floats, targets: Floats) -> Floats:
        return 0.5 * np.square(scores - targets)

    def slopes(self, scores: Floats, targets: Floats) -> Floats:
        return scores - targets

    def curvatures(self, scores: Floats, targets: Floats) -> Floats:
        return np.ones_like(scores)


class LogLoss(Loss):
    """log(1 + exp(−z f))"""

    name = "logistic"
    latex = r"\log(1 + e^{-z_n f(x_n)})"
    signed = True
    max_curvature = 0.25
    falls_for_ever = True

    def values(self, scores: Floats, targets: Floats) -> Floats:
        return softplus(-targets * scores)

    def slopes(self, scores: Floats, targets: Floats) -> Floats:
        return -targets * sigmoid(-targets * scores)

    def curvatures(self, scores: Floats, targets: Floats) -> Floats:
        small = np.exp(-np.abs(scores))
        return np.asarray(small / np.square(1 + small))

    def total_and_slopes(self, scores: Floats, targets: Floats) -> tuple[float, Floats]:
        if not (terms := _moderate_log_loss(scores, targets)):
            return super().total_and_slopes(scores, targets)
        total, minus_wrong, _ = terms
        return total, np.multiply(minus_wrong, targets, out=minus_wrong)

    def expansion(self, design: Floats, scores: Floats, targets: Floats) -> tuple[float, Floats, Floats]:
        if len(scores) > 1 or not (terms := _moderate_log_loss(scores, targets)):
            return super().expansion(design, scores, targets)
        total, minus_wrong, divisors = terms
        hessian = weighted_gram(design, np.divide(minus_wrong, divisors, out=divisors))
        return total, np.multiply(minus_wrong, targets, out=minus_wrong), hessian


@np.errstate(over="ignore")
def _moderate_log_loss(scores: Floats, targets: Floats) -> tuple[float, Floats, Floats] | None:
    """The hot path of a drag: the total, −σ(−z f) and −1/σ(z f) from one exponential a row.

    Logarithms are the dearest part, so the total takes them of products. None if a product overflows,
    or if the loss is so small that adding 1 has cost it digits.
    """
    odds = targets * scores
    np.exp(np.negative(odds, odds), odds)
    divisors = -1.0 - odds
    products = np.multiply.reduceat(divisors.ravel(), _block_starts(odds.size))
    total = sum(map(math.log, map(abs, products.tolist())))
    if not 0.02 * odds.size < total < math.inf:
        return None
    return total, np.divide(odds, divisors, odds), divisors


@lru_cache(maxsize=8)
def _block_starts(size: int) -> Ints:
    return np.arange(0, size, _BLOCK)


class Softmax(Loss):
    """log Σₖ exp(fₖ) − f of the true class"""

    name = "softmax"
    latex = r"{-\log} \mathrm{softmax}_{y_n} f(x_n)"
    max_curvature = 0.5
    falls_for_ever = True

    def values(self, scores: Floats, targets: Floats) -> Floats:
        return -log_softmax(scores) * targets

    def slopes(self, scores: Floats, targets: Floats) -> Floats:
        return np.exp(log_softmax(scores)) - targets

    def total_and_slopes(self, scores: Floats, targets: Floats) -> tuple[float, Floats]:
        logs = log_softmax(scores)
        return -float(np.vdot(logs, targets)), np.exp(logs) - targets

    def hessian(self, design: Floats, scores: Floats, targets: Floats) -> Floats:
        """Diagonal blocks are sums of the others, since p(1 − p) loses its digits as p nears 1."""
        outputs, size = len(scores), len(design)
        probabilities = np.exp(log_softmax(scores))
        blocks = np.zeros((outputs, size, outputs, size))
        for k in range(outputs):
            for j in range(k):
                block = (design * (probabilities[k] * probabilities[j])) @ design.T
                blocks[k, :, j] = blocks[j, :, k] = -block
                blocks[k, :, k] += block
                blocks[j, :, j] += block
        return blocks.reshape(outputs * size, -1)


class SigmoidSquared(Loss):
    """½(σ(f) − y)², which is ½σ(−z f)²"""

    name = "sigmoid squared"
    latex = r"\frac{1}{2} (\sigma(f(x_n)) - y_n)^2"
    signed = True
    max_curvature = 0.0771
    falls_for_ever = True

    def values(self, scores: Floats, targets: Floats) -> Floats:
        return 0.5 * np.square(sigmoid(-targets * scores))

    def slopes(self, scores: Floats, targets: Floats) -> Floats:
        margins = targets * scores
        return np.asarray(-targets * np.square(sigmoid(-margins)) * sigmoid(margins))

    def curvatures(self, scores: Floats, targets: Floats) -> Floats:
        right, wrong = sigmoid(targets * scores), sigmoid(-targets * scores)
        return np.asarray(np.square(wrong) * right * (2 * right - wrong))


class Hinge(Loss):
    """max(0, 1 − z f)"""

    name = "hinge"
    latex = r"\max(0, 1 - z_n f(x_n))"
    signed = True

    def values(self, scores: Floats, targets: Floats) -> Floats:
        return np.maximum(0, 1 - targets * scores)

    def slopes(self, scores: Floats, targets: Floats) -> Floats:
        return -targets * (targets * scores < 1)


class PerceptronLoss(Loss):
    """max(0, −z f). The slope at the kink is −z, so that a descent can leave w = 0."""

    name = "perceptron"
    latex = r"\max(0, {-z_n} f(x_n))"
    signed = True

    def values(self, scores: Floats, targets: Floats) -> Floats:
        return np.maximum(0, -targets * scores)

    def slopes(self, scores: Floats, targets: Floats) -> Floats:
        return -targets * (targets * scores <= 0)
