"""What classifiers have in common whose scores are each class's share of some training rows."""

from typing import ClassVar

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.models.classifier import Classifier
from workbench.core.models.displays import Outputs

ROUNDING = 1e-9  # A share this near the threshold has reached it.


class SharesClassifier(Classifier):
    """A classifier by shares. These jump, so the winner gets a clear lead, and no boundary is a tie."""

    share_of: ClassVar[str]  # Such as "the vote".

    @property
    def least_lead(self) -> float:
        raise NotImplementedError

    @property
    def turning_share(self) -> float:
        """The share at which a boundary is drawn between places on either side of the threshold."""
        return self.threshold

    def decision_scores(self, scores: Floats) -> Floats:
        least = self.least_lead
        if not self.has_threshold:
            return np.asarray(scores + least * (np.arange(len(scores))[:, None] == scores.argmax(axis=0)))
        shares = scores if self.multilabel else scores[1:]
        lead, is_on = shares - self.turning_share, shares >= self.threshold * (1 - ROUNDING)
        lead = np.where(is_on, np.maximum(lead, least), np.minimum(lead, -least))
        return lead if self.multilabel else np.vstack([np.zeros_like(lead), lead])

    @property
    def confident_lead(self) -> float:
        return 0.4 if self.has_threshold else 1.2

    @property
    def has_probabilities(self) -> bool:
        return True

    def log_probabilities(self, scores: Floats) -> Floats:
        return np.log(scores)

    def ranking_scores(self, scores: Floats) -> Floats:
        return scores[int(self.is_binary) :]

    def outputs(self, scores: Floats) -> Outputs:
        return self._outputs(f"share of {self.share_of}", scores[int(self.is_binary) :], is_probability=True)

    def choice_code(self) -> str:
        """Return the line of a script that turns `probabilities` into `chosen`."""
        if not self.has_threshold:
            return "chosen = probabilities.argmax(axis=1)  # A tie goes to the first class."
        chosen = "probabilities >= {}" if self.multilabel else "np.where(probabilities[:, 1] >= {}, 1, 0)"
        return f"chosen = {chosen.format(f'{self.threshold!r} * (1 - {ROUNDING!r})')}  # The threshold."
