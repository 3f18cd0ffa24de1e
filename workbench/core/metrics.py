"""How well a classifier does on some rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.dataset import Dataset, Labels
from workbench.core.interrupt import checkpoint
from workbench.core.models.classifier import Classifier, Verdict
from workbench.core.models.losses import softplus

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
    """In how many classes each row's prediction differs from its label. 0 where it cannot be judged."""
    wrong = np.empty(len(dataset), dtype=np.uint8)
    for first in range(0, len(dataset), _CHUNK):
        checkpoint()
        rows = slice(first, first + _CHUNK)
        verdict = classifier.judge(dataset.values[rows])
        wrong[rows] = verdict.valid * np.bitwise_count(verdict.masks ^ dataset.labels.masks[rows])
    return wrong


def score(classifier: Classifier, dataset: Dataset, rows: Bools) -> Scores | None:
    """None if there are no such rows."""
    if not rows.any():
        return None
    verdict, labels = classifier.judge(dataset.values[rows]), dataset.labels.take(rows)
    total, size = len(labels.masks), len(labels.classes)
    differing = verdict.masks ^ labels.masks
    errors = int(np.count_nonzero(differing))
    if labels.multilabel:
        hamming = float(np.bitwise_count(differing).sum() / (total * size))
        return Scores(total, errors, _log_loss(verdict, labels), None, hamming)
    judged = verdict.valid
    confusion = np.bincount(labels.codes[judged] * size + verdict.codes[judged], minlength=size * size)
    return Scores(total, errors, _log_loss(verdict, labels), confusion.reshape(size, size), None)


def _log_loss(verdict: Verdict, labels: Labels) -> float | None:
    """The mean over rows, summed over a row's labels. Nothing is clipped."""
    if verdict.log_probabilities is None:
        return None
    member = labels.membership.T[verdict.classifier.classes]
    if member.sum() < labels.counts.sum() or not verdict.valid.all():
        return np.inf
    terms: Floats
    if labels.multilabel:
        terms = softplus(np.where(member, -verdict.scores, verdict.scores))
    else:
        terms = -verdict.log_probabilities[member]
    return float(terms.sum() / len(labels.masks)) + 0.0
