"""The one rule by which labels, names on lines, notes, legends and cards choose where to stand.

Each offers rectangles (rows of left, top, right and bottom, in pixels), with its own dislike of each.
"""

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.ui.canvas.coverage import Coverage

# A cost of 1 is one hidden pixel of a line.
POINT_COST = 100
TEXT_COST = 1e6
INK_SPACING = 2  # Pixels between the places that stand for a line.
_LEADER_COST = 40  # Of a leader that crosses text.
_NO_RECTS = np.empty((0, 4))


class Placement:
    """Gives out room on a plot, and remembers what is taken."""

    def __init__(
        self, points: Coverage | None, ink: Coverage | None = None, taken: Floats = _NO_RECTS
    ) -> None:
        self._points, self._ink, self._taken, self._leaders = points, ink, taken, _NO_RECTS

    def points_under(self, rects: Floats) -> Ints:
        return self._points.under(rects) if self._points else np.zeros(len(rects), np.intp)

    def costs(self, rects: Floats, leaders: Floats | None = None) -> Floats:
        """Return the cost of what each rectangle would hide, and of what its leader would cross."""
        costs: Floats = POINT_COST * self.points_under(rects).astype(float)
        if self._ink:
            costs += INK_SPACING * self._ink.under(rects)
        if len(self._taken):
            costs += TEXT_COST * overlaps(rects, self._taken)
            if leaders is not None:
                costs += _LEADER_COST * (overlaps(leaders, self._taken) + overlaps(rects, self._leaders))
        return costs

    def best(self, rects: Floats, dislikes: Floats | float = 0) -> Floats:
        """Return the cheapest of the rectangles, or the first of several."""
        return np.asarray(rects[(self.costs(rects) + dislikes).argmin()])

    def take(self, rect: Floats, leader: Floats) -> None:
        self._taken, self._leaders = np.vstack([self._taken, rect]), np.vstack([self._leaders, leader])


def rects_at(corners: Floats, width: float, height: float) -> Floats:
    return np.hstack([corners, corners + np.array([width, height])])


def leaders_of(anchors: Floats, rects: Floats) -> Floats:
    """Return the rectangle round the shortest line from each pixel to its rectangle."""
    ends = np.clip(anchors, rects[:, :2], rects[:, 2:])
    return np.hstack([np.minimum(anchors, ends), np.maximum(anchors, ends)])


def overlaps(these: Floats, those: Floats) -> Ints:
    """Return how many of those rectangles each of these meets."""
    left, top, right, bottom = these.T[:, :, None]
    meets = (left < those[:, 2]) & (right > those[:, 0]) & (top < those[:, 3]) & (bottom > those[:, 1])
    return np.asarray(meets.sum(axis=1))
