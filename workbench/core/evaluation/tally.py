"""The one record of how predictions went on some rows, from one classifier or pooled over folds."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.data.dataset import Dataset
from workbench.core.evaluation.metrics import log_losses, wrong_labels
from workbench.core.models.classifier import Classifier
from workbench.core.models.fitting import Fit


class MeanWithError(NamedTuple):
    """A mean over rows. Its standard error is rough, since the folds' fits share most of their rows."""

    mean: float
    standard_error: float = 0.0


@dataclass(frozen=True)
class Tally:
    rows: int = 0
    errors: int = 0  # For multilabel data, rows with any label wrong.
    loss: float | None = 0.0  # The sum of the rows' log losses, or None without probabilities.
    squared_loss: float = 0.0
    wrong_shares: float | None = None  # For multilabel data, the sum of each row's share of wrong labels.
    confusion: Ints | None = field(default=None, compare=False)  # Rows are true classes. Not pooled.

    @classmethod
    def of(cls, classifier: Classifier, rows: Dataset) -> Self:
        prediction, labels, size = classifier.predict(rows.values), rows.labels, len(rows.classes)
        differing, losses = prediction.masks ^ labels.masks, log_losses(prediction, labels)
        loss, squared = (None, 0.0) if losses is None else (float(losses.sum()), float(losses @ losses))
        errors = int(np.count_nonzero(differing))
        if labels.multilabel:
            return cls(len(rows), errors, loss, squared, float(np.bitwise_count(differing).sum() / size))
        cells = (labels.codes * size + prediction.codes)[prediction.valid]
        return cls(
            len(rows), errors, loss, squared, None, np.bincount(cells, minlength=size**2).reshape(size, size)
        )

    def __add__(self, other: "Tally") -> "Tally":
        loss = None if self.loss is None or other.loss is None else self.loss + other.loss
        return Tally(
            self.rows + other.rows, self.errors + other.errors, loss, self.squared_loss + other.squared_loss
        )

    @property
    def accuracy(self) -> float:
        """The share of rows that are right. For multilabel data this is the exact-match ratio."""
        return (self.rows - self.errors) / self.rows

    @property
    def hamming_loss(self) -> float | None:
        return None if self.wrong_shares is None else self.wrong_shares / self.rows

    @property
    def error(self) -> MeanWithError:
        share = self.errors / self.rows
        return MeanWithError(share, math.sqrt(share * (1 - share) / self.rows))

    @property
    def log_loss(self) -> MeanWithError | None:
        """The mean log loss, which is infinite if a true class was given probability 0."""
        if self.loss is None:
            return None
        if not math.isfinite(self.squared_loss):
            return MeanWithError(self.loss / self.rows)
        mean = self.loss / self.rows + 0.0
        return MeanWithError(mean, math.sqrt(max(self.squared_loss / self.rows - mean * mean, 0) / self.rows))


class Mistakes(NamedTuple):
    """The rows that a fit gets wrong. It is quick enough for a frame, so its tallies have no loss."""

    ids: Ints
    train: Tally
    held_out: Tally

    @classmethod
    def of(cls, classifier: Classifier, dataset: Dataset, fit: Fit) -> Self:
        """Find the mistakes in the fit's own dataset, or in one where the same rows have since moved."""
        labels, training = wrong_labels(classifier, dataset), fit.training
        wrong = (labels > 0) & training.usable
        ids, rows = dataset.ids[wrong], len(training.values)
        errors = int(np.count_nonzero(wrong & training.mask))
        shares = (
            float(labels.sum(where=training.mask) / len(dataset.classes)) if classifier.multilabel else None
        )
        held_out = Tally(int(np.count_nonzero(training.usable)) - rows, len(ids) - errors, None)
        return cls(ids, Tally(rows, errors, None, wrong_shares=shares), held_out)
