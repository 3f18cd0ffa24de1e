"""Bayes' rule: P(k | x) ∝ πₖ p(x | k)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.data.dataset import Dataset
from workbench.core.models.classifier import Classifier
from workbench.core.models.displays import Explanation, ParameterRow, Rounded
from workbench.core.models.parts.densities import Densities
from workbench.core.models.parts.linear import LinearScore
from workbench.core.models.parts.margins import LOG_ODDS_MARGINS
from workbench.core.models.predictor import Part
from workbench.core.sigmoids import log_softmax, logit, sigmoid, softmax_log_odds
from workbench.core.wording import exponential, number, subscript

_MOST_COLUMNS = 3  # Of a covariance matrix that is shown whole.


@dataclass(frozen=True, eq=False)
class GenerativeClassifier(Classifier):
    """A classifier whose scores are log πₖ + log p(x | k)."""

    densities: Densities
    is_linear: bool = False  # The classes share a covariance, so the log odds are linear in the features.

    @cached_property
    def discriminants(self) -> Floats | None:
        """The rows (b, w) of a linear boundary: one for two classes, or else one each, summing to 0."""
        if not self.is_linear:
            return None
        rows = self.densities.linear_discriminants()
        return rows[1:] - rows[:1] if self.is_binary else rows

    def make_parts(self) -> Iterator[Part]:
        yield self.densities
        yield LOG_ODDS_MARGINS
        if self.is_binary and (rows := self.discriminants) is not None and np.isfinite(rows).all():
            yield LinearScore(float(rows[0, 0]), rows[0, 1:], logit(self.threshold), is_difference=True)

    @property
    def confident_lead(self) -> float:
        return 3.0

    @property
    def work_per_row(self) -> int:
        return (len(self.transform.names) + len(self.densities.tables) + 3) * len(self.classes)

    @property
    def has_probabilities(self) -> bool:
        return True

    def scores(self, values: Floats) -> Floats:
        log_priors = np.log(self.densities.priors)[:, None]
        joint = self.densities.log_likelihoods(values) + log_priors
        # Where every class has likelihood zero, the row tells nothing and the priors stand.
        return np.where(joint.max(axis=0) == -np.inf, log_priors, joint)

    def decision_scores(self, scores: Floats) -> Floats:
        if self.is_binary:
            return np.vstack([np.zeros_like(scores[0]), scores[1] - scores[0] - logit(self.threshold)])
        return scores

    def log_probabilities(self, scores: Floats) -> Floats:
        return log_softmax(scores)

    def log_odds(self, scores: Floats) -> Floats:
        return scores[1:] - scores[:1] if self.is_binary else softmax_log_odds(scores)

    def ranking_scores(self, scores: Floats) -> Floats:
        return self.log_odds(scores) if self.is_binary else log_softmax(scores)

    def as_threshold(self, ranking_scores: Floats) -> Floats:
        return sigmoid(ranking_scores)

    def explain(self, row: Floats) -> Explanation:
        joint = self.scores(row)[:, 0]
        columns = {
            "prior": [number(prior) for prior in self.densities.priors],
            "× likelihood": [exponential(log) for log in self.densities.log_likelihoods(row)[:, 0]],
            "= joint": [exponential(log) for log in joint],
        }
        after = f"posterior = joint ÷ their sum, {exponential(np.logaddexp.reduce(joint))}"
        return Explanation(columns, after=after, probability="posterior")

    def readout(self) -> list[str]:
        lines = score.lines(self.transform.names) if (score := self.part(LinearScore)) else []
        return [*lines, "π = " + ", ".join(number(prior, 3) for prior in self.densities.priors[:12])]

    def _weight_rows(self, dataset: Dataset, rows: Floats) -> Iterator[ParameterRow]:
        names = ["b", *(f"w{subscript(at)}  {name}" for at, name in enumerate(self.transform.names, 1))]
        for code, weights in zip(self.classes[-len(rows) :], rows, strict=True):
            heading = f"{dataset.classes[code]}: {'log odds' if self.is_binary else 'score'}"
            yield ParameterRow([heading], code=int(code), ruled=True)
            for name, weight in zip(names, weights, strict=True):
                yield ParameterRow([name], [Rounded(weight, 6)])

    def parameters(self, dataset: Dataset, shown: Sequence[int]) -> Iterator[ParameterRow]:
        densities, names = self.densities, self.transform.names
        is_small = len(names) <= _MOST_COLUMNS
        spreads = [f"cov. with {name}" for name in names] if is_small else ["variance"]
        headings = [
            "mean or P" if names and densities.tables else "P" if densities.tables else "mean",
            *spreads,
        ]
        if self.discriminants is None:
            yield ParameterRow([""], headings)
        else:
            yield ParameterRow([""], ["weight", *[""] * len(spreads)])
            yield from self._weight_rows(dataset, self.discriminants)
            yield ParameterRow([""], headings, ruled=True)
        pair = [f for column in shown if (f := self.transform.feature_of(column)) is not None]
        for place, (code, covariance) in enumerate(zip(self.classes, densities.covariances, strict=True)):
            heading = f"{dataset.classes[code]}: prior"
            prior = densities.priors[place]
            yield ParameterRow(
                [f"{heading} {number(prior)}"], code=int(code), ruled=True, copied=[heading, prior]
            )
            for index, (name, mean) in enumerate(zip(names, densities.means[place], strict=True)):
                spread = covariance[index] if is_small else [covariance[index, index]]
                yield ParameterRow([name], [Rounded(value) for value in (mean, *spread)])
            if len(pair) == 2 and not is_small:
                yield ParameterRow(["covariance of those shown"], ["", Rounded(covariance[pair[0], pair[1]])])
            for table in densities.tables:
                column = dataset.columns[table.column]
                assert column.levels
                for level, chance in zip(table.levels, table.probabilities[place], strict=True):
                    yield ParameterRow([f"{column.name} = {column.levels[level]}"], [Rounded(chance)])
