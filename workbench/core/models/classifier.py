"""A fitted classifier, and what it says about some rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints, Masks
from workbench.core.data.dataset import masks_of
from workbench.core.data.features import Transform


@dataclass(frozen=True, eq=False)
class Classifier:
    """Takes raw columns. Inner arrays are (outputs or fitted classes, rows)."""

    transform: Transform
    classes: Ints  # The dataset's classes that had training rows, in order.
    multilabel: bool

    def scores(self, values: Floats) -> Floats:
        raise NotImplementedError

    def evidence(self, scores: Floats) -> Floats:
        """One row a class, with the threshold counted in. The largest wins; a label is on from 0 up."""
        raise NotImplementedError

    def log_probabilities(self, scores: Floats) -> Floats | None:
        raise NotImplementedError

    def chosen_labels(self, scores: Floats) -> Bools:
        return self.evidence(scores) >= 0

    @property
    def confident_lead(self) -> float | None:
        """A lead in evidence that counts as clear, or None if its size means nothing."""
        return 3.0

    def predict(self, values: Floats) -> "Prediction":
        with np.errstate(all="ignore"):
            return Prediction(self, self.scores(values))


def logit(probability: float) -> float:
    return float(np.log(probability) - np.log1p(-probability))


@dataclass(frozen=True, eq=False)
class Prediction:
    classifier: Classifier
    scores: Floats

    @cached_property
    def valid(self) -> Bools:
        """False where a value is missing, or outside the model's domain."""
        return np.asarray(~np.isnan(self.scores).any(axis=0))

    @cached_property
    def evidence(self) -> Floats:
        with np.errstate(all="ignore"):
            return self.classifier.evidence(self.scores)

    @cached_property
    def winner(self) -> Ints:
        """An index into the fitted classes. Of two, a tie goes to the positive one; of more, to the first."""
        if len(self.evidence) == 2:
            return np.asarray(self.evidence[1] >= self.evidence[0], dtype=np.intp)
        return np.asarray(self.evidence.argmax(axis=0))

    @cached_property
    def codes(self) -> Ints:
        """The predicted class in the dataset's numbering, or -1."""
        return np.where(self.valid, self.classifier.classes[self.winner], -1)

    @cached_property
    def masks(self) -> Masks:
        """The prediction in the form of `Labels.masks`."""
        bits = masks_of(self.classifier.classes)
        if self.classifier.multilabel:
            masks = (self.classifier.chosen_labels(self.scores) * bits[:, None]).sum(axis=0, dtype=np.uint64)
        else:
            masks = bits[self.winner]
        return np.asarray(masks * self.valid)

    @cached_property
    def log_probabilities(self) -> Floats | None:
        with np.errstate(all="ignore"):
            return self.classifier.log_probabilities(self.scores)

    def probabilities(self, class_count: int) -> Floats | None:
        """(rows, the dataset's classes), with 0 for a class that had no training rows."""
        if self.log_probabilities is None:
            return None
        table = np.zeros((self.scores.shape[1], class_count))
        table[:, self.classifier.classes] = np.exp(self.log_probabilities).T
        return table
