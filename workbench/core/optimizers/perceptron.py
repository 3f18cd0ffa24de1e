"""Rosenblatt's rule."""

from dataclasses import replace
from typing import ClassVar, Literal

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.interrupt import checkpoint
from workbench.core.objectives.linear import Objective
from workbench.core.objectives.losses import Loss, PerceptronLoss
from workbench.core.optimizers.base import Move, Moves, Optimizer, rate_setting, steps_setting
from workbench.core.settings import settings

_LOOK_AHEAD = 512


@settings
class PerceptronRule(Optimizer):
    title: ClassVar[str] = "Perceptron rule"
    short: ClassVar[str] = "classic rule"
    about: ClassVar[str] = "Goes round the rows in order, and steps at each one with z·f ≤ 0."
    tolerance: ClassVar[float] = -1.0  # Only a clean pass ends it.
    rule: ClassVar[str] = r"z f(x) \leq 0: \quad w \leftarrow w + \eta \, z \, \varphi(x)"
    kind: Literal["perceptron"] = "perceptron"
    learning_rate: float = rate_setting(1.0, (0.01, 10))
    steps: int = steps_setting(1000)

    @classmethod
    def objection(cls, loss: Loss) -> str | None:
        return None if isinstance(loss, PerceptronLoss) else "The perceptron rule belongs to the perceptron."

    def moves(self, objective: Objective, start: Floats) -> Moves:
        objective = replace(objective, l2=0.0)  # The classic rule knows no penalty.
        weights, row, clean = start, 0, 0
        while clean < objective.rows:
            checkpoint()
            ahead = slice(row, row + _LOOK_AHEAD)
            wrong = (objective.scores(weights, ahead) * objective.targets[:, ahead] <= 0).any(axis=0)
            seen = int(wrong.argmax()) + 1 if wrong.any() else wrong.size
            clean, row = clean + seen, row + seen
            if wrong.any():
                batch = np.array([row - 1])
                gradient = objective.gradient(weights, batch)
                weights = weights - self.learning_rate * gradient
                yield Move(weights, self.learning_rate, gradient, batch, passes=clean / objective.rows)
                clean = 0
            row %= objective.rows
        return True
