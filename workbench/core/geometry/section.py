"""A classifier's output along a line, on a scale where the labels stand from 0 to 1."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.models.classifier import Verdict
from workbench.core.models.generative import GenerativeClassifier
from workbench.core.models.linear import LinearClassifier
from workbench.core.models.losses import sigmoid


@dataclass(frozen=True, eq=False)
class Outputs:
    title: str
    curves: Floats  # (curves, places)
    codes: Ints | None  # The class of each curve, or None for a single one.
    thresholds: tuple[float, ...]
    is_probability: bool = False


def outputs(verdict: Verdict) -> Outputs:
    classifier, scores = verdict.classifier, verdict.scores
    assert isinstance(classifier, LinearClassifier | GenerativeClassifier)
    binary = len(classifier.classes) == 2 and not classifier.multilabel
    model = classifier.model if isinstance(classifier, LinearClassifier) else None
    has_threshold = binary or (classifier.multilabel and model is not None and model.top is None)
    thresholds = (getattr(model or classifier, "threshold", 0.5),) if has_threshold else ()
    codes = None if binary else classifier.classes
    if verdict.log_probabilities is not None:
        return Outputs(
            "probability", np.exp(verdict.log_probabilities[int(binary) :]), codes, thresholds, True
        )
    assert model
    if model.kind == "sigmoid-squares":
        return Outputs("σ(f)", sigmoid(scores), codes, thresholds, True)
    if model.base_loss.signed:
        return Outputs("(f + 1) / 2", (scores + 1) / 2, codes, thresholds)
    if len(scores) == 1 and not (binary or classifier.multilabel):
        gaps = len(classifier.classes) - 1
        return Outputs(f"(f − 1) / {gaps}", (scores - 1) / gaps, None, tuple((np.arange(gaps) + 0.5) / gaps))
    return Outputs("output f", scores, codes, thresholds)
