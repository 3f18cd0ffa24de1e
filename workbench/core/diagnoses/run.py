"""Why a linear model's run went as it did, and what would cure it."""

import math

import numpy as np

from workbench.core.diagnoses.plateau import Saturation
from workbench.core.diagnoses.stability import step_too_large, step_too_small, still_wandering
from workbench.core.errors import Diagnosis, Remedy
from workbench.core.objectives.linear import Objective
from workbench.core.objectives.losses import Hinge, PerceptronLoss, SigmoidSquared, Squared
from workbench.core.optimizers.base import Optimizer
from workbench.core.optimizers.descent import Descent
from workbench.core.optimizers.exact import USE_LSTSQ, Exact, residual_and_condition
from workbench.core.optimizers.lbfgs import Lbfgs
from workbench.core.optimizers.loop import Run, Waypoint
from workbench.core.optimizers.newton import Newton
from workbench.core.optimizers.perceptron import PerceptronRule
from workbench.core.wording import count, number

START_FROM_ZERO = Remedy("Start from zero", {"model.start": None})
_ADD_PENALTY = Remedy("Add a penalty", {"model.l2": 0.01})
_STANDARDIZE = Remedy("Standardize", {"features.standardize": True})
_USE_NEWTON = Remedy("Use Newton with backtracking", {"model.optimizer": Newton()})
_SEPARABLE = Diagnosis(
    "separable",
    "The data is separable, wholly or in part, so there is no optimum: J keeps falling as the weights grow.",
    _ADD_PENALTY,
)
_SATURATED = Diagnosis(
    "saturated",
    "No optimum was found: J keeps falling as the weights grow and the sigmoid hardens into a step, "
    "since a confident mistake costs at most ½.",
    _ADD_PENALTY,
)
_NO_WIDEST_MARGIN = Diagnosis(
    "no-widest-margin",
    "Without a penalty the hinge has no widest margin: every separating boundary reaches J = 0.",
    _ADD_PENALTY,
)
_UNUSED_PENALTY = Diagnosis(
    "unused-setting",
    "The classic perceptron rule takes no penalty: λ is counted in J, but changes no step.",
    Remedy("Remove the penalty", {"model.l2": 0.0}),
)


def diagnose(
    optimizer: Optimizer,
    objective: Objective,
    run: Run,
    optimum: Waypoint | None,
    separable: bool,
    saturation: Saturation | None = None,
) -> list[Diagnosis]:
    """The most urgent comes first. `optimum` is the lowest point known, even if there is no minimum."""
    unbounded = _SEPARABLE if separable else _SATURATED if saturation == "saturated" else None
    hinge_at_zero = isinstance(objective.loss, Hinge) and optimum and optimum.value < 1e-9
    found = [
        step_too_large(optimizer, objective, run)
        or _stuck(optimizer, objective, run, optimum, saturation)
        or still_wandering(optimizer, objective, run, None if unbounded else optimum)
        or step_too_small(optimizer, objective, run, None if unbounded else optimum),
        unbounded,
        _ill_conditioned(optimizer, objective, run),
        _rank_deficient(objective, run),
        _NO_WIDEST_MARGIN if hinge_at_zero and objective.l2 == 0 else None,
        _UNUSED_PENALTY if isinstance(optimizer, PerceptronRule) and objective.l2 > 0 else None,
    ]
    return [diagnosis for diagnosis in found if diagnosis]


def _stuck(
    optimizer: Optimizer,
    objective: Objective,
    run: Run,
    optimum: Waypoint | None,
    saturation: Saturation | None,
) -> Diagnosis | None:
    """A run that has come to rest above the lowest J known."""
    gap = run.last.value - optimum.value if optimum else 0.0
    if saturation != "plateau" and (gap <= 1e-6 or run.outcome in ("diverged", "stopped")):
        return None
    if saturation == "saturated" and run.outcome == "converged":
        return None
    from_zero = not run.path[0].weights.any()
    remedy = START_FROM_ZERO if not from_zero else None if optimizer == Newton() else _USE_NEWTON
    bumpy = isinstance(objective.loss, SigmoidSquared)
    if bumpy and run.outcome == "converged" and optimum:
        message = (
            f"The gradient is zero here, but J is not convex: it is {number(run.last.value)} here "
            f"and {number(optimum.value)} elsewhere."
        )
        return Diagnosis("local-optimum", message, remedy)
    gave_up = isinstance(optimizer, Newton) and run.last.step < optimizer.steps
    if (
        saturation == "plateau"
        or (gave_up and run.outcome != "converged")
        or (bumpy and _crawls(objective, run, gap))
    ):
        message = "The run is stuck on a plateau: the sigmoid is saturated here, so steps get nowhere."
        return Diagnosis("plateau", message, remedy)
    return None


def _crawls(objective: Objective, run: Run, gap: float) -> bool:
    """Whether most scores are saturated, and the second half of the run gained next to nothing."""
    gained = run.path[run.index_at(run.last.step // 2)].value - run.last.value
    if run.last.step < 20 or gap < 0.02 or gained > 0.01 * gap:
        return False
    return bool(np.median(np.abs(objective.scores(run.last.weights))) > 5)


def _rank_deficient(objective: Objective, run: Run) -> Diagnosis | None:
    size, rank = len(objective.design), objective.preconditioner.rank
    if objective.l2 > 0 or rank == size:
        return None
    cause = (
        f"with only {count(objective.rows, 'row')}"
        if objective.rows < size
        else "as a feature is constant or follows from others"
    )
    weights = objective.matrix(run.last.weights)
    shortest = np.linalg.norm(objective.preconditioner.null_space.T @ weights) <= 1e-6 * np.linalg.norm(
        weights
    )
    return Diagnosis(
        "rank-deficient",
        f"The weights are not unique: {cause}, the data fixes {rank} of {size} directions. "
        f"These are {'' if shortest else 'not '}the minimum-norm weights.",
        None if isinstance(objective.loss, PerceptronLoss) else _ADD_PENALTY,
    )


def _ill_conditioned(optimizer: Optimizer, objective: Objective, run: Run) -> Diagnosis | None:
    if isinstance(optimizer, Exact) and isinstance(objective.loss, Squared) and optimizer.solver != "lstsq":
        condition = residual_and_condition(objective, run.last.weights)[1]
        if condition > 1e5:
            squared = condition * condition
            lost = round(math.log10(min(squared, 1e16)))
            message = (
                f"XᵀX has condition number {number(squared, 2)}: "
                f"the normal equations can lose {lost} of their 16 digits."
            )
            return Diagnosis("ill-conditioned", message, USE_LSTSQ)
    if run.outcome == "diverged" and (isinstance(optimizer, Exact | Lbfgs) or optimizer == Newton()):
        message = "The weights are too large to compute with in these units."
        return Diagnosis("ill-conditioned", message, None if objective.standardized else _STANDARDIZE)
    stalled = isinstance(optimizer, Lbfgs) and run.outcome == "step-limit"
    if not (isinstance(optimizer, Descent) or stalled) or objective.loss.max_curvature is None:
        return None
    # Directions that change no score are flat for good, and descent never enters them.
    bounds = objective.curvature_bounds()[len(objective.design) - objective.preconditioner.rank :]
    if not len(bounds):
        return None
    condition = bounds[-1] / max(bounds[0], 1e-300 * bounds[-1])
    if not condition >= (1000 if objective.standardized else 100):
        return None
    return Diagnosis(
        "ill-conditioned",
        f"J is a narrow valley (condition number {number(condition, 3)}), so descent zig-zags or crawls.",
        Remedy("Use Newton", {"model.optimizer": Newton()}) if objective.standardized else _STANDARDIZE,
    )
