"""What a classifier says across the visible plane."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.geometry.grid import Grid
from workbench.core.models.classifier import Prediction


def leads(evidence: Floats) -> Floats:
    """How far each class is ahead of its best rival: zero on its boundary, and smooth across it."""
    evidence = np.maximum(evidence, -1e30)
    if len(evidence) == 2:
        difference = evidence[1] - evidence[0]
        return np.array([-difference, difference])
    best, second = evidence[0].copy(), np.full_like(evidence[0], -1e30)
    for row in evidence[1:]:
        np.maximum(second, np.minimum(best, row), out=second)
        np.maximum(best, row, out=best)
    return np.asarray(evidence - np.where(evidence == best, second, best))


def boundary_lines(grid: Grid, lead: Floats, *, multilabel: bool = False) -> list[list[Floats]]:
    """Each class's or label's outline. Two classes share theirs, so it is given once."""
    outlined = lead[1:] if len(lead) == 2 and not multilabel else lead
    return [grid.contours(row, 0.0)[0] for row in outlined]


@dataclass(frozen=True, eq=False)
class Regions:
    grid: Grid
    prediction: Prediction  # At the grid's points.

    @cached_property
    def lead(self) -> Floats:
        evidence = self.prediction.evidence
        return evidence if self.prediction.classifier.multilabel else leads(evidence)

    @cached_property
    def boundaries(self) -> list[list[Floats]]:
        return boundary_lines(self.grid, self.lead, multilabel=self.prediction.classifier.multilabel)

    def confidence(self, lead: Floats) -> Floats:
        """From 0 on the boundary towards 1."""
        clear = self.prediction.classifier.confident_lead
        if clear is None:
            return np.full_like(lead, 0.5)
        rivals = 1 if self.prediction.classifier.multilabel else len(self.lead) - 1
        return np.tanh(np.nan_to_num(lead) * rivals / clear)  # Among many classes, leads are small.

    def probability_contours(self) -> dict[float, list[Floats]]:
        """Of the positive class at 0.1 and 0.9, or with more classes, of each at 0.9."""
        classifier, scores = self.prediction.classifier, self.prediction.scores
        if classifier.log_probabilities(scores[:, :0]) is None:
            return {}
        # Contours are interpolated on log odds, which are far straighter than probabilities.
        odds = np.log(9.0)
        if len(classifier.classes) == 2 and not classifier.multilabel:
            log_odds = scores[0] if len(scores) == 1 else scores[1] - scores[0]
            return dict(zip((0.1, 0.9), self.grid.contours(log_odds, -odds, odds), strict=True))
        logs = self.prediction.log_probabilities
        assert logs is not None
        log_odds = logs - np.log(np.maximum(-np.expm1(logs), 1e-300))
        return {0.9: [line for row in log_odds for line in self.grid.contours(row, odds)[0]]}
