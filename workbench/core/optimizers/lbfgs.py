"""SciPy's L-BFGS, with each iterate recorded."""

from time import perf_counter
from typing import Any, ClassVar, Literal

from workbench.core.arrays import Floats
from workbench.core.objectives.linear import Objective
from workbench.core.objectives.losses import Loss
from workbench.core.optimizers.base import Move, Moves, Optimizer, needs_curvature, steps_setting
from workbench.core.settings import settings

# SciPy cannot be paused, so its iterates wait in memory. A longer run starts it afresh from the last one.
STEPS_AT_ONCE = 5_000


@settings
class Lbfgs(Optimizer):
    title: ClassVar[str] = "L-BFGS"
    about: ClassVar[str] = "Learns the curvature from its last ten gradients."
    tolerance: ClassVar[float] = 1e-9
    rule: ClassVar[str] = r"w \leftarrow w - \alpha \, B^{-1} \nabla J(w), \quad B \approx H"
    kind: Literal["lbfgs"] = "lbfgs"
    steps: int = steps_setting(1000)

    @classmethod
    def objection(cls, loss: Loss) -> str | None:
        return needs_curvature("L-BFGS", loss)

    def moves(self, objective: Objective, start: Floats) -> Moves:
        while True:
            moves = self._run(objective, start)
            yield from moves
            start = moves[-1].weights if moves else start
            if len(moves) < STEPS_AT_ONCE:  # Rounding ended its line search.
                return objective.stationarity(objective.gradient(start)) < 1e-6

    def _run(self, objective: Objective, start: Floats) -> list[Move]:
        from scipy.optimize import minimize

        moves: list[Move] = []
        latest, evaluations, clock = objective.evaluate(start), 0, perf_counter()

        def evaluate(weights: Floats) -> tuple[float, Floats]:
            nonlocal latest, evaluations
            latest, evaluations = objective.evaluate(weights.copy()), evaluations + 1
            return latest.value, latest.gradient

        def record(xk: Floats) -> None:
            nonlocal evaluations, clock
            moves.append(Move(xk.copy(), passes=evaluations, seconds=perf_counter() - clock))
            evaluations, clock = 0, perf_counter()
            if objective.stationarity(latest.gradient) <= self.tolerance:
                raise StopIteration

        most = min(self.steps, STEPS_AT_ONCE)
        options: Any = {"maxiter": most, "maxfun": 50 * most + 50, "ftol": 0, "gtol": 0, "maxls": 50}
        minimize(evaluate, start, jac=True, method="L-BFGS-B", callback=record, options=options)
        return moves
