"""Fitting the generative models: counting and averaging."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.data.features import Features, learn_transform, levels_in
from workbench.core.data.training import Training
from workbench.core.errors import Diagnosis, Remedy, WorkbenchError
from workbench.core.interrupt import checkpoint
from workbench.core.models.covariance import FLOOR, floored, mean_and_scatter, overall_spread, plainly_regular
from workbench.core.models.generative.classifier import GenerativeClassifier
from workbench.core.models.parts.densities import CategoryTable, Densities
from workbench.core.wording import count, listing, number


class Assumptions(NamedTuple):
    """All that tells one generative model from another."""

    covariance: str
    unbiased: bool
    priors: tuple[float, ...] | None
    threshold: float
    shrinkage: float | None = None  # None if the kind has no such setting.
    smoothing: float | None = None  # None if categories get no tables, and are coded one-hot.
    one_hot: bool = False  # Within a table.


def estimate(
    model: Assumptions, features: Features, training: Training
) -> tuple[GenerativeClassifier, list[Diagnosis]]:
    dataset = training.dataset
    tabled, tables = [], []
    if model.smoothing is not None:
        tabled = [index for index in training.used if dataset.columns[index].categorical]
        tables = [_table(model, features, training, index) for index in tabled]
    numbers = [index for index in training.used if index not in tabled]
    transform, design = learn_transform(_plain(features), dataset.columns, numbers, training.values)

    counts = [int(np.count_nonzero(members)) for members in training.membership]
    moments = []
    for members in training.membership:
        checkpoint()
        moments.append(mean_and_scatter(design.compress(members, axis=1)))
    means, scatters = np.array([m for m, _ in moments]), np.array([s for _, s in moments])
    floors = _floors(model, means, scatters, counts)

    priors, diagnoses = _priors(model.priors, training, counts)
    if singular := [dataset.classes[k] for k, (_, low) in zip(training.classes, floors, strict=True) if low]:
        diagnoses.append(_singular(model, singular, can_shrink=bool(np.einsum("kii->i", scatters).all())))
    covariances = np.array([covariance for covariance, _ in floors])
    if training.fills is not None:
        transform = replace(transform, fills=training.fills)
    densities = Densities(transform, priors, means, covariances, tuple(tables))
    is_linear = model.covariance in ("shared", "identity")
    return GenerativeClassifier(
        transform, training.classes, False, model.threshold, densities, is_linear
    ), diagnoses


@lru_cache(maxsize=8)  # Validating settings takes as long as a small fit.
def _plain(features: Features) -> Features:
    return replace(features, standardize=False, bias=False)


def _floors(
    model: Assumptions, means: Floats, scatters: Floats, counts: list[int]
) -> list[tuple[Floats, bool]]:
    """Return each class's covariance, and whether it needed the floor."""
    raw = _covariances(model, scatters, counts)
    if plainly_regular(raw):
        return [(covariance, False) for covariance in raw]
    spread = overall_spread(means, scatters, counts)
    if model.covariance == "shared":
        return [floored(raw[0], np.abs(means).max(axis=0), spread)] * len(raw)
    return [floored(covariance, mean, spread) for covariance, mean in zip(raw, means, strict=True)]


def _covariances(model: Assumptions, scatters: Floats, counts: list[int]) -> Floats:
    form, shrinkage = model.covariance, model.shrinkage or 0.0
    per_class = scatters / np.array([max(amount - model.unbiased, 1) for amount in counts])[:, None, None]
    if form == "full" and not shrinkage:
        return np.asarray(per_class)
    identity = np.eye(scatters.shape[1])
    shared = scatters.sum(axis=0) / max(sum(counts) - model.unbiased * len(counts), 1)
    if form == "identity":
        return np.broadcast_to(identity, scatters.shape)
    chosen = {
        "full": per_class,
        "shared": np.broadcast_to(shared, per_class.shape),
        "diagonal": per_class * identity,
    }[form]
    return np.asarray((1 - shrinkage) * chosen + shrinkage * shared * identity)


def _table(model: Assumptions, features: Features, training: Training, column: int) -> CategoryTable:
    codes, alpha = training.values[:, column].astype(np.intp), model.smoothing or 0.0
    levels, size = levels_in(training.values[:, column]), len(training.dataset.columns[column].levels or ())
    counts = np.array(
        [np.bincount(codes[members], minlength=size)[levels] for members in training.membership]
    )
    totals = counts.sum(axis=1, keepdims=True)
    logs = np.zeros((len(counts), size))
    if model.one_hot:
        # A level's probability is that of all its yes/no answers. A row sums to less than 1, since
        # independence also gives some to impossible answers, such as two levels at once.
        yes = (counts + alpha) / (totals + 2 * alpha)
        first = 0 if features.all_levels else 1
        for place, level in enumerate(levels):
            answers = np.where(np.arange(len(levels)) == place, yes, 1 - yes)
            logs[:, level] = np.log(answers[:, first:]).sum(axis=1)
        probabilities = np.exp(logs[:, levels])
    else:
        probabilities = (counts + alpha) / (totals + alpha * len(levels))
        logs[:, levels] = np.log(probabilities)
    return CategoryTable(column, levels, probabilities, logs)


def _priors(
    given: tuple[float, ...] | None, training: Training, counts: list[int]
) -> tuple[Floats, list[Diagnosis]]:
    frequencies, classes = np.array(counts) / sum(counts), training.dataset.classes
    if given is None:
        return frequencies, []
    reset = Remedy("Use class frequencies", {"model.priors": None})
    if len(given) != len(classes):
        message = (
            f"The {count(len(given), 'prior')} do not fit the {count(len(classes), 'class', 'classes')}."
        )
        return frequencies, [Diagnosis("unused-setting", message, reset)]
    priors = np.array(given)[training.classes]
    if min(given) < 0 or not 0 < priors.sum() < np.inf:
        raise WorkbenchError(
            "Priors cannot be negative, and the classes that have points cannot all have 0.", reset
        )
    total = priors.sum()
    note = Diagnosis("priors-rescaled", f"The priors in use sum to {number(total)}; they are scaled to 1.")
    return priors / total, [note] if abs(total - 1) > 1e-6 else []


def _singular(model: Assumptions, classes: list[str], *, can_shrink: bool) -> Diagnosis:
    remedy = None
    if model.shrinkage is not None and can_shrink:
        remedy = Remedy("Add shrinkage", {"model.shrinkage": 0.1})
    return Diagnosis(
        "singular-covariance",
        f"The covariance of {'class' if len(classes) == 1 else 'classes'} {listing(classes, 3)} is singular. "
        f"Where the points do not spread, it gets a floor of {FLOOR:.1%} of the columns' variance.",
        remedy,
    )
