"""How well a classifier does on some rows."""

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Bools, Floats
from workbench.core.data.dataset import Dataset, Labels, masks_of
from workbench.core.evaluation.ranking import Roc, roc
from workbench.core.interrupt import checkpoint
from workbench.core.models.classifier import Classifier, Prediction

_CHUNK = 32_768


def wrong_labels(classifier: Classifier, dataset: Dataset) -> NDArray[np.uint8]:
    """Return in how many classes each row's prediction differs from its label, or 0 without a prediction."""
    wrong = np.empty(len(dataset), dtype=np.uint8)
    for first in range(0, len(dataset), _CHUNK):
        checkpoint()
        rows = slice(first, first + _CHUNK)
        prediction = classifier.predict(dataset.values[rows])
        wrong[rows] = prediction.valid * np.bitwise_count(prediction.masks ^ dataset.labels.masks[rows])
    return wrong


@np.errstate(divide="ignore")
def log_losses(prediction: Prediction, labels: Labels) -> Floats | None:
    """Return each row's log loss, unclipped and summed over its labels, or None without probabilities."""
    if (logs := prediction.log_probabilities) is None:
        return None
    classifier = prediction.classifier
    member = labels.membership.T[classifier.classes]
    others = classifier.log_complements(prediction.scores) if labels.multilabel else 0.0
    losses = -np.where(member, logs, others).sum(axis=0)
    is_foreseen = (labels.masks & ~np.bitwise_or.reduce(masks_of(classifier.classes))) == 0
    return np.where(is_foreseen & prediction.valid, losses, np.inf)


def roc_of(classifier: Classifier, dataset: Dataset, rows: Bools) -> Roc | None:
    """Return the ROC curve, or None unless there are two classes and the rows hold both."""
    if not classifier.is_binary:
        return None
    scores = classifier.ranking_scores(classifier.predict(dataset.values[rows]).scores)[0]
    return roc(scores, dataset.labels.membership[rows, classifier.classes[1]])
