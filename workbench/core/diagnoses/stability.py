"""Whether a run's learning rate suited it, and which rate would do."""

import math

import numpy as np

from workbench.core.errors import Diagnosis, Remedy
from workbench.core.objectives.linear import Objective
from workbench.core.objectives.losses import PerceptronLoss
from workbench.core.optimizers.base import Optimizer
from workbench.core.optimizers.descent import Adam, Descent, GradientDescent, Momentum
from workbench.core.optimizers.loop import Run, Waypoint
from workbench.core.optimizers.newton import Newton
from workbench.core.optimizers.perceptron import PerceptronRule
from workbench.core.wording import count, number

# A noisy run ends a little above its start whenever that is near the optimum, as on XOR.
_FAR_WORSE = 1.5


def step_too_large(optimizer: Optimizer, objective: Objective, run: Run) -> Diagnosis | None:
    diverged = run.outcome == "diverged"
    if run.outcome == "converged" or not (diverged or run.last.step):
        return None
    verb = "diverges" if diverged else "overshoots"
    if isinstance(optimizer, Newton):
        rose = run.last.value > run.values[0] * (1 + 1e-9)
        if optimizer.backtracking or not (diverged or rose or _oscillates(run)):
            return None
        message = f"Newton's method {verb}: its quadratic is a poor guide here."
        remedy = Remedy("Turn on backtracking", {"model.optimizer.backtracking": True})
        return Diagnosis("step-too-large", message, remedy)
    if not isinstance(optimizer, Descent | PerceptronRule):
        return None

    rate = optimizer.learning_rate
    message = f"The run {verb}: η = {number(rate)} is too large."
    at_zero = objective.evaluate(np.zeros(objective.size)).value
    # The perceptron's J is least at zero, so any run ends above it.
    far_worse = not isinstance(objective.loss, PerceptronLoss) and _ends_above(
        run, _FAR_WORSE * max(run.values[0], at_zero)
    )
    if isinstance(optimizer, Adam | PerceptronRule) or objective.loss.max_curvature is None:
        if not (diverged or (far_worse and run.last.step >= 20)):
            return None
        # No rate is proven safe here. This one moves a typical score by about 1 at most.
        reach = float(np.square(objective.design).sum()) / objective.rows
        gentle = 0.3 / math.sqrt(reach) if isinstance(optimizer, Adam) else 1 / (reach + objective.l2)
        return Diagnosis("step-too-large", message, _use_rate(min(rate / 10, gentle)))

    momentum = optimizer.momentum if isinstance(optimizer, Momentum) else 0.0
    last_rate = rate / (1 + optimizer.decay * run.last.step)
    limit, formula = 2 / objective.curvature_bounds()[-1], "2/L"
    # Above the limit a run can still settle, as the curvature near the optimum may be far below L.
    stable = limit * (1 + momentum)
    if optimizer.batch_rows(objective.rows) == objective.rows:
        failed = (rate > stable and _ends_above(run, run.values[0])) or (
            last_rate > stable and _oscillates(run)
        )
    else:  # A batch can curve more than the whole, and momentum adds up its noise.
        steepest_row = np.square(objective.design).sum(axis=0).max()
        limit = 2 * (1 - momentum) / (objective.loss.max_curvature * steepest_row + objective.l2)
        formula = "2(1 − β)/L of the steepest row" if momentum else "2/L of the steepest row"
        failed = rate > limit and far_worse
    if not (diverged or failed):
        return None
    message += f" Rates below {formula} = {number(limit)} are safe."
    return Diagnosis("step-too-large", message, _use_rate(0.9 * min(limit, rate)))


def step_too_small(
    optimizer: Optimizer, objective: Objective, run: Run, optimum: Waypoint | None
) -> Diagnosis | None:
    """Plain descent that has gone less than half way, at a rate far below the safe one."""
    if not isinstance(optimizer, GradientDescent) or objective.loss.max_curvature is None or optimum is None:
        return None
    left, whole = run.last.value - optimum.value, run.values[0] - optimum.value
    brisk = 1 / objective.curvature_bounds()[-1]
    if (
        run.outcome != "step-limit"
        or run.last.step < 10
        or left < max(whole / 2, 0.01)
        or optimizer.learning_rate > brisk / 20
    ):
        return None
    message = f"The run crawls: η = {number(optimizer.learning_rate)} is far below 2/L = {number(2 * brisk)}."
    return Diagnosis("step-too-small", message, _use_rate(brisk))


def still_wandering(
    optimizer: Optimizer, objective: Objective, run: Run, optimum: Waypoint | None
) -> Diagnosis | None:
    """Batches and kinks keep a run with a constant rate moving, however small the rate."""
    if run.outcome != "step-limit" or run.last.step < 40:
        return None
    steps = count(run.last.step, "step")
    if isinstance(optimizer, PerceptronRule):
        message = f"The perceptron still errs after {steps}. It stops only if a boundary splits the classes."
        return Diagnosis("still-wandering", message)
    if not isinstance(optimizer, Descent) or optimizer.decay > 0 or optimum is None:
        return None
    if optimizer.batch_rows(objective.rows) == objective.rows and objective.loss.max_curvature is not None:
        return None
    gap = np.mean([point.value for point in _late(run)]) - optimum.value
    at_zero = objective.evaluate(np.zeros(objective.size)).value
    if gap < max(0.2 * optimum.value, 0.05 * at_zero) or not _oscillates(run):
        return None
    return Diagnosis(
        "still-wandering",
        f"The run is still wandering after {steps}: a constant learning rate keeps it from settling.",
        Remedy("Use a decaying rate", {"model.optimizer.decay": float(f"{20 / run.last.step:.1g}")}),
    )


def _late(run: Run) -> tuple[Waypoint, ...]:
    """The second half of the steps, which in a thinned path is not that of the waypoints."""
    return run.path[run.index_at((run.last.step + 1) // 2) :]


def _ends_above(run: Run, value: float) -> bool:
    return bool(np.median([point.value for point in _late(run)]) > value * (1 + 1e-9))


def _oscillates(run: Run) -> bool:
    """Whether the late steps get nowhere and do not shrink.

    J is no guide: it can be level round a cycle, and a thinned path may see one phase only.
    """
    late = _late(run)
    lengths = np.array([np.linalg.norm(p.leaving.weights - p.weights) for p in late if p.leaving])
    if len(lengths) < 4 or lengths.max() < 1e-9 * np.linalg.norm(run.last.weights):
        return False
    travelled = lengths.mean() * (late[-1].step - late[0].step)
    advanced = np.linalg.norm(late[-1].weights - late[0].weights)
    earlier, later = np.array_split(lengths, 2)
    return bool(advanced < 0.25 * travelled and later.mean() > 0.6 * earlier.mean())


def _use_rate(rate: float) -> Remedy:
    """Rounded down to two digits."""
    digits = 10.0 ** (math.floor(math.log10(rate)) - 1)
    rounded = float(f"{math.floor(rate / digits + 1e-9) * digits:.2g}")
    return Remedy(f"Use η = {number(rounded)}", {"model.optimizer.learning_rate": rounded})
