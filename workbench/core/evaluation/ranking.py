"""How well a classifier's outputs order the rows, and how well its probabilities keep their word."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints

BINS = 10
_ROUNDING = 1e-14  # Scores that all lie within this of each other rank nothing.


@dataclass(frozen=True, eq=False)
class Roc:
    points: Floats  # (false positive rate, true positive rate), from (0, 0).
    cuts: Floats  # Point i + 1 calls a row positive from cuts[i] up.

    @property
    def area(self) -> float:
        return float(np.trapezoid(self.points[:, 1], self.points[:, 0]))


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
    counts = np.column_stack([ends + 1 - hits, hits])
    return Roc(np.vstack([(0, 0), counts / counts[-1]]), ranked[ends])


def calibration(chances: Floats, happened: Bools) -> tuple[Floats, Ints]:
    """Return the mean probability and the share that happened, (bins, 2), and the size of each filled bin."""
    bins = np.minimum((chances.ravel() * BINS).astype(np.intp), BINS - 1)
    sizes = np.bincount(bins)
    sums = np.column_stack([np.bincount(bins, values.ravel()) for values in (chances, happened)])
    return sums[sizes > 0] / sizes[sizes > 0, None], sizes[sizes > 0]
