"""Finds cells that lie far beyond the rest of their column, such as 999999999 for "unknown"."""

import math

import numpy as np

from workbench.core.arrays import Floats, Ints

_GAP = 1e3  # Times the distance of the next value in. A heavy tail thins out without such a gap.
_FAR = 1e7  # Times the usual distance, with or without a gap.
_NONE = np.zeros(0, dtype=np.intp)


def extreme_rows(column: Floats, bound: float = math.inf) -> Ints:
    """Return the rows far from the column's median, farthest first. No value is larger than `bound`."""
    if _is_plainly_ordinary(column, bound):
        return _NONE
    distances = np.abs(column - np.median(column))
    # Rows at the median give no scale, so a column that is mostly 0 is judged by its other values.
    ordered = np.sort(distances[distances > 0])
    if len(ordered) < 2:
        return _NONE
    outer = ordered[(len(ordered) - 1) // 2 :]
    beyond = (outer[1:] / _GAP > outer[:-1]) | (outer[1:] / _FAR > outer[0])
    if not beyond.any():
        return _NONE
    rows = np.flatnonzero(distances > outer[beyond.argmax()])
    return rows[np.argsort(-distances[rows], kind="stable")]


def _is_plainly_ordinary(column: Floats, bound: float) -> bool:
    """Return whether any five of nine sampled rows span so much that no cell can be a gap beyond them."""
    sample = sorted(column[:: len(column) // 9 or 1].tolist())
    span = min(map(float.__sub__, sample[4:], sample), default=0.0)
    reach = span * _GAP / 4
    return len(sample) >= 9 and bool(bound < reach or np.ptp(column) < reach)
