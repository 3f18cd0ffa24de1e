"""A classifier with the scores f(x) = b + wᵀφ(x)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from workbench.core.arrays import Bools, Floats
from workbench.core.data.dataset import Dataset
from workbench.core.data.features import Transform
from workbench.core.models.classifier import Classifier, leads
from workbench.core.models.displays import LinearScore, Neurons, Outputs, ParameterRow
from workbench.core.objectives.losses import Loss
from workbench.core.sigmoids import log_softmax, logit, sigmoid, softmax_log_odds, softplus, true_log_odds
from workbench.core.wording import count, number, subscript


@dataclass(frozen=True, eq=False)
class LinearClassifier(Classifier):
    weights: Floats  # (features, outputs), as the optimizer sees them.
    loss: Loss
    top: int | None
    lead: float | None
    is_probabilistic: bool

    @property
    def confident_lead(self) -> float | None:
        return self.lead

    @property
    def has_probabilities(self) -> bool:
        return self.is_probabilistic

    @property
    def has_threshold(self) -> bool:
        return self.top is None if self.multilabel else self.is_binary

    @property
    def cut(self) -> float:
        """The score at the threshold."""
        return logit(self.threshold) if self.loss.signed else self.threshold

    @property
    def uses_codes(self) -> bool:
        """Whether one output stands for more than two classes."""
        return self.weights.shape[1] == 1 and len(self.classes) > 2

    def scores(self, values: Floats) -> Floats:
        return self.weights.T @ self.transform(values)

    def evidence(self, scores: Floats) -> Floats:
        if self.multilabel:
            if self.top is None:
                return scores - self.cut
            if self.top >= len(scores):
                return np.ones_like(scores)
            ranked = np.sort(scores, axis=0)
            last_in, first_out = ranked[-self.top], ranked[-self.top - 1]
            return np.asarray(scores - np.where(scores >= last_in, first_out, last_in))
        if self.is_binary:
            return np.vstack([np.zeros_like(scores), scores - self.cut])
        if len(scores) == 1:  # The nearest code k has the largest k·f − k²/2.
            codes = np.arange(1.0, len(self.classes) + 1)[:, None]
            return codes * scores - codes**2 / 2
        return scores

    def chosen_labels(self, scores: Floats) -> Bools:
        if self.top is None:
            return super().chosen_labels(scores)
        return np.argsort(-scores, axis=0, kind="stable").argsort(axis=0) < self.top

    def log_probabilities(self, scores: Floats) -> Floats:
        if self.multilabel:
            return -softplus(-scores)
        return -softplus(np.vstack([scores, -scores])) if self.is_binary else log_softmax(scores)

    def log_complements(self, scores: Floats) -> Floats:
        return -softplus(scores) if self.multilabel else super().log_complements(scores)

    def log_odds(self, scores: Floats) -> Floats | None:
        if not self.has_probabilities:
            return None
        return softmax_log_odds(scores) if self.loss.couples_outputs else scores

    def ranking_scores(self, scores: Floats) -> Floats:
        if self.uses_codes:
            return leads(self.evidence(scores))
        return log_softmax(scores) if self.loss.couples_outputs else scores

    def as_threshold(self, ranking_scores: Floats) -> Floats:
        return sigmoid(ranking_scores) if self.loss.signed else ranking_scores

    def margins(self, scores: Floats, membership: Bools) -> tuple[Floats, str] | None:
        if self.uses_codes:
            return None
        if self.loss.couples_outputs:
            return true_log_odds(scores, membership), "log odds of the true class"
        signs = 2.0 * (membership[1:] if self.is_binary else membership) - 1
        return (signs * scores, "z·f") if self.loss.signed else (signs * (2 * scores - 1), "z·(2f − 1)")

    def outputs(self, scores: Floats) -> Outputs:
        if self.has_probabilities:
            return super().outputs(scores)
        if self.loss.saturates:
            return self._outputs("σ(f)", sigmoid(scores), is_probability=True)
        if self.loss.signed:
            return self._outputs("(f + 1) / 2", (scores + 1) / 2)
        if self.uses_codes:
            gaps = len(self.classes) - 1
            return Outputs(
                f"(f − 1) / {gaps}", (scores - 1) / gaps, None, tuple((np.arange(gaps) + 0.5) / gaps)
            )
        return self._outputs("output f", scores)

    def output_names(self, classes: Sequence[str]) -> list[str]:
        return ["class code"] if self.uses_codes else super().output_names(classes)[int(self.is_binary) :]

    @property
    def neurons(self) -> Neurons:
        bias = int(self.transform.bias)
        own = self.weights[bias:].T, self.weights[:bias].sum(axis=0)
        if self.loss.couples_outputs:
            return Neurons(*own, "softmax")
        if self.has_probabilities or self.loss.saturates:
            return Neurons(*own, "sigmoid")
        if not self.loss.signed:
            return Neurons(*own, "none")
        return Neurons(*own, "step" if self.is_binary or self.multilabel else "largest")

    @cached_property
    def linear_score(self) -> LinearScore | None:
        if self.weights.shape[1] > 1:
            return None
        intercept, coefficients = self.transform.in_file_units(self.weights)
        return LinearScore(float(intercept[0]), coefficients[:, 0], self.cut if self.is_binary else 0.0)

    def weights_for(self, transform: Transform) -> Floats | None:
        own = self.transform
        is_alike = (own.names, own.bias) == (transform.names, transform.bias)
        if not is_alike or own.expansion.landmarks is not None:  # Each sample has centres of its own.
            return None
        return transform.from_file_units(*own.in_file_units(self.weights)).T.ravel()

    def with_weights(self, weights: Floats) -> Self:
        return replace(self, weights=weights.reshape(self.weights.shape[1], -1).T)

    def weight_names(self, classes: Sequence[str]) -> list[str]:
        """b, w₁, w₂…, with the class in brackets if there are several outputs."""
        names = [f"w{subscript(index + 1)}" for index in range(len(self.transform.names))]
        names = ["b", *names] if self.transform.bias else names
        if self.weights.shape[1] == 1:
            return names
        return [f"{name} [{classes[code]}]" for code in self.classes for name in names]

    def penalised_weights(self, classes: Sequence[str]) -> tuple[Floats, list[str]]:
        names = self.transform.names
        if len(outputs := self.output_names(classes)) > 1:
            names = [f"{name} [{output}]" for output in outputs for name in names]
        return self.weights[int(self.transform.bias) :].T.ravel(), names

    def weights_in_file_units(self) -> Floats:
        return np.vstack(self.transform.in_file_units(self.weights)).T

    def parameters(self, dataset: Dataset, shown: Sequence[int]) -> Iterator[ParameterRow]:
        first, columns = int(not self.transform.bias), 2 if self.transform.scaling else 1
        yield ParameterRow(["weight", "feature"], ["in the data’s units", "standardized"][:columns])
        names, features = iter(self.weight_names(dataset.classes)), ["bias", *self.transform.names][first:]
        for plain, seen in zip(self.weights_in_file_units()[:, first:], self.weights.T, strict=True):
            for place, feature in enumerate(features):
                numbers = [number(plain[place], 6), number(seen[place], 6)]
                yield ParameterRow([next(names), feature], numbers[:columns], ruled=not place)

    def readout(self) -> list[str]:
        """In the file's units. The Parameters tab has every weight in full."""
        if self.linear_score is None:
            return [f"{count(self.weights.shape[1], 'output')}, {count(self.weights.size, 'weight')}"]
        return self.linear_score.lines(self.transform.names)
