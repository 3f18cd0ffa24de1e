"""A fitted classifier, and what it says about some rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints, Masks
from workbench.core.data.dataset import masks_of
from workbench.core.data.filling import filled
from workbench.core.models.displays import Explanation, Outputs
from workbench.core.models.predictor import Predictor
from workbench.core.wording import number


def leads(decision_scores: Floats) -> Floats:
    """How far each class is ahead of its best rival: zero on its boundary, and smooth across it."""
    decision_scores = np.maximum(decision_scores, -1e30)
    if len(decision_scores) == 2:
        difference = decision_scores[1] - decision_scores[0]
        return np.array([-difference, difference])
    best, second = decision_scores[0].copy(), np.full_like(decision_scores[0], -1e30)
    for row in decision_scores[1:]:
        np.maximum(second, np.minimum(best, row), out=second)
        np.maximum(best, row, out=best)
    return np.asarray(decision_scores - np.where(decision_scores == best, second, best))


@dataclass(frozen=True, eq=False)
class Classifier(Predictor):
    """A predictor of classes. Inner arrays are (outputs or fitted classes, rows).

    A kind needs `scores` and `decision_scores`. The other methods say what its scores mean.
    """

    classes: Ints  # The dataset's classes that had training rows, in order.
    multilabel: bool
    threshold: float  # Of two classes or of each label, on the scale of `outputs`.

    def decision_scores(self, scores: Floats) -> Floats:
        """Return a row a class, with the threshold counted in. The largest wins; a label is on from 0 up."""
        raise NotImplementedError

    def predict(self, values: Floats) -> "Prediction":
        with np.errstate(all="ignore"):
            return Prediction(self, self.scores(filled(values, self.transform.fills)))

    def chosen_labels(self, scores: Floats) -> Bools:
        return self.decision_scores(scores) >= 0

    @property
    def is_binary(self) -> bool:
        return len(self.classes) == 2 and not self.multilabel

    @property
    def has_threshold(self) -> bool:
        return self.is_binary or self.multilabel

    @property
    def confident_lead(self) -> float | None:
        """A lead in decision score that counts as clear, or None if its size means nothing."""
        return None

    @property
    def work_per_row(self) -> int:
        return super().work_per_row + 2 * len(self.classes)

    @property
    def has_probabilities(self) -> bool:
        return False

    def log_probabilities(self, scores: Floats) -> Floats:
        raise NotImplementedError

    def log_odds(self, scores: Floats) -> Floats | None:
        """Of the positive class, or else of each. None unless they vary smoothly enough for contours."""
        return None

    def log_complements(self, scores: Floats) -> Floats:
        """log(1 − p)"""
        return np.log(-np.expm1(self.log_probabilities(scores)))

    def ranking_scores(self, scores: Floats) -> Floats:
        """By which a ROC curve ranks the rows: for each class, or of two for the positive one."""
        return scores[-1:] if self.is_binary else scores

    def as_threshold(self, ranking_scores: Floats) -> Floats:
        return ranking_scores

    def outputs(self, scores: Floats) -> Outputs:
        if not self.has_probabilities:
            return self._outputs("score f", scores)
        chances = np.exp(self.log_probabilities(scores)[int(self.is_binary) :])
        return self._outputs("probability", chances, is_probability=True)

    def _outputs(self, title: str, curves: Floats, *, is_probability: bool = False) -> Outputs:
        thresholds = (self.threshold,) if self.has_threshold else ()
        return Outputs(title, curves, None if self.is_binary else self.classes, thresholds, is_probability)

    def output_names(self, classes: Sequence[str]) -> list[str]:
        """Return the class that each score stands for."""
        return [classes[code] for code in self.classes]

    def explain(self, row: Floats) -> Explanation:
        """`row` has the shape (1, columns)."""
        scores = [number(score) for score in self.scores(row)[:, 0]]
        if len(scores) == len(self.classes):
            return Explanation({"score f": scores})
        return Explanation(before=f"score f = {scores[0]}")


@dataclass(frozen=True, eq=False)
class Prediction:
    classifier: Classifier
    scores: Floats

    @cached_property
    def valid(self) -> Bools:
        """False where a value is missing, or outside the model's domain."""
        return np.asarray(~np.isnan(self.scores).any(axis=0))

    @cached_property
    def decision_scores(self) -> Floats:
        with np.errstate(all="ignore"):
            return self.classifier.decision_scores(self.scores)

    @cached_property
    def winner(self) -> Ints:
        """An index into the fitted classes. Of two, a tie goes to the positive one; of more, to the first."""
        if len(self.decision_scores) == 2:
            return np.asarray(self.decision_scores[1] >= self.decision_scores[0], dtype=np.intp)
        return np.asarray(self.decision_scores.argmax(axis=0))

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
            return (
                self.classifier.log_probabilities(self.scores) if self.classifier.has_probabilities else None
            )

    @property
    def outputs(self) -> Outputs:
        with np.errstate(all="ignore"):
            return self.classifier.outputs(self.scores)

    def probabilities(self, class_count: int) -> Floats | None:
        """(rows, the dataset's classes), with 0 for a class that had no training rows."""
        if self.log_probabilities is None:
            return None
        table = np.zeros((self.scores.shape[1], class_count))
        table[:, self.classifier.classes] = np.exp(self.log_probabilities).T
        return table
