"""The fixed vocabulary of numbers that a question can ask for, and the conditions made of them."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, SupportsFloat, TypeVar

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.evaluation.metrics import wrong_labels
from workbench.core.evaluation.report import report
from workbench.core.evaluation.tally import Tally
from workbench.core.models.classifier import Classifier, Prediction
from workbench.core.models.fitting import Fit
from workbench.core.models.parts.linear import Coefficients
from workbench.core.objectives.base import Objective
from workbench.core.optimizers.run import Waypoint
from workbench.core.project.comparing import titles
from workbench.core.project.question import Condition, Quantity
from workbench.core.questions.attempt import Attempt
from workbench.core.questions.names import INDEXED, WORDED, indexed_names, worded_names
from workbench.core.validation.folds import cross_validate
from workbench.core.validation.ranges import numeric_settings
from workbench.core.validation.studies import folds_of
from workbench.core.wording import number

T = TypeVar("T")

RELATIONS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class _Reading:
    """One quantity of one attempt."""

    def __init__(self, attempt: Attempt, quantity: Quantity) -> None:
        self.attempt, self.quantity, self.dataset = attempt, quantity, attempt.project.dataset

    @property
    def fit(self) -> Fit:
        return self.attempt.fit(self.quantity.setup)

    def needs(self, found: T | None, what: str) -> T:
        if found is None:
            raise WorkbenchError(f"{self.fit.setup.title} has no {what} here.")
        return found

    def pick(self, numbers: Floats | Sequence[float], what: str) -> float:
        index = self.quantity.index
        return float(self.needs(numbers[index] if index < len(numbers) else None, f"{what} number {index}"))

    @property
    def objective(self) -> Objective:
        return self.needs(self.fit.descent, "J").objective

    @property
    def waypoint(self) -> Waypoint:
        return self.needs(self.fit.descent, "J").waypoint(self.step)

    @property
    def step(self) -> int | None:
        """No other step may stand in for it, unless the run has come to rest."""
        step, fit = self.quantity.step, self.fit
        if step is None:
            return None
        last = self.needs(fit.timeline, "steps").last_step
        if step > last and fit.outcome not in ("converged", "no-optimum"):
            raise WorkbenchError(f"The run ends at step {last:,}, before step {step:,}.")
        if step < last and (kept := fit.recorded_step(step)) != step:
            raise WorkbenchError(f"So long a run does not keep step {step:,}. It keeps step {kept:,}.")
        return step

    @property
    def classifier(self) -> Classifier:
        return self.fit.at(self.step)

    def scores(self, *, held_out: bool = False) -> Tally:
        rows = self.fit.training.usable & (self.dataset.held_out == held_out)
        return Tally.of(
            self.classifier, self.dataset.take(self.needs(rows if rows.any() else None, "held-out rows"))
        )

    @property
    def at_probe(self) -> Prediction:
        if (probe := self.attempt.step.view.probe) is None:
            raise WorkbenchError("This needs a pinned probe. Press P, click on the data, and use that scene.")
        return self.classifier.predict(self.attempt.axes.rows(np.array([probe]), self.dataset))

    def reported(self, key: str, what: str) -> Floats:
        return np.ravel(np.array(self.needs(report(self.fit).get(key), what), dtype=float))


def _setting(own: _Reading) -> float:
    setup, word = own.attempt.setup(own.quantity.setup), own.quantity.word
    setting = numeric_settings(setup, own.dataset).get(word.replace("-", "_"))
    return own.needs(setting.value(setup) if setting else None, f"setting “{word}”")


def _zero_weights(own: _Reading) -> float:
    weights = own.needs(own.classifier.part(Coefficients), "weight for each feature").penalised
    return float(np.count_nonzero(weights == 0))


def _predicted(own: _Reading) -> float:
    mask = int(own.at_probe.masks[0])
    return own.pick([mask >> code & 1 for code in range(len(own.dataset.classes))], "class")


def _cv_errors(own: _Reading) -> float:
    setup = own.attempt.setup(own.quantity.setup)
    return cross_validate(folds_of(own.attempt.project, setup), setup).pooled.errors


def _class_errors(own: _Reading) -> float:
    dataset = own.dataset
    rows = own.fit.training.usable & ~dataset.held_out
    wrong = wrong_labels(own.classifier, dataset).astype(bool) & rows
    counts = [int((dataset.labels.masks[wrong] >> k & 1).sum()) for k in range(len(dataset.classes))]
    return own.pick(counts, "class")


def _changed_points(own: _Reading) -> float:
    return len(own.attempt.step.project.dataset) - int(own.attempt.original_rows.sum())


class Term(NamedTuple):
    title: str
    read: Callable[[_Reading], SupportsFloat]
    takes: tuple[str, ...] = ("setup",)  # Fields of the quantity, with what `index` or `word` stands for.
    is_whole: bool = False

    @property
    def which(self) -> str:
        """What `index` or `word` stands for, if it takes either."""
        return next((part for part in self.takes if part in INDEXED + WORDED), "")


_AT_STEP = ("setup", "step")
VOCABULARY: Mapping[str, Term] = {
    "objective": Term("J", lambda own: own.waypoint.value, _AT_STEP),
    "weight": Term(
        "A weight, as the optimizer sees it",
        lambda own: own.pick(own.waypoint.weights, "weight"),
        (*_AT_STEP, "weight"),
    ),
    "coefficient": Term(
        "A weight in the data’s units",
        lambda own: own.pick(
            own.needs(own.classifier.part(Coefficients), "weights").in_file_units.ravel(), "weight"
        ),
        (*_AT_STEP, "coefficient"),
    ),
    "slope": Term(
        "J’s slope along a weight",
        lambda own: own.pick(own.waypoint.gradient, "weight"),
        (*_AT_STEP, "weight"),
    ),
    "weight-norm": Term(
        "‖w‖", lambda own: own.objective.weight_norms(own.waypoint.weights[None])[0], _AT_STEP
    ),
    "weights": Term("The number of weights", lambda own: own.objective.size, is_whole=True),
    "zero-weights": Term("Weights that are exactly 0", _zero_weights, _AT_STEP, True),
    "errors": Term("Training errors", lambda own: own.scores().errors, _AT_STEP, True),
    "original-errors": Term(
        "Errors among the step’s own points",
        lambda own: np.count_nonzero(wrong_labels(own.classifier, own.dataset)[own.attempt.original_rows]),
        _AT_STEP,
        True,
    ),
    "class-errors": Term("Training errors in one class", _class_errors, (*_AT_STEP, "class"), True),
    "held-out-errors": Term("Held-out errors", lambda own: own.scores(held_out=True).errors, _AT_STEP, True),
    "cv-errors": Term("Cross-validated errors", _cv_errors, is_whole=True),
    "log-loss": Term(
        "Training log loss", lambda own: own.needs(own.scores().log_loss, "log loss").mean, _AT_STEP
    ),
    "posterior": Term(
        "A class’s probability at the probe",
        lambda own: own.pick(
            own.needs(own.at_probe.probabilities(len(own.dataset.classes)), "probabilities")[0], "class"
        ),
        (*_AT_STEP, "class"),
    ),
    "score": Term(
        "The score f at the probe",
        lambda own: own.pick(own.at_probe.scores[:, 0], "output"),
        (*_AT_STEP, "output"),
    ),
    "predicted": Term(
        "1 if the probe gets this class, else 0",
        _predicted,
        (*_AT_STEP, "class"),
        True,
    ),
    "safe-rate": Term(
        "The safe rate 2/L", lambda own: 2 / own.needs(own.objective.lipschitz() or None, "safe rate")
    ),
    "steps": Term("Steps taken", lambda own: own.reported("steps", "steps")[0], is_whole=True),
    "converged": Term("1 if it converges, else 0", lambda own: own.fit.outcome == "converged", is_whole=True),
    "diverged": Term("1 if it diverges, else 0", lambda own: own.fit.outcome == "diverged", is_whole=True),
    "diagnosis": Term(
        "1 if it has this diagnosis, else 0",
        lambda own: any(found.code == own.quantity.word for found in own.fit.diagnoses),
        ("setup", "diagnosis"),
        True,
    ),
    "support-vectors": Term(
        "Support vectors", lambda own: own.reported("support_vectors", "support vectors")[0], is_whole=True
    ),
    "standard-error": Term(
        "A weight’s standard error",
        lambda own: own.pick(own.reported("standard_errors", "standard errors"), "weight"),
        ("setup", "coefficient"),
    ),
    "log-evidence": Term("The log evidence", lambda own: own.reported("log_evidence", "evidence")[0]),
    "setting": Term("A setting’s value", _setting, ("setup", "setting")),
    "points": Term("Points", lambda own: len(own.dataset), (), True),
    "added-points": Term(
        "Points added or moved", lambda own: np.count_nonzero(~own.attempt.original_rows), (), True
    ),
    "changed-points": Term("The step’s own points moved, relabelled or removed", _changed_points, (), True),
}


def _term(quantity: Quantity) -> Term:
    if quantity.name not in VOCABULARY:
        raise WorkbenchError(f"This version does not know the quantity “{quantity.name}”.")
    return VOCABULARY[quantity.name]


@np.errstate(all="ignore")
def measure(quantity: Quantity, attempt: Attempt) -> float:
    """Raises a `WorkbenchError` where the scene has no such number."""
    if not np.isfinite(value := float(_term(quantity).read(_Reading(attempt, quantity)))):
        raise WorkbenchError(f"{_term(quantity).title} is not a finite number here.")
    return value + 0.0


def bound_of(condition: Condition, attempt: Attempt) -> float:
    return condition.value + (measure(condition.plus, attempt) if condition.plus else 0)


def holds(condition: Condition, attempt: Attempt) -> bool:
    bound = bound_of(condition, attempt)
    return bool(RELATIONS[condition.relation](measure(condition.quantity, attempt), bound))


def name_of_which(quantity: Quantity, attempt: Attempt) -> str:
    """What `index` or `word` picks. It fits nothing, so a weight has its name only once it is fitted."""
    which, project = _term(quantity).which, attempt.step.project
    setup = project.setup(attempt.step.view.setup if quantity.setup is None else quantity.setup)
    if which in INDEXED:
        fit = next((fit for fit in attempt.fitted if fit.setup.id == setup.id), None)
        names = indexed_names(which, project.dataset, fit)
        return names[quantity.index] if quantity.index < len(names) else f"number {quantity.index}"
    if which:
        return worded_names(which, project.dataset, setup).get(quantity.word.replace("_", "-"), quantity.word)
    return ""


def describe(quantity: Quantity, attempt: Attempt) -> str:
    """For an answer key."""
    term, project = _term(quantity), attempt.step.project
    parts = [] if quantity.setup is None else [titles(project.setups).get(quantity.setup, "a removed model")]
    parts += [name_of_which(quantity, attempt)] if term.which else []
    parts += [] if quantity.step is None else [f"at step {quantity.step:,}"]
    return f"{term.title} ({', '.join(parts)})" if parts else term.title


def describe_condition(condition: Condition, attempt: Attempt) -> str:
    bound = [describe(condition.plus, attempt)] if condition.plus else []
    bound += [number(condition.value, 6)] if condition.value or not bound else []
    relation = condition.relation.replace("<=", "≤").replace(">=", "≥")
    return f"{describe(condition.quantity, attempt)} {relation} {' + '.join(bound)}"
