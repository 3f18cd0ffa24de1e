"""How many points a rectangle would hide, so that words can keep off them."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from workbench.core.arrays import Floats, Ints

_CELL = 3  # Pixels.


class Coverage:
    """Rectangles are rows of left, top, right and bottom, in pixels."""

    def __init__(
        self, pixels: Floats | Callable[[], Floats], reach: float, size: tuple[float, float]
    ) -> None:
        """Take a marker's radius as `reach`, and the plot's `size`. A function is called only if need be."""
        self._pixels, self._reach = pixels, reach
        self._cells = np.ceil(np.divide(size, _CELL)).astype(np.intp)

    @cached_property
    def _sums(self) -> Ints:
        """The number of points above and to the left of each node. Any rectangle then takes four look-ups."""
        across, up = self._cells + 1
        x, y = (self._pixels() if callable(self._pixels) else self._pixels).T / _CELL + 1
        seen = (x >= 1) & (x < across) & (y >= 1) & (y < up)
        counts = np.bincount(y[seen].astype(np.intp) * across + x[seen].astype(np.intp), None, across * up)
        sums = counts.reshape(up, across)
        return sums.cumsum(axis=1, out=sums).cumsum(axis=0, out=sums)

    def under(self, rects: Floats) -> Ints:
        nodes = np.rint((rects + self._reach * np.array([-1, -1, 1, 1])) / _CELL).astype(np.intp)
        left, top, right, bottom = np.clip(nodes, 0, np.tile(self._cells, 2)).T
        sums = self._sums
        return np.asarray(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left])


class Obstacles:
    """A frame's points. Marks that other threads made find them here when they are painted."""

    points: Coverage | None = None
