"""How well a classifier's outputs order the rows, and how well its probabilities keep their word."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints

BINS = 10
_ROUNDING = 1e-14  # Scores that all lie within this of each other rank nothing.


@dataclass(frozen=True, eq=False)
class Roc:
    """What each threshold finds, which gives both the ROC curve and the precision-recall curve."""

    counts: Ints  # (cuts, 2): the false and the true positives. Tied rows enter together.
    cuts: Floats  # Descending. Each calls a row positive from itself up.

    @property
    def points(self) -> Floats:
        """The false and the true positive rate, at (0, 0) and then at each cut."""
        return np.vstack([(0, 0), self.counts / self.counts[-1]])

    @property
    def precision_points(self) -> Floats:
        """The recall and the precision at each cut."""
        alarms, found = self.counts.T
        return np.column_stack([found / found[-1], found / (found + alarms)])

    @property
    def base_rate(self) -> float:
        """The share of the rows that are positive, which is the precision of a guess."""
        return float(self.counts[-1, 1] / self.counts[-1].sum())

    @property
    def average_precision(self) -> float:
        """The precision at each cut, weighted by the recall that it adds. Nothing is interpolated."""
        recall, precision = self.precision_points.T
        return float(np.diff(recall, prepend=0) @ precision)

    @property
    def area(self) -> float:
        across, up = self.points.T
        return float(np.trapezoid(up, across))


def roc(scores: Floats, positive: Bools) -> Roc | None:
    """Return the ROC curve of scores (rows,), or None unless there are both positive and negative rows."""
    if positive.all() or not positive.any():
        return None
    order = np.argsort(-scores)
    ranked = scores[order]
    if ranked[0] - _ROUNDING <= ranked[-1]:
        ranked = np.full_like(ranked, ranked[-1])
    ends = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))
    hits = np.cumsum(positive[order])[ends]
    return Roc(np.column_stack([ends + 1 - hits, hits]), ranked[ends])


def calibration(chances: Floats, happened: Bools) -> tuple[Floats, Ints]:
    """Return the mean probability and the share that happened, (bins, 2), and the size of each filled bin."""
    bins = np.minimum((chances.ravel() * BINS).astype(np.intp), BINS - 1)
    sizes = np.bincount(bins)
    sums = np.column_stack([np.bincount(bins, values.ravel()) for values in (chances, happened)])
    return sums[sizes > 0] / sizes[sizes > 0, None], sizes[sizes > 0]
