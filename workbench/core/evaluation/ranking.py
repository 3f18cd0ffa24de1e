"""How well a classifier's outputs order the rows, and how well its probabilities keep their word."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.geometry.regions import leads
from workbench.core.models.classifier import Prediction
from workbench.core.models.linear.kinds import LeastSquares, LinearClassifier
from workbench.core.objectives.losses import sigmoid

BINS = 10


@dataclass(frozen=True, eq=False)
class Roc:
    points: Floats  # (false positive rate, true positive rate), from (0, 0).
    cuts: Floats  # Point i + 1 calls a row positive from cuts[i] up.

    @property
    def area(self) -> float:
        return float(np.trapezoid(self.points[:, 1], self.points[:, 0]))


def roc(scores: Floats, positive: Bools) -> Roc | None:
    """None unless there are rows of both kinds."""
    if positive.all() or not positive.any():
        return None
    order = np.argsort(-scores)
    ranked = scores[order]
    ends = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))
    hits = np.cumsum(positive[order])[ends]
    counts = np.column_stack([ends + 1 - hits, hits])
    return Roc(np.vstack([(0, 0), counts / counts[-1]]), ranked[ends])


def class_scores(prediction: Prediction) -> Floats:
    """For each fitted class, a score by which rows are ranked for it. Of two, only the positive one's."""
    scores, classifier = prediction.scores, prediction.classifier
    if len(classifier.classes) == 2 and not classifier.multilabel:
        return scores if len(scores) == 1 else scores[1:] - scores[:1]
    if prediction.log_probabilities is not None and not classifier.multilabel:
        return prediction.log_probabilities
    return scores if len(scores) == len(classifier.classes) else leads(prediction.evidence)


def as_threshold(prediction: Prediction, cuts: Floats) -> Floats:
    """The thresholds that stand for these values of `class_scores`."""
    classifier = prediction.classifier
    return (
        cuts
        if isinstance(classifier, LinearClassifier) and isinstance(classifier.model, LeastSquares)
        else sigmoid(cuts)
    )


def calibration(chances: Floats, happened: Bools) -> tuple[Floats, Ints]:
    """For each bin that has any: (mean probability, share that happened), and how many it has."""
    bins = np.minimum((chances.ravel() * BINS).astype(np.intp), BINS - 1)
    sizes = np.bincount(bins)
    sums = np.column_stack([np.bincount(bins, values.ravel()) for values in (chances, happened)])
    return sums[sizes > 0] / sizes[sizes > 0, None], sizes[sizes > 0]


def margins(prediction: Prediction, membership: Bools) -> tuple[Floats, str] | None:
    """(outputs, rows), with what they are. `membership` is (fitted classes, rows)."""
    classifier, scores = prediction.classifier, prediction.scores
    binary = len(classifier.classes) == 2 and not classifier.multilabel
    if not isinstance(classifier, LinearClassifier) or (
        classifier.model.kind == "logistic" and not binary and not classifier.multilabel
    ):
        others = np.logaddexp.reduce(np.where(membership, -np.inf, scores), axis=0)
        return (np.where(membership, scores, 0).sum(axis=0) - others)[None], "log odds of the true class"
    signs = 2.0 * (membership[1:] if binary else membership) - 1
    if len(signs) != len(scores):
        return None
    return (
        (signs * (2 * scores - 1), "z·(2f − 1)")
        if isinstance(classifier.model, LeastSquares)
        else (signs * scores, "z·f")
    )
