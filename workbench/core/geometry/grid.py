"""A regular grid over a window, and contours on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.project.view import Window


@dataclass(frozen=True)
class Grid:
    """Nodes run from edge to edge, left to right and then bottom to top."""

    window: Window
    across: int
    up: int
    bands: tuple[int, ...] = (0, 0)  # How many categories lie across and up, each round a whole number.

    @cached_property
    def xs(self) -> Floats:
        return np.linspace(self.window[0], self.window[1], self.across)

    @cached_property
    def ys(self) -> Floats:
        return np.linspace(self.window[2], self.window[3], self.up)

    @cached_property
    def points(self) -> Floats:
        if self.across == self.up == 2:
            return np.array([(x, y) for y in self.window[2:] for x in self.window[:2]])
        return np.array([np.tile(self.xs, self.up), np.repeat(self.ys, self.across)]).T

    @cached_property
    def _traced_on(self) -> tuple[Floats, Floats]:
        return _hugging_edges(self.xs, self.bands[0]), _hugging_edges(self.ys, self.bands[1])

    def contours(self, values: Floats, *levels: float) -> list[list[Floats]]:
        """For each level, its lines as (vertices, 2). NaN leaves a gap."""
        if self.across == self.up == 2:
            return [self._across_one_cell(values.ravel().tolist(), level) for level in levels]
        from contourpy import contour_generator

        low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
        if not any(low < level < high for level in levels):
            return [[] for _ in levels]
        heights = np.clip(values, -1e300, 1e300).reshape(self.up, self.across)
        generator = contour_generator(*self._traced_on, heights, line_type="Separate")
        return [
            [np.asarray(line) for line in generator.lines(level)] if low < level < high else []
            for level in levels
        ]

    def _across_one_cell(self, heights: list[float], level: float) -> list[Floats]:
        """For a plane's heights, which a level crosses in one straight line."""
        left, right, bottom, top = self.window
        corners, ends = ((left, bottom), (right, bottom), (left, top), (right, top)), []
        for one, other in ((0, 1), (1, 3), (3, 2), (2, 0)):
            if (heights[one] < level) != (heights[other] < level):
                share = (level - heights[one]) / (heights[other] - heights[one])
                ends.append([a + share * (b - a) for a, b in zip(corners[one], corners[other], strict=True)])
        return [np.array(ends)] if len(ends) == 2 else []

    def above(self, values: Floats, level: float) -> list[Floats]:
        """Closed outlines of where the values pass a level. NaN counts as below."""
        from contourpy import contour_generator

        heights = np.clip(np.nan_to_num(values, nan=-1e100), -1e100, 1e100).reshape(self.up, self.across)
        generator = contour_generator(*self._traced_on, heights, fill_type="OuterOffset")
        shapes = zip(*generator.filled(level, np.inf), strict=True)
        return [
            part
            for points, starts in shapes
            for part in np.split(np.asarray(points), np.asarray(starts)[1:-1])
        ]


def _hugging_edges(nodes: Floats, bands: int) -> Floats:
    """Values jump where two categories meet. With the nodes on either side moved there, so do contours."""
    if not bands or nodes[1] - nodes[0] > 0.4:  # A band needs a node for each of its edges.
        return nodes
    band = np.clip(np.round(nodes), 0, bands - 1)
    before, moved = np.flatnonzero(np.diff(band)), nodes.copy()
    moved[before] = moved[before + 1] = band[before] + 0.5
    return moved
