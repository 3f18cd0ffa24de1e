"""A fit as plain data. Its keys are public, and it is strict JSON: what is not finite is None."""

from typing import Any

import numpy as np

from workbench.core.arrays import Bools, Floats
from workbench.core.errors import WorkbenchError
from workbench.core.evaluation.metrics import score
from workbench.core.models.classifier import Prediction
from workbench.core.models.fitting import Fit
from workbench.core.models.generative.kinds import GenerativeClassifier
from workbench.core.models.linear.kinds import LeastSquares, LinearClassifier, Svm
from workbench.core.optimizers.exact import residual_and_condition

Report = dict[str, Any]

_ON_MARGIN = 1e-4  # The solver puts a point on the margin only to within its own tolerance.
_OF_SOME_MODELS = (
    *("optimizer", "steps", "objective", "outputs", "intercept", "coefficients"),
    *("residual", "condition_number", "support_vectors", "priors", "means", "covariances", "tables"),
)


def report(fit: Fit, new_rows: Floats | None = None) -> Report:
    """`new_rows` are rows to predict, in the dataset's columns."""
    dataset, training, classifier = fit.dataset, fit.training, fit.classifier
    result: Report = {
        "rows": len(training.values),
        "skipped_rows": training.skipped_count,
        "classes": list(dataset.classes),
        "multilabel": dataset.labels.multilabel,
        "columns": [dataset.columns[index].name for index in training.used],
        "features": list(classifier.transform.names),
        "model": fit.setup.model.kind,
        "outcome": fit.outcome,
        **dict.fromkeys(_OF_SOME_MODELS),
    }
    with np.errstate(all="ignore"):
        if isinstance(classifier, LinearClassifier):
            result |= _linear(fit, classifier)
        elif isinstance(classifier, GenerativeClassifier):
            result |= _generative(fit, classifier)
        return result | {
            "train": _scores(fit, training.mask),
            "test": _scores(fit, training.usable & dataset.held_out),
            "predictions": None if new_rows is None else _predictions(fit, new_rows),
            "diagnoses": [{"code": found.code, "message": found.message} for found in fit.diagnoses],
            "notes": list(dataset.notes),
        }


def support_vectors(fit: Fit, weights: Floats) -> Bools:
    """The training rows that are on or inside the margin of any of an SVM's outputs."""
    assert fit.objective
    return np.asarray((fit.objective.scores(weights) * fit.objective.targets <= 1 + _ON_MARGIN).any(axis=0))


def predict_new_rows(fit: Fit, values: Floats) -> Prediction:
    """A prediction on every row, or a `WorkbenchError` that names one which can have none."""
    prediction = fit.classifier.predict(values)
    if prediction.valid.all():
        return prediction
    row = int(prediction.valid.argmin())
    cause = "its values are too large to compute with"
    for one in fit.classifier.transform.inputs:
        if one.log and values[row, one.column] <= 0:
            cause = f"its “{fit.dataset.columns[one.column].name}” is zero or negative, and has no log"
    raise WorkbenchError(f"Of the rows to predict, number {row + 1:,} can have no class: {cause}.")


def _plain(numbers: Floats | float | None) -> Any:
    if numbers is None:
        return None
    array = np.asarray(numbers, dtype=float)
    return np.where(np.isfinite(array), np.asarray(array + 0.0, dtype=object), np.array(None)).tolist()


def _fitted_classes(fit: Fit) -> list[str]:
    return [fit.dataset.classes[code] for code in fit.classifier.classes]


def output_names(fit: Fit) -> list[str]:
    """What each of a linear model's scores stands for."""
    assert fit.objective
    names = _fitted_classes(fit)
    if fit.objective.outputs == len(names):
        return names
    return names[1:] if len(names) == 2 else ["class code"]


def _linear(fit: Fit, classifier: LinearClassifier) -> Report:
    assert fit.run and fit.objective
    last = fit.run.last
    intercept, coefficients = classifier.transform.in_file_units(classifier.weights)
    result = {
        "optimizer": classifier.model.optimizer.kind,
        "steps": last.step,
        "objective": _plain(last.value),
        "outputs": output_names(fit),
        "intercept": _plain(intercept),
        "coefficients": _plain(coefficients.T),
    }
    if isinstance(classifier.model, LeastSquares):
        residual, condition = residual_and_condition(fit.objective, last.weights)
        result |= {"residual": _plain(residual), "condition_number": _plain(condition)}
    if isinstance(classifier.model, Svm):
        result["support_vectors"] = int(support_vectors(fit, last.weights).sum())
    return result


def _generative(fit: Fit, classifier: GenerativeClassifier) -> Report:
    tables = []
    for table in classifier.tables:
        column = fit.dataset.columns[table.column]
        assert column.levels
        levels = [column.levels[level] for level in table.levels]
        tables.append({"column": column.name, "levels": levels, "probabilities": _plain(table.probabilities)})
    return {
        "outputs": _fitted_classes(fit),
        "priors": _plain(classifier.priors),
        "means": _plain(classifier.means),
        "covariances": _plain(classifier.covariances),
        "tables": tables or None,
    }


def _scores(fit: Fit, rows: Bools) -> Report | None:
    scores = score(fit.classifier, fit.dataset, rows)
    if scores is None:
        return None
    return {
        "rows": scores.rows,
        "errors": scores.errors,
        "accuracy": scores.accuracy,
        "log_loss": _plain(scores.log_loss),
        "confusion": None if scores.confusion is None else scores.confusion.tolist(),
        "hamming_loss": scores.hamming_loss,
        "exact_match": scores.accuracy if fit.classifier.multilabel else None,
    }


def _predictions(fit: Fit, values: Floats) -> list[Report]:
    prediction, classes = predict_new_rows(fit, values), fit.dataset.classes
    chances = _plain(prediction.probabilities(len(classes))) or [None] * len(values)
    if fit.classifier.multilabel:
        return [
            {"class": None, "labels": [n for k, n in enumerate(classes) if mask >> k & 1], "probabilities": p}
            for mask, p in zip(prediction.masks.tolist(), chances, strict=True)
        ]
    return [
        {"class": classes[code], "probabilities": p}
        for code, p in zip(prediction.codes, chances, strict=True)
    ]
