"""Why a linear model's run went as it did, and what would cure it."""

import math

import numpy as np

from workbench.core.errors import Diagnosis, Remedy
from workbench.core.models.losses import Hinge, PerceptronLoss, Squared
from workbench.core.models.objective import Objective
from workbench.core.optimizers.base import Optimizer
from workbench.core.optimizers.descent import Adam, Descent, Momentum
from workbench.core.optimizers.exact import USE_LSTSQ, Exact, residual_and_condition
from workbench.core.optimizers.lbfgs import Lbfgs
from workbench.core.optimizers.loop import Run, Waypoint
from workbench.core.optimizers.newton import Newton
from workbench.core.optimizers.perceptron import PerceptronRule
from workbench.core.wording import count, number

_ADD_PENALTY = Remedy("Add a penalty", {"model.l2": 0.01})
_STANDARDIZE = Remedy("Standardize", {"features.standardize": True})
_SEPARABLE = Diagnosis(
    "separable",
    "The data is separable, wholly or in part, so there is no optimum: J keeps falling as the weights grow.",
    _ADD_PENALTY,
)


def diagnose(
    optimizer: Optimizer, objective: Objective, run: Run, optimum: Waypoint | None, separable: bool
) -> list[Diagnosis]:
    """The most urgent comes first."""
    found = [
        _step_too_large(optimizer, objective, run) or _unsettled(optimizer, objective, run, optimum),
        _SEPARABLE if separable else None,
        _rank_deficient(objective, run),
        _ill_conditioned(optimizer, objective, run),
    ]
    if isinstance(objective.loss, Hinge) and objective.l2 == 0 and optimum and optimum.value < 1e-9:
        message = "Without a penalty the hinge has no widest margin: every separating boundary reaches J = 0."
        found.append(Diagnosis("no-widest-margin", message, _ADD_PENALTY))
    return [diagnosis for diagnosis in found if diagnosis]


def _rank_deficient(objective: Objective, run: Run) -> Diagnosis | None:
    size, rank = len(objective.design), objective.balance.rank
    if objective.l2 > 0 or rank == size:
        return None
    cause = (
        f"there are only {count(objective.rows, 'row')}"
        if objective.rows < size
        else "some features repeat others"
    )
    weights = objective.matrix(run.last.weights)
    shortest = np.linalg.norm(objective.balance.null_space.T @ weights) <= 1e-6 * np.linalg.norm(weights)
    return Diagnosis(
        "rank-deficient",
        f"The weights are not unique: {cause}, so the data fixes only {rank} of {size} directions. "
        + ("These are the minimum-norm weights." if shortest else "These are not the minimum-norm weights."),
        _ADD_PENALTY,
    )


def _ill_conditioned(optimizer: Optimizer, objective: Objective, run: Run) -> Diagnosis | None:
    if isinstance(optimizer, Exact) and isinstance(objective.loss, Squared) and optimizer.solver != "lstsq":
        condition = residual_and_condition(objective, run.last.weights)[1]
        if 1e5 < condition < np.inf:
            lost = min(16, round(2 * math.log10(condition)))
            message = (
                f"XᵀX has condition number {number(condition * condition, 2)}: "
                f"the normal equations can lose {lost} of their 16 digits."
            )
            return Diagnosis("ill-conditioned", message, USE_LSTSQ)
    stalled = isinstance(optimizer, Lbfgs) and run.outcome == "step-limit"
    if not (isinstance(optimizer, Descent) or stalled) or objective.loss.max_curvature is None:
        return None
    # Directions that change no score are flat for good, and descent never enters them.
    bounds = objective.curvature_bounds()[len(objective.design) - objective.balance.rank :]
    if not len(bounds) or (condition := bounds[-1] / max(bounds[0], 1e-300 * bounds[-1])) < (
        1000 if objective.standardized else 100
    ):
        return None
    return Diagnosis(
        "ill-conditioned",
        f"J is a narrow valley (condition number {number(condition, 3)}), so descent zig-zags or crawls.",
        Remedy("Use Newton", {"model.optimizer": Newton()}) if objective.standardized else _STANDARDIZE,
    )


def _step_too_large(optimizer: Optimizer, objective: Objective, run: Run) -> Diagnosis | None:
    if run.outcome == "converged" or (run.last.step == 0 and run.outcome != "diverged"):
        return None
    late = run.values[len(run.values) // 2 - 1 :]
    rises = bool((np.diff(late) > 1e-9 * late[1:]).any())
    worse = bool(np.median(late) > run.values[0] * (1 + 1e-9))
    verb = "diverges" if run.outcome == "diverged" else "keeps overshooting"
    if isinstance(optimizer, Newton):
        # Undamped steps can also land where the loss is flat to the last digit, and stop there.
        if not optimizer.backtracking and (run.outcome == "diverged" or rises or worse):
            remedy = Remedy("Turn on backtracking", {"model.optimizer.backtracking": True})
            return Diagnosis(
                "step-too-large", f"Newton's method {verb}: its quadratic is a poor guide here.", remedy
            )
        return None
    if not isinstance(optimizer, Descent | PerceptronRule):
        return None
    rate = optimizer.learning_rate
    if isinstance(optimizer, Adam | PerceptronRule) or objective.loss.max_curvature is None:
        kinked_at_zero = isinstance(objective.loss, PerceptronLoss)  # Its J is least at the start.
        if run.outcome == "diverged" or (worse and len(late) > 10 and not kinked_at_zero):
            message = f"The run {verb}: η = {number(rate)} is too large."
            return Diagnosis(
                "step-too-large", message, _use_rate(min(rate / 10, 1 / max(objective.l2, 1e-300)))
            )
        return None

    whole = optimizer.batch_rows(objective.rows) == objective.rows
    limit, formula = 2 / objective.curvature_bounds()[-1], "2/L"
    if not whole and (run.outcome == "diverged" or worse):  # A batch can curve more than the whole.
        steepest_row = np.square(objective.design).sum(axis=0).max()
        limit, formula = (
            2 / (objective.loss.max_curvature * steepest_row + objective.l2),
            "2/L of the steepest row",
        )
    stable = limit * (1 + optimizer.momentum) if isinstance(optimizer, Momentum) and whole else limit
    last_rate = rate / (1 + optimizer.decay * run.last.step)
    # Above 2/L a run can still settle, as the curvature near the optimum may be far below L.
    unsettled = rises and late[len(late) // 2 :].max() - late.min() > 0.5 * np.ptp(late)
    if (
        run.outcome == "diverged"
        or (rate > stable and worse)
        or (last_rate > stable and (unsettled or _bounces(run)))
    ):
        message = (
            f"The run {verb}: η = {number(rate)} is too large. Below {formula} = {number(limit)} is safe."
        )
        return Diagnosis("step-too-large", message, _use_rate(0.9 * min(limit, rate)))
    return None


def _bounces(run: Run) -> bool:
    """Whether the run ends in a cycle, in which J need not rise: the gradient flips and does not shrink."""
    late = [
        point for point in run.path[len(run.path) // 2 :] if point.leaving and point.leaving.batch is None
    ]
    if len(late) < 3:
        return False
    consecutive = run.weights[run.steps <= 1024][-3:]
    turns = (consecutive[1] - consecutive[0]) @ (consecutive[2] - consecutive[1]) < 0
    slopes = [np.linalg.norm(point.gradient) for point in late]
    return bool(turns and max(slopes[-2:]) > 0.9 * max(slopes[:2]))


def _use_rate(rate: float) -> Remedy:
    digits = 10.0 ** (math.floor(math.log10(rate)) - 1)
    rounded = float(f"{math.floor(rate / digits + 1e-9) * digits:.2g}")
    return Remedy(f"Use η = {number(rounded)}", {"model.optimizer.learning_rate": rounded})


def _unsettled(
    optimizer: Optimizer, objective: Objective, run: Run, optimum: Waypoint | None
) -> Diagnosis | None:
    if run.outcome != "step-limit" or run.last.step < 40:
        return None
    steps = count(run.last.step, "step")
    if isinstance(optimizer, PerceptronRule):
        message = f"The perceptron still errs after {steps}. It stops only if a boundary separates them."
        return Diagnosis("still-wandering", message)
    if not isinstance(optimizer, Descent) or optimizer.decay > 0 or optimum is None:
        return None
    if optimizer.batch_rows(objective.rows) == objective.rows and objective.loss.max_curvature is not None:
        return None
    earlier, later = np.array_split(run.values[len(run.values) // 2 :] - optimum.value, 2)
    if later.mean() > max(0.7 * earlier.mean(), 0.02 * optimum.value) and (np.diff(later) > 0).mean() > 0.3:
        return Diagnosis(
            "still-wandering",
            f"The run is still wandering after {steps}: a constant learning rate keeps it from settling.",
            Remedy("Use a decaying rate", {"model.optimizer.decay": float(f"{20 / run.last.step:.1g}")}),
        )
    return None
