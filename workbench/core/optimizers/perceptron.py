"""Rosenblatt's rule."""

from itertools import chain
from typing import ClassVar, Literal

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import Diagnosis, Remedy
from workbench.core.interrupt import checkpoint
from workbench.core.objectives.base import Objective
from workbench.core.objectives.linear import LinearObjective
from workbench.core.objectives.losses import Loss
from workbench.core.optimizers.base import Moves, Optimizer, rate_setting, steps_setting
from workbench.core.optimizers.rates import unproven_advice
from workbench.core.optimizers.run import Move, Run, StepTerm, Waypoint
from workbench.core.script import Script
from workbench.core.settings import settings
from workbench.core.wording import count

_LOOK_AHEAD = 512


@settings
class PerceptronRule(Optimizer):
    title: ClassVar[str] = "Perceptron rule"
    short: ClassVar[str] = "classic rule"
    about: ClassVar[str] = "Goes round the rows in order, and steps at each one with z·f ≤ 0."
    tolerance: ClassVar[float] = -1.0  # Only a clean pass ends it.
    takes_penalty: ClassVar[bool] = False
    is_implied: ClassVar[bool] = True
    rule: ClassVar[str] = r"z f(x) \leq 0: \quad w \leftarrow w + \eta \, z \, \varphi(x)"
    kind: Literal["perceptron"] = "perceptron"
    learning_rate: float = rate_setting(1.0, (0.01, 10))
    steps: int = steps_setting(1000)

    @classmethod
    def objection(cls, loss: Loss) -> str | None:
        return None if loss.mistake_driven else "The perceptron rule belongs to the perceptron."

    def rule_on(self, objective: Objective) -> str:
        return self.rule if objective.row_weights is None else self.rule.replace(r"\eta", r"\eta \, c")

    def moves(self, objective: Objective, start: Floats) -> Moves:
        objective = LinearObjective.required(objective, self.title)
        weights, rate, row = start, self.learning_rate, 0
        term = "z φ(x)" if objective.row_weights is None else "c z φ(x)"
        while (mistake := _next_mistake(objective, weights, row)) is not None:
            batch = np.array([mistake])
            x, z = objective.design[:, batch], objective.targets[:, batch]
            f = objective.scores(weights, batch)
            correction = (
                objective.weighed(z * (z * f <= 0), batch) * x.T
            ).ravel()  # Only the wrong outputs move.
            weights = weights + rate * correction

            rows_seen, row = (mistake - row) % objective.rows + 1, mistake + 1
            yield Move(weights, (StepTerm(rate, correction, term),), batch, rows_seen / objective.rows)
        return True

    def write_script(self, script: Script, objective: Objective, steps: int) -> None:
        weight = "" if objective.row_weights is None else " * row_weights[row]"
        script.add(
            "# The perceptron rule goes round the rows in order, and takes a step at each mistake.",
            bool(objective.penalty) and "# It ignores λ.",
            f"rate = {self.learning_rate!r}",
            "row = step = clean = 0",
            "while step < steps and clean < N:",
            "    mistaken = T[row] * (W @ A[row]) <= 0",
            f"    W = W + rate{weight} * np.outer(mistaken * T[row], A[row])",
            "    step, clean = (step + 1, 0) if mistaken.any() else (step, clean + 1)",
            "    row = (row + 1) % N",
        )

    def arrows(self, point: Waypoint) -> dict[str, Floats]:
        return {f"η {name}": factor * vector for factor, vector, name in point.terms}

    def describe_batch(self, rows: int) -> str:
        return "the mistake to correct next"

    def rate_advice(self, objective: Objective, run: Run) -> Diagnosis | None:
        return unproven_advice(self.learning_rate, objective, run)

    def progress_advice(self, objective: Objective, run: Run, optimum: Waypoint | None) -> Diagnosis | None:
        if run.outcome != "step-limit" or run.last.step < 40:
            return None
        steps = count(run.last.step, "step")
        message = f"The perceptron still errs after {steps}. It stops only if a boundary splits the classes."
        return Diagnosis("still-wandering", message)

    def remark(self, objective: Objective, run: Run) -> Diagnosis | None:
        message = "The classic perceptron rule takes no penalty: λ is counted in J, but changes no step."
        remedy = Remedy("Remove the penalty", {"model.l2": 0.0})
        return Diagnosis("unused-setting", message, remedy) if objective.penalty else None


def _next_mistake(objective: LinearObjective, weights: Floats, row: int) -> int | None:
    """Return the first row with z·f ≤ 0, going round from this one, or None after a clean pass."""
    for first in chain(range(row, objective.rows, _LOOK_AHEAD), range(0, row, _LOOK_AHEAD)):
        checkpoint()
        ahead = slice(first, first + _LOOK_AHEAD)
        wrong = (objective.targets[:, ahead] * objective.scores(weights, ahead) <= 0).any(axis=0)
        if wrong.any():
            return first + int(wrong.argmax())
    return None
