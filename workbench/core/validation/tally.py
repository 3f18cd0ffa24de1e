"""Predictions for some rows, gathered from one classifier or from one for each fold."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.data.dataset import Dataset
from workbench.core.evaluation.metrics import log_losses
from workbench.core.models.classifier import Classifier


class Estimate(NamedTuple):
    """A mean over rows. Its standard error is rough, since the folds' fits share most of their rows."""

    mean: float
    standard_error: float = 0.0


@dataclass(frozen=True)
class Tally:
    rows: int = 0
    errors: int = 0
    loss: float | None = 0.0  # The sum of the rows' log losses. None without probabilities.
    squared_loss: float = 0.0

    @classmethod
    def of(cls, classifier: Classifier, rows: Dataset) -> Self:
        prediction = classifier.predict(rows.values)
        errors = int(np.count_nonzero(prediction.masks != rows.labels.masks))
        losses: Floats | None = log_losses(prediction, rows.labels)
        if losses is None:
            return cls(len(rows), errors, None)
        return cls(len(rows), errors, float(losses.sum()), float(losses @ losses))

    def __add__(self, other: "Tally") -> "Tally":
        loss = None if self.loss is None or other.loss is None else self.loss + other.loss
        return Tally(
            self.rows + other.rows, self.errors + other.errors, loss, self.squared_loss + other.squared_loss
        )

    @property
    def error(self) -> Estimate:
        share = self.errors / self.rows
        return Estimate(share, math.sqrt(share * (1 - share) / self.rows))

    @property
    def log_loss(self) -> Estimate | None:
        if self.loss is None:
            return None
        if not math.isfinite(self.squared_loss):
            return Estimate(self.loss / self.rows)
        mean = self.loss / self.rows + 0.0
        return Estimate(mean, math.sqrt(max(self.squared_loss / self.rows - mean * mean, 0) / self.rows))
