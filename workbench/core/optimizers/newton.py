"""Newton's method."""

from typing import ClassVar, Literal

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.models.losses import Loss
from workbench.core.models.objective import Objective
from workbench.core.optimizers.base import (
    Move,
    Moves,
    Optimizer,
    needs_curvature,
    rate_setting,
    steps_setting,
)
from workbench.core.settings import setting, settings

_SUFFICIENT_DECREASE = 1e-4
_MOST_HALVINGS = 200  # Far from the optimum the curvature can be all but zero, and the step astronomical.


def solve_symmetric(matrix: Floats, vector: Floats, *, downhill: bool = False) -> tuple[Floats, int]:
    """A solution that ignores flat directions, and the rank. `downhill` flips negative curvature."""
    scale = np.sqrt(np.abs(np.diag(matrix)))
    scale[scale < 1e-140] = 1
    values, vectors = np.linalg.eigh(matrix / scale / scale[:, None])
    curved = np.abs(values) > max(1e-13 * np.abs(values).max(), 1e-200)
    values, vectors = values[curved], vectors[:, curved]
    along = vectors.T @ (vector / scale) / (np.abs(values) if downhill else values)
    return vectors @ along / scale, len(values)


@settings
class Newton(Optimizer):
    title: ClassVar[str] = "Newton"
    about: ClassVar[str] = "Jumps to the bottom of the local quadratic."
    tolerance: ClassVar[float] = 1e-12
    rule: ClassVar[str] = r"w \leftarrow w - \eta \, H^{-1} \nabla J(w)"
    kind: Literal["newton"] = "newton"
    learning_rate: float = rate_setting(1.0, (0.01, 2))
    steps: int = steps_setting(100)
    backtracking: bool = setting(
        True,
        "Backtracking",
        "Halve a step until it lowers J. Where J is not convex, also take negative curvature as positive.",
        flag="--backtracking",
    )

    @classmethod
    def objection(cls, loss: Loss) -> str | None:
        return needs_curvature("Newton's method", loss)

    def moves(self, objective: Objective, start: Floats) -> Moves:
        balanced, weights = objective.balanced, start
        place = (
            start
            if balanced is objective
            else (objective.balance.inverse @ objective.matrix(start)).T.ravel()
        )
        while True:
            _, value, gradient = balanced.evaluate(place)
            direction, _ = solve_symmetric(balanced.hessian(place), -gradient, downhill=self.backtracking)
            if objective.outputs > 1 or balanced is not objective:
                step = objective.unbalanced(direction)
                if balanced is objective:
                    direction = step
            else:
                step = direction
            if np.abs(direction).max() <= 1e-11 * np.abs(place).max():
                return bool(np.abs(gradient).max() < 1e-6)
            rate, tries, landing = self.learning_rate, 1, place + self.learning_rate * direction
            promise = _SUFFICIENT_DECREASE * float(gradient @ direction)
            # The last term lets a step through whose gain is lost in the rounding of J.
            while (
                self.backtracking
                and not balanced.evaluate(landing).value <= value + rate * promise + 1e-14 * value
            ):
                if tries > _MOST_HALVINGS:
                    return bool(np.abs(gradient).max() < 1e-6)
                rate, tries = rate / 2, tries + 1
                landing = place + rate * direction
            place = landing
            weights = place if balanced is objective else weights + rate * step
            yield Move(weights, rate, passes=tries)
