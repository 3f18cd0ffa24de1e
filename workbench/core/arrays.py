"""Names for the kinds of array in use, and small helpers that make arrays."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Masks = NDArray[np.uint64]

A = TypeVar("A", bound=NDArray[Any])


def frozen(array: A) -> A:
    """Return the same array, read-only, so that threads and undo can share it."""
    array.setflags(write=False)
    return array


def unit_circle(sides: int) -> Floats:
    """Return the corners (sides + 1, 2) of a closed polygon on the unit circle."""
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def without_nan(values: Floats) -> Floats:
    """Return the values with 0 for NaN. On a plot's small arrays `nan_to_num` takes five times as long."""
    missing = np.isnan(values)
    return np.where(missing, 0.0, values) if missing.any() else values


def looked_up(codes: Floats, numbers: Sequence[float]) -> Floats:
    """Return the number that each code stands for, or NaN where the code is missing."""
    return np.array([*numbers, np.nan])[np.nan_to_num(codes, nan=-1).astype(np.intp)]
