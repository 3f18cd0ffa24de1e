"""How well a classifier does on some rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.data.dataset import Dataset, Labels, masks_of
from workbench.core.evaluation.ranking import roc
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


def _log_loss(prediction: Prediction, labels: Labels) -> float | None:
    losses = log_losses(prediction, labels)
    return None if losses is None else float(losses.mean()) + 0.0


@np.errstate(divide="ignore")
def log_losses(prediction: Prediction, labels: Labels) -> Floats | None:
    """Each row's, summed over its labels. Nothing is clipped."""
    if (logs := prediction.log_probabilities) is None:
        return None
    classifier = prediction.classifier
    member = labels.membership.T[classifier.classes]
    others = classifier.log_complements(prediction.scores) if labels.multilabel else 0.0
    losses = -np.where(member, logs, others).sum(axis=0)
    is_foreseen = (labels.masks & ~np.bitwise_or.reduce(masks_of(classifier.classes))) == 0
    return np.where(is_foreseen & prediction.valid, losses, np.inf)


def area_under_roc(classifier: Classifier, dataset: Dataset, rows: Bools) -> float | None:
    """For two classes, if the rows hold both."""
    if not classifier.is_binary:
        return None
    scores = classifier.ranking_scores(classifier.predict(dataset.values[rows]).scores)[0]
    curve = roc(scores, dataset.labels.membership[rows, classifier.classes[1]])
    return curve.area if curve else None
