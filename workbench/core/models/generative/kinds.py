"""Models of each class's distribution, turned round by Bayes' rule: P(k | x) ∝ πₖ p(x | k)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.models.classifier import Classifier, logit
from workbench.core.models.generative.covariance import whitening
from workbench.core.models.linear.kinds import threshold_setting
from workbench.core.objectives.losses import log_softmax
from workbench.core.settings import Kind, setting, settings


def _unbiased_setting(**options: Any) -> Any:
    return setting(
        False,
        "Unbiased divisor",
        "Divide by Nₖ − 1 in place of Nₖ, or for a shared covariance by N − K in place of N.",
        flag="--unbiased",
        **options,
    )


def _priors_setting() -> Any:
    return setting(
        None,
        "Priors",
        "Each class's probability before seeing x.",
        unset="class frequencies",
        flag="--priors",
    )


@settings
class Gaussian(Kind):
    title: ClassVar[str] = "Gaussian classifier"
    about: ClassVar[str] = "Fits a Gaussian to each class, and applies Bayes' rule."
    kind: Literal["gaussian"] = "gaussian"
    covariance: Literal["full", "shared", "diagonal", "identity"] = setting(
        "full",
        "Covariance",
        "A covariance for each class, one for all, a diagonal one for each, or Σ = I in the data's units.",
        choices={
            "full": "Full (QDA)",
            "shared": "Shared (LDA)",
            "diagonal": "Diagonal",
            "identity": "Identity",
        },
        flag="--covariance",
    )
    shrinkage: float = setting(
        0.0,
        "Shrinkage",
        "Blends each covariance with the diagonal of the shared one: (1 − γ)Σₖ + γ·diag(Σ).",
        ge=0,
        le=1,
        slider=(0, 1),
        flag="--shrinkage",
        when=lambda own, at: own.covariance != "identity",
    )
    threshold: float = threshold_setting()
    unbiased: bool = _unbiased_setting(when=lambda own, at: own.covariance != "identity")
    priors: tuple[float, ...] | None = _priors_setting()

    @property
    def short(self) -> str:
        return {"full": "QDA", "shared": "LDA"}.get(self.covariance, f"Gaussian · {self.covariance}")


@settings
class NaiveBayes(Kind):
    title: ClassVar[str] = "Naive Bayes"
    short: ClassVar[str] = "Naive Bayes"
    about: ClassVar[str] = "Treats columns as independent within a class: a Gaussian or a table for each."
    kind: Literal["naive-bayes"] = "naive-bayes"
    smoothing: float = setting(
        1.0,
        "Smoothing α",
        "Added to each count of a category: (count + α) / (Nₖ + α·levels).",
        ge=0,
        le=1e12,
        slider=(0.01, 100),
        log=True,
        flag="--smoothing",
        when=lambda own, at: at.categories,
    )
    threshold: float = threshold_setting()
    one_hot: bool = setting(
        False,
        "One-hot categories",
        "Split each category into yes/no columns and treat those as independent, which they are not.",
        flag="--one-hot",
        when=lambda own, at: at.categories,
    )
    unbiased: bool = _unbiased_setting()
    priors: tuple[float, ...] | None = _priors_setting()


@dataclass(frozen=True, eq=False)
class CategoryTable:
    """P(level | class) for one column."""

    column: int
    levels: list[int]  # Those seen in training. Any other says nothing about the class.
    probabilities: Floats  # (classes, levels)
    log_likelihoods: Floats  # (classes, every level of the column)


@dataclass(frozen=True, eq=False)
class GenerativeClassifier(Classifier):
    """Its scores are log πₖ + log p(x | k)."""

    priors: Floats
    means: Floats  # (classes, features)
    covariances: Floats  # (classes, features, features)
    tables: tuple[CategoryTable, ...] = ()
    threshold: float = 0.5

    @cached_property
    def _whitenings(self) -> list[tuple[Floats, float]]:
        return [whitening(covariance) for covariance in self.covariances]

    def log_likelihoods(self, values: Floats) -> Floats:
        features = self.transform(values)
        logs = np.empty((len(self.classes), len(values)))
        for row, mean, (whiten, log_det) in zip(logs, self.means, self._whitenings, strict=True):
            white = whiten @ (features - mean[:, None])
            row[:] = -0.5 * (np.einsum("ij,ij->j", white, white) + log_det + len(mean) * np.log(2 * np.pi))
        for table in self.tables:
            codes = values[:, table.column]
            logs += np.where(
                np.isnan(codes), np.nan, table.log_likelihoods[:, np.nan_to_num(codes).astype(np.intp)]
            )
        return logs

    def scores(self, values: Floats) -> Floats:
        log_priors = np.log(self.priors)[:, None]
        joint = self.log_likelihoods(values) + log_priors
        # Where every class has likelihood zero, the row tells nothing and the priors stand.
        return np.where(joint.max(axis=0) == -np.inf, log_priors, joint)

    def evidence(self, scores: Floats) -> Floats:
        if len(scores) == 2:
            return np.vstack([np.zeros_like(scores[0]), scores[1] - scores[0] - logit(self.threshold)])
        return scores

    def log_probabilities(self, scores: Floats) -> Floats:
        return log_softmax(scores)
