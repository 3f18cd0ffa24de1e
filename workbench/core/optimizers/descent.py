"""First-order methods: gradient descent, SGD, momentum and Adam."""

from collections.abc import Iterator
from itertools import count, repeat
from typing import Any, ClassVar, Literal

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.objectives.linear import Objective
from workbench.core.optimizers.base import Move, Moves, Optimizer, rate_setting, seed_setting, steps_setting
from workbench.core.settings import setting, settings


def _decay_setting(*, rare: bool) -> Any:
    return setting(
        0.0,
        "Decay d",
        "Step t, counted from 0, uses the rate η / (1 + d·t). 0 keeps it constant.",
        ge=0,
        slider=(1e-3, 1),
        log=True,
        flag="--decay",
        rare=rare,
    )


def _batch_setting(default: int | None, **options: Any) -> Any:
    return setting(
        default,
        "Batch size",
        "Rows in each step. They are reshuffled for each pass, whose last batch may be smaller.",
        ge=1,
        slider=(1, 512),
        log=True,
        flag="--batch-size",
        **options,
    )


@settings
class Descent(Optimizer):
    """What the methods share: a schedule of rates and of batches."""

    learning_rate: float = rate_setting(0.5)
    steps: int = steps_setting(200)
    decay: float = _decay_setting(rare=True)

    def batch_rows(self, rows: int) -> int:
        return min(getattr(self, "batch_size", None) or rows, rows)

    def schedule(self, rows: int) -> Iterator[tuple[float, Ints | None, float]]:
        """Each step's rate, batch, and share of the rows."""
        size = self.batch_rows(rows)
        batches = repeat(None) if size == rows else _shuffled(rows, size, getattr(self, "seed", 0))
        for step, batch in zip(count(), batches):
            yield (
                self.learning_rate / (1 + self.decay * step),
                batch,
                1 if batch is None else len(batch) / rows,
            )

    def moves(self, objective: Objective, start: Floats) -> Moves:
        weights = start
        for rate, batch, share in self.schedule(objective.rows):
            gradient = objective.gradient(weights, batch)
            weights = weights - rate * gradient
            yield Move(weights, rate, gradient, batch, passes=share)
        return False


def _shuffled(rows: int, size: int, seed: int) -> Iterator[Ints]:
    random = np.random.default_rng(seed)
    while True:
        order = random.permutation(rows)
        for first in range(0, rows, size):
            yield order[first : first + size].copy()  # A view would keep the whole order alive in the path.


@settings
class GradientDescent(Descent):
    title: ClassVar[str] = "Gradient descent"
    about: ClassVar[str] = "Steps straight downhill, using every row."
    rule: ClassVar[str] = r"w \leftarrow w - \eta \, \nabla J(w)"
    kind: Literal["gd"] = "gd"


@settings
class Sgd(Descent):
    title: ClassVar[str] = "Stochastic (SGD)"
    short: ClassVar[str] = "SGD"
    about: ClassVar[str] = "Steps downhill for a small batch of rows at a time."
    rule: ClassVar[str] = r"w \leftarrow w - \eta \, \nabla J_{\mathrm{batch}}(w)"
    kind: Literal["sgd"] = "sgd"
    learning_rate: float = rate_setting(0.2)
    decay: float = _decay_setting(rare=False)
    batch_size: int = _batch_setting(8)
    seed: int = seed_setting()


@settings
class Momentum(Descent):
    """v ← βv − η∇J, then w ← w + v (Polyak, 1964)."""

    title: ClassVar[str] = "Momentum"
    about: ClassVar[str] = "Gradient descent that keeps part of its previous step."
    rule: ClassVar[str] = r"v \leftarrow \beta v - \eta \, \nabla J(w), \quad w \leftarrow w + v"
    kind: Literal["momentum"] = "momentum"
    learning_rate: float = rate_setting(0.2)
    momentum: float = setting(
        0.9,
        "Momentum β",
        "The share of the last step to keep.",
        ge=0,
        lt=1,
        slider=(0, 0.99),
        flag="--momentum",
    )
    batch_size: int | None = _batch_setting(None, unset="all", rare=True)
    seed: int = seed_setting(when=lambda own, at: own.batch_size is not None)

    def moves(self, objective: Objective, start: Floats) -> Moves:
        weights, velocity = start, np.zeros_like(start)
        for rate, batch, share in self.schedule(objective.rows):
            gradient = objective.gradient(weights, batch)
            carried = self.momentum * velocity
            velocity = carried - rate * gradient
            weights = weights + velocity
            yield Move(weights, rate, gradient, batch, carried, share)
        return False


@settings
class Adam(Descent):
    """Kingma and Ba (2015), with their ε = 1e-8."""

    title: ClassVar[str] = "Adam"
    about: ClassVar[str] = "Momentum with a step size of its own for each weight."
    rule: ClassVar[str] = r"w \leftarrow w - \eta \, \hat{m} / (\sqrt{\hat{v}} + \epsilon)"
    kind: Literal["adam"] = "adam"
    learning_rate: float = rate_setting(0.1, (1e-3, 10))
    beta1: float = setting(
        0.9, "β₁", "Memory of the gradient's mean.", ge=0, lt=1, slider=(0, 0.99), flag="--beta1", rare=True
    )
    beta2: float = setting(
        0.999,
        "β₂",
        "Memory of its square's mean.",
        ge=0,
        lt=1,
        slider=(0.9, 0.999),
        flag="--beta2",
        rare=True,
    )
    batch_size: int | None = _batch_setting(None, unset="all", rare=True)
    seed: int = seed_setting(when=lambda own, at: own.batch_size is not None)

    def moves(self, objective: Objective, start: Floats) -> Moves:
        weights, mean, square = start, np.zeros_like(start), np.zeros_like(start)
        for step, (rate, batch, share) in enumerate(self.schedule(objective.rows), 1):
            gradient = objective.gradient(weights, batch)
            remembered = self.beta1 * mean
            mean = remembered + (1 - self.beta1) * gradient
            square = self.beta2 * square + (1 - self.beta2) * np.square(gradient)
            scale = rate / (1 - self.beta1**step) / (np.sqrt(square / (1 - self.beta2**step)) + 1e-8)
            weights = weights - scale * mean
            yield Move(weights, rate, gradient, batch, -scale * remembered, share)
        return False
