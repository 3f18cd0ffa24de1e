"""Newton's method."""

from typing import ClassVar, Literal

import numpy as np

from workbench.core.algebra import largest, solve_if_easy
from workbench.core.arrays import Floats
from workbench.core.objectives.linear import Evaluation, Objective
from workbench.core.objectives.losses import Loss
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
_LAST_STEP = 1e-6  # A step this short leaves about its square, so no Hessian is likely to be needed after it.


def solve_symmetric(matrix: Floats, vector: Floats, *, downhill: bool = False) -> tuple[Floats, int]:
    """A solution that ignores flat directions, and the rank. `downhill` flips negative curvature."""
    if (solution := solve_if_easy(matrix, vector)) is not None:
        return solution, len(vector)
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
        single = objective.outputs == 1
        balanced = objective if single and objective.preconditioner.is_optional else objective.preconditioned
        direct, weights = balanced is objective, start
        place = start if direct else (objective.preconditioner.inverse @ objective.matrix(start)).T.ravel()
        here = balanced.evaluate(place)
        hessian: Floats | None = None
        while True:
            if hessian is None:
                hessian = balanced.hessian(here.weights)
            direction, _ = solve_symmetric(hessian, -here.gradient, downhill=self.backtracking)
            step = direction if direct and single else objective.restored(direction)
            if direct:
                direction = step
            lost_in_rounding = largest(direction) <= 1e-11 * largest(here.weights)
            if lost_in_rounding or not (landing := self._search(balanced, here, direction)):
                return largest(here.gradient) < 1e-6
            here, hessian, rate, tries = landing
            weights = here.weights if direct else weights + rate * step
            yield Move(weights, rate, passes=tries)

    def _search(
        self, objective: Objective, here: Evaluation, direction: Floats
    ) -> tuple[Evaluation, Floats | None, float, int] | None:
        """Where the step lands, the Hessian there if it came cheaply, the rate, and the number of tries."""
        rate, promise = self.learning_rate, _SUFFICIENT_DECREASE * float(here.gradient.dot(direction))
        for tries in range(1, _MOST_HALVINGS + 2):
            place = here.weights + rate * direction
            if tries == 1 and largest(direction) > _LAST_STEP:
                there, hessian = objective.expand(place)
            else:
                there, hessian = objective.evaluate(place), None
            # The last term lets a step through whose gain is lost in the rounding of J.
            if not self.backtracking or there.value <= here.value + rate * promise + 1e-14 * here.value:
                return there, hessian, rate, tries
            rate /= 2
        return None
