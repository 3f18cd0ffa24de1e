"""Names for the kinds of array in use."""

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
