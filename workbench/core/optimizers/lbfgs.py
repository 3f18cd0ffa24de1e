"""SciPy's L-BFGS, with each iterate recorded."""

from collections.abc import Iterator
from time import perf_counter
from typing import Any, ClassVar, Literal

from workbench.core.arrays import Floats
from workbench.core.errors import Diagnosis
from workbench.core.objectives.base import Objective
from workbench.core.objectives.losses import Loss
from workbench.core.optimizers.base import Moves, Optimizer, needs_curvature, overflowed, steps_setting
from workbench.core.optimizers.first_order import narrow_valley
from workbench.core.optimizers.run import Move, Run
from workbench.core.script import Script
from workbench.core.settings import settings

# SciPy cannot be paused, so its iterates wait in memory. A longer run starts it afresh from the last one.
STEPS_AT_ONCE = 5_000


@settings
class Lbfgs(Optimizer):
    title: ClassVar[str] = "L-BFGS"
    about: ClassVar[str] = "Learns the curvature from its last ten gradients."
    tolerance: ClassVar[float] = 1e-9
    is_precise: ClassVar[bool] = True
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
            latest, evaluations = objective.evaluate(weights), evaluations + 1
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

    def write_script(self, script: Script, objective: Objective, steps: int) -> None:
        script.uses("scipy.optimize", "minimize")
        objective.add_value(script)
        objective.add_gradient(script)
        script.add(
            "def J_and_gradient(flat):",
            '    """SciPy wants the weights as one vector."""',
            "    return J(flat.reshape(W.shape)), gradient(flat.reshape(W.shape)).ravel()",
        )
        restarts = steps > STEPS_AT_ONCE
        most = f"min(steps - done, {STEPS_AT_ONCE})" if restarts else "steps"
        lines = [
            f"options = dict(maxiter={most}, maxfun=50 * steps + 50, maxls=50, ftol=0, gtol=0)",
            'found = minimize(J_and_gradient, W.ravel(), jac=True, method="L-BFGS-B", options=options)',
            "W = found.x.reshape(W.shape)",
        ]
        script.add(
            "# L-BFGS. With tolerances of zero, it runs for the given steps.",
            restarts
            and f"for done in range(0, steps, {STEPS_AT_ONCE}):  # Its memory starts afresh each time.",
            *(f"    {line}" if restarts else line for line in lines),
        )

    def script_caveats(self, objective: Objective, run: Run) -> Iterator[str]:
        if run.outcome != "converged":
            yield "L-BFGS magnifies rounding, and this run ended at no optimum, so the weights can differ."
        elif run.last.step > 100:
            yield "A long run of L-BFGS magnifies rounding, so the weights agree to about four digits."

    def remark(self, objective: Objective, run: Run) -> Diagnosis | None:
        return narrow_valley(objective) if run.outcome == "step-limit" else overflowed(objective, run)
