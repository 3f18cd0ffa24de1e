"""From a dataset and a setup to a result."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.algebra import largest
from workbench.core.arrays import Floats
from workbench.core.data.dataset import Dataset
from workbench.core.data.features import feature_count, learn_transform
from workbench.core.data.training import Training, remarks, select
from workbench.core.diagnoses.plateau import is_flat, saturation
from workbench.core.diagnoses.run import START_FROM_ZERO, diagnose
from workbench.core.diagnoses.separation import is_separable
from workbench.core.errors import Diagnosis, Remedy, WorkbenchError
from workbench.core.models.classifier import Classifier
from workbench.core.models.generative.estimation import estimate
from workbench.core.models.linear.kinds import LinearClassifier, LinearModel
from workbench.core.objectives.linear import Objective
from workbench.core.optimizers.loop import Outcome, Run, Waypoint, descend
from workbench.core.optimizers.optimum import find_optimum
from workbench.core.project.project import Setup
from workbench.core.wording import count

MAX_WEIGHTS = 2_500


@dataclass(frozen=True, eq=False)
class Fit:
    setup: Setup
    training: Training
    classifier: Classifier  # At the end of the run.
    diagnoses: tuple[Diagnosis, ...] = ()
    objective: Objective | None = None  # These three belong to linear models.
    run: Run | None = None
    optimum: Waypoint | None = None  # None if there is none, or none was found.
    checked: bool = True  # False until the slow diagnoses have been made.

    @property
    def dataset(self) -> Dataset:
        return self.training.dataset

    @property
    def outcome(self) -> Outcome:
        return self.run.outcome if self.run else "converged"

    @property
    def has_path(self) -> bool:
        return self.setup.has_path

    def waypoint(self, step: int | None) -> Waypoint:
        assert self.run
        return self.run.path[self.run.index_at(step if self.has_path else None)]

    def with_weights(self, weights: Floats) -> LinearClassifier:
        assert isinstance(self.classifier, LinearClassifier) and self.objective
        return replace(self.classifier, weights=self.objective.matrix(weights))

    def at(self, step: int | None) -> Classifier:
        """The classifier at a step of the run. None is the end."""
        if self.run is None or (point := self.waypoint(step)) is self.run.last:
            return self.classifier
        return self.with_weights(point.weights)


@dataclass(frozen=True, eq=False)
class Unfit:
    """A state that an editor passes through all the time, such as a single class."""

    dataset: Dataset
    setup: Setup
    reason: Diagnosis


# Called between steps with a way to get the fit so far. Returning False stops the run.
Watcher = Callable[[Callable[[], Fit]], bool]


def fit(dataset: Dataset, setup: Setup, watcher: Watcher | None = None) -> Fit:
    """The whole result, or a `WorkbenchError`."""
    return check(fit_unchecked(dataset, setup, watcher))


def fit_unchecked(dataset: Dataset, setup: Setup, watcher: Watcher | None = None) -> Fit:
    """The same numbers as `fit`, without the diagnoses that are too slow for a frame."""
    with np.errstate(all="ignore"):
        training = select(dataset, setup.features)
        if isinstance(setup.model, LinearModel):
            return _fit_linear(setup, setup.model, training, watcher)
        classifier, diagnoses = estimate(setup.model, setup.features, training)
        return Fit(setup, training, classifier, tuple(diagnoses), checked=False)


def check(result: Fit) -> Fit:
    """Add the remaining diagnoses, and with them the outcome `no-optimum`."""
    if result.checked:
        return result
    found = [*result.diagnoses, *remarks(result.training)]
    objective, run, optimum = result.objective, result.run, result.optimum
    if objective and run and isinstance(result.setup.model, LinearModel):
        with np.errstate(all="ignore"):
            separable = is_separable(objective, optimum or run.last)
            flat = saturation(objective, run, optimum)
            if flat == "plateau":  # The gradient vanished, but at no minimum.
                run = replace(run, outcome="step-limit")
            found = diagnose(result.setup.model.optimizer, objective, run, optimum, separable, flat) + found
            unbounded = separable or flat == "saturated"
            if unbounded and run.outcome not in ("diverged", "stopped"):
                run = replace(run, outcome="no-optimum")
            if run.outcome == "converged" and optimum and run.last.value < optimum.value - 1e-6:
                optimum = run.last  # A J that is not convex can have a lower minimum than the reference.
            if unbounded or (optimum and is_flat(objective, optimum)):
                optimum = None
    return replace(result, run=run, optimum=optimum, diagnoses=tuple(found), checked=True)


def _fit_linear(setup: Setup, model: LinearModel, training: Training, watcher: Watcher | None) -> Fit:
    dataset = training.dataset
    loss, targets = model.problem(training.membership, dataset.labels.multilabel)
    if objection := model.optimizer.objection(loss):
        usual = model.usual_optimizer()
        raise WorkbenchError(objection, Remedy(f"Use {usual.title}", {"model.optimizer": usual}))
    source, bias = (setup.features, dataset.columns, training.used, training.values), setup.features.bias
    size = (bias + feature_count(*source)) * len(targets)
    if size > MAX_WEIGHTS:
        raise WorkbenchError(f"These settings make {size:,} weights; the limit is {MAX_WEIGHTS:,}.")
    if not size:
        raise WorkbenchError(
            "There is nothing to fit: no feature and no bias.", Remedy("Add a bias", {"features.bias": True})
        )
    transform, design = learn_transform(*source)
    penalised, scaling = np.eye(len(design))[bias:], transform.scaling
    offset = scaling.offset if scaling else 0.0
    objective = Objective(loss, design, targets, model.l2, bias, penalised, scaling is not None, offset)
    start, notes = _start(model, objective)

    def result(run: Run, optimum: Waypoint | None) -> Fit:
        weights = objective.matrix(run.last.weights)
        classifier = LinearClassifier(transform, training.classes, dataset.labels.multilabel, model, weights)
        return Fit(setup, training, classifier, notes, objective, run, optimum, checked=False)

    # The reference optimum comes first, so that a streamed run can be drawn against it.
    is_reference = model.optimizer == model.usual_optimizer() and not largest(start)
    optimum = None if is_reference else find_optimum(objective)
    run = descend(
        objective, model.optimizer, start, watcher and (lambda run: watcher(lambda: result(run(), optimum)))
    )
    return result(run, find_optimum(objective, run) if is_reference else optimum)


def _start(model: LinearModel, objective: Objective) -> tuple[Floats, tuple[Diagnosis, ...]]:
    zero = np.zeros(objective.size)
    if model.start is None or model.optimizer.kind == "exact":
        return zero, ()
    if len(model.start) != objective.size:
        message = (
            f"The start is not used: it has {count(len(model.start), 'weight')}, not {objective.size:,}."
        )
        return zero, (Diagnosis("unused-setting", message, START_FROM_ZERO),)
    start = np.array(model.first_weights)
    _, value, gradient = objective.evaluate(start)
    if not np.isfinite(value + np.square(gradient).sum() + np.square(start).sum()):
        raise WorkbenchError("The start is so large that J overflows there.", START_FROM_ZERO)
    return start, ()
