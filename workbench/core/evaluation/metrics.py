"""How well a classifier does on some rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.data.dataset import Dataset, Labels
from workbench.core.interrupt import checkpoint
from workbench.core.models.classifier import Classifier, Prediction

_CHUNK = 32_768


@dataclass(frozen=True, eq=False)
class Scores:
    rows: int
    errors: int  # For multilabel data, rows with any label wrong.
    log_loss: float | None  # Infinite if a true class was given probability 0.
    confusion: Ints | None  # Rows are true classes.
    hamming_loss: float | None

    @property
    def accuracy(self) -> float:
        """For multilabel data this is the exact-match ratio."""
        return (self.rows - self.errors) / self.rows


def wrong_labels(classifier: Classifier, dataset: Dataset) -> NDArray[np.uint8]:
    """In how many classes each row's prediction differs from its label. 0 where it has none."""
    wrong = np.empty(len(dataset), dtype=np.uint8)
    for first in range(0, len(dataset), _CHUNK):
        checkpoint()
        rows = slice(first, first + _CHUNK)
        prediction = classifier.predict(dataset.values[rows])
        wrong[rows] = prediction.valid * np.bitwise_count(prediction.masks ^ dataset.labels.masks[rows])
    return wrong


def score(classifier: Classifier, dataset: Dataset, rows: Bools) -> Scores | None:
    """None if there are no such rows."""
    if not rows.any():
        return None
    prediction, labels = classifier.predict(dataset.values[rows]), dataset.labels.take(rows)
    total, size = len(labels.masks), len(labels.classes)
    differing = prediction.masks ^ labels.masks
    errors = int(np.count_nonzero(differing))
    if labels.multilabel:
        hamming = float(np.bitwise_count(differing).sum() / (total * size))
        return Scores(total, errors, _log_loss(prediction, labels), None, hamming)
    valid = prediction.valid
    confusion = np.bincount(labels.codes[valid] * size + prediction.codes[valid], minlength=size * size)
    return Scores(total, errors, _log_loss(prediction, labels), confusion.reshape(size, size), None)


@np.errstate(divide="ignore")
def _log_loss(prediction: Prediction, labels: Labels) -> float | None:
    """The mean over rows, summed over a row's labels. Nothing is clipped."""
    if prediction.log_probabilities is None:
        return None
    member = labels.membership.T[prediction.classifier.classes]
    if member.sum() < labels.counts.sum() or not prediction.valid.all():
        return np.inf
    terms: Floats
    if labels.multilabel:
        terms = -np.where(
            member, prediction.log_probabilities, prediction.classifier.log_complements(prediction.scores)
        )
    else:
        terms = -prediction.log_probabilities[member]
    return float(terms.sum() / len(labels.masks)) + 0.0
