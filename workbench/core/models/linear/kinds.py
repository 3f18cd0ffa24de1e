"""Models with the score f(x) = b + wᵀφ(x). They differ in their loss."""

from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Literal

import numpy as np

from workbench.core.arrays import Bools, Floats
from workbench.core.models.classifier import Classifier, logit
from workbench.core.objectives import losses
from workbench.core.optimizers import OPTIMIZERS, AnyOptimizer
from workbench.core.optimizers.exact import Exact
from workbench.core.optimizers.newton import Newton
from workbench.core.optimizers.perceptron import PerceptronRule
from workbench.core.settings import Kind, setting, settings


def threshold_setting() -> Any:
    return setting(
        0.5,
        "Threshold",
        "The probability, or least-squares output, from which a point goes to the positive (second) class.",
        gt=0,
        lt=1,
        slider=(0.01, 0.99),
        flag="--threshold",
        when=lambda own, at: getattr(own, "top", None) is None if at.multilabel else at.classes <= 2,
    )


def _l2_setting(default: float) -> Any:
    return setting(
        default,
        "Penalty λ",
        "Adds (λ/2)‖w‖² to the mean loss. The bias is not penalised.",
        ge=0,
        le=1e12,
        slider=(1e-4, 10),
        log=True,
        flag="--l2",
    )


def _optimizer_setting(default: type) -> Any:
    return setting(default, "Method", "How the weights are found.", kinds=OPTIMIZERS, flag="--optimizer")


@settings
class LinearModel(Kind):
    short: ClassVar[str]
    base_loss: ClassVar[losses.Loss]
    lead: ClassVar[float | None] = 3.0  # See Classifier.confident_lead.

    l2: float = _l2_setting(0.0)
    top: int | None = setting(
        None,
        "Top C labels",
        "Give each point its C highest-scoring labels, in place of those past the threshold.",
        ge=1,
        le=64,
        slider=(1, 6),
        unset="off",
        flag="--top",
        when=lambda own, at: at.multilabel,
    )
    optimizer: AnyOptimizer = _optimizer_setting(Newton)
    start: tuple[float, ...] | None = setting(
        None,
        "Start",
        "The first weights, as the optimizer sees them: bias first, output by output.",
        unset="zero",
        flag="--start",
        rare=True,
        when=lambda own, at: own.optimizer.kind != "exact",
    )

    @classmethod
    @cache
    def usual_optimizer(cls) -> AnyOptimizer:
        return cls().optimizer

    @property
    def first_weights(self) -> tuple[float, ...] | None:
        """The start, times the scale of a fit by hand."""
        return self.start and tuple(getattr(self.optimizer, "scale", 1.0) * weight for weight in self.start)

    @property
    def cut(self) -> float:
        """The score at the threshold."""
        return logit(getattr(self, "threshold", 0.5))

    def problem(self, membership: Bools, multilabel: bool) -> tuple[losses.Loss, Floats]:
        """The loss and its targets, from membership (classes, rows)."""
        members = membership[1:] if len(membership) == 2 and not multilabel else membership
        targets = members.astype(float)
        if self.base_loss.signed:
            targets *= 2
            targets -= 1
        return self.base_loss, targets

    def has_probabilities(self, classes: int, multilabel: bool) -> bool:
        return False


@settings
class LeastSquares(LinearModel):
    title: ClassVar[str] = "Least squares"
    short: ClassVar[str] = "Least squares"
    about: ClassVar[str] = "Regression on labels of 0 and 1. Its output is no probability: it leaves [0, 1]."
    base_loss: ClassVar[losses.Loss] = losses.Squared()
    lead: ClassVar[float | None] = 0.6
    kind: Literal["least-squares"] = "least-squares"
    optimizer: AnyOptimizer = _optimizer_setting(Exact)
    threshold: float = threshold_setting()
    coding: Literal["one-hot", "codes"] = setting(
        "one-hot",
        "Targets",
        "One output for each class, or a single output on the numbers 1 to K, rounded.",
        choices={"one-hot": "One-hot", "codes": "Codes 1, 2, 3…"},
        flag="--coding",
        when=lambda own, at: at.classes > 2 and not at.multilabel,
    )

    @property
    def cut(self) -> float:
        return self.threshold

    def problem(self, membership: Bools, multilabel: bool) -> tuple[losses.Loss, Floats]:
        if self.coding == "codes" and len(membership) > 2 and not multilabel:
            return self.base_loss, membership.argmax(axis=0)[None] + 1.0
        return super().problem(membership, multilabel)


@settings
class Logistic(LinearModel):
    title: ClassVar[str] = "Logistic regression"
    short: ClassVar[str] = "Logistic"
    about: ClassVar[str] = "Maximum likelihood through a sigmoid, or a softmax for more than two classes."
    base_loss: ClassVar[losses.Loss] = losses.LogLoss()
    kind: Literal["logistic"] = "logistic"
    threshold: float = threshold_setting()

    def problem(self, membership: Bools, multilabel: bool) -> tuple[losses.Loss, Floats]:
        if len(membership) > 2 and not multilabel:
            return losses.Softmax(), membership.astype(float)
        return super().problem(membership, multilabel)

    def has_probabilities(self, classes: int, multilabel: bool) -> bool:
        return True


@settings
class SigmoidSquares(LinearModel):
    title: ClassVar[str] = "Sigmoid, squared loss"
    short: ClassVar[str] = "Sigmoid squares"
    about: ClassVar[str] = "Least squares through a sigmoid. The objective is not convex."
    base_loss: ClassVar[losses.Loss] = losses.SigmoidSquared()
    kind: Literal["sigmoid-squares"] = "sigmoid-squares"
    threshold: float = threshold_setting()

    def has_probabilities(self, classes: int, multilabel: bool) -> bool:
        return classes == 2 or multilabel


@settings
class Svm(LinearModel):
    title: ClassVar[str] = "SVM (hinge loss)"
    short: ClassVar[str] = "SVM"
    about: ClassVar[str] = "The hinge loss with a penalty, which seeks the widest margin."
    base_loss: ClassVar[losses.Loss] = losses.Hinge()
    lead: ClassVar[float | None] = 2.0
    kind: Literal["svm"] = "svm"
    l2: float = _l2_setting(0.01)
    optimizer: AnyOptimizer = _optimizer_setting(Exact)


@settings
class Perceptron(LinearModel):
    title: ClassVar[str] = "Perceptron"
    short: ClassVar[str] = "Perceptron"
    about: ClassVar[str] = (
        "Corrects one mistake at a time, and stops only if a boundary separates the classes."
    )
    base_loss: ClassVar[losses.Loss] = losses.PerceptronLoss()
    lead: ClassVar[float | None] = None
    kind: Literal["perceptron"] = "perceptron"
    optimizer: AnyOptimizer = _optimizer_setting(PerceptronRule)


@dataclass(frozen=True, eq=False)
class LinearClassifier(Classifier):
    model: LinearModel
    weights: Floats  # (features, outputs), as the optimizer sees them.

    @property
    def is_binary(self) -> bool:
        return len(self.classes) == 2 and not self.multilabel

    @property
    def confident_lead(self) -> float | None:
        return self.model.lead

    def scores(self, values: Floats) -> Floats:
        return self.weights.T @ self.transform(values)

    def evidence(self, scores: Floats) -> Floats:
        if self.multilabel:
            if self.model.top is None:
                return scores - self.model.cut
            if self.model.top >= len(scores):
                return np.ones_like(scores)
            ranked = np.sort(scores, axis=0)
            last_in, first_out = ranked[-self.model.top], ranked[-self.model.top - 1]
            return np.asarray(scores - np.where(scores >= last_in, first_out, last_in))
        if self.is_binary:
            return np.vstack([np.zeros_like(scores), scores - self.model.cut])
        if len(scores) == 1:  # The nearest code k has the largest k·f − k²/2.
            codes = np.arange(1.0, len(self.classes) + 1)[:, None]
            return codes * scores - codes**2 / 2
        return scores

    def chosen_labels(self, scores: Floats) -> Bools:
        if self.model.top is None:
            return super().chosen_labels(scores)
        return np.argsort(-scores, axis=0, kind="stable").argsort(axis=0) < self.model.top

    def log_probabilities(self, scores: Floats) -> Floats | None:
        if not self.model.has_probabilities(len(self.classes), self.multilabel):
            return None
        if self.multilabel:
            return -losses.softplus(-scores)
        return (
            -losses.softplus(np.vstack([scores, -scores])) if self.is_binary else losses.log_softmax(scores)
        )
