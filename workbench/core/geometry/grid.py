"""A regular grid over a window, and contours on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Self

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.project.view import Limits

if TYPE_CHECKING:
    from contourpy import ContourGenerator


@dataclass(frozen=True)
class Grid:
    """Nodes run from edge to edge, left to right and then bottom to top."""

    window: Limits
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
        if self._is_one_cell:
            return np.array([(x, y) for y in self.window[2:] for x in self.window[:2]])
        return np.array([np.tile(self.xs, self.up), np.repeat(self.ys, self.across)]).T

    @property
    def _is_one_cell(self) -> bool:
        return self.across == self.up == 2

    def _heights(self, values: Floats) -> Floats:
        return values.reshape(self.up, self.across)

    @cached_property
    def _traced_on(self) -> tuple[Floats, Floats]:
        return _hugging_edges(self.xs, self.bands[0]), _hugging_edges(self.ys, self.bands[1])

    @cached_property
    def _mesh(self) -> tuple[Floats, Floats]:
        across, up = np.meshgrid(*self._traced_on)
        return across, up

    def _tracer(self, values: Floats) -> "ContourGenerator":
        """Return contourpy's generator. Its own factory goes through masked arrays, which outlast a trace."""
        from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

        heights = self._heights(values)
        gaps = np.isnan(heights)
        return SerialContourGenerator(
            *self._mesh,
            heights,
            gaps if gaps.any() else np.array(False),
            corner_mask=True,
            line_type=LineType.Separate,
            fill_type=FillType.OuterOffset,
            quad_as_tri=False,
            z_interp=ZInterp.Linear,
        )

    def contours(self, values: Floats, *levels: float) -> list[list[Floats]]:
        """For each level, its lines as (vertices, 2). NaN leaves a gap."""
        if self._is_one_cell:
            return [self._across_one_cell(values.ravel().tolist(), level) for level in levels]
        low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
        if not any(low < level < high for level in levels):
            return [[] for _ in levels]
        generator = self._tracer(values if max(-low, high) <= 1e300 else values.clip(-1e300, 1e300))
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
        generator = self._tracer(np.fmax(values, -1e100).clip(max=1e100))
        shapes = zip(*generator.filled(level, np.inf), strict=True)
        return [
            part
            for points, starts in shapes
            for part in np.split(np.asarray(points), np.asarray(starts)[1:-1])
        ]


@lru_cache(maxsize=8)
def kept_grid(window: Limits, across: int, up: int, bands: tuple[int, ...] = (0, 0)) -> Grid:
    """Return the same grid from frame to frame, so that its nodes are laid out only once."""
    return Grid(window, across, up, bands)


def _hugging_edges(nodes: Floats, bands: int) -> Floats:
    """Values jump where two categories meet. With the nodes on either side moved there, so do contours."""
    if not bands or nodes[1] - nodes[0] > 0.4:  # A band needs a node for each of its edges.
        return nodes
    band = np.clip(np.round(nodes), 0, bands - 1)
    before, moved = np.flatnonzero(np.diff(band)), nodes.copy()
    moved[before] = moved[before + 1] = band[before] + 0.5
    return moved


@dataclass(frozen=True)
class CellGrid(Grid):
    """A node in each of some rectangles of any size, for a prediction that is constant on each.

    Contours run exactly along the rectangles' sides.
    """

    edges: tuple[tuple[float, ...], tuple[float, ...]] = ((), ())  # Across and up, from side to side.

    @classmethod
    def of(cls, window: Limits, cuts: Sequence[Floats], pixels: tuple[float, float]) -> Self:
        """`cuts` are positions across and up. Where they are crowded, those within one pixel are merged."""
        edges = []
        for (low, high), places, length in zip((window[:2], window[2:]), cuts, pixels, strict=True):
            inside = np.unique(places[(low < places) & (places < high)])
            if len(inside) > length / 4:
                pixel = np.floor((inside - low) / (high - low) * length)
                inside = inside[np.diff(pixel, prepend=-1) > 0]
            edges.append((low, *inside.tolist(), high))
        return cls(window, len(edges[0]) - 1, len(edges[1]) - 1, edges=(edges[0], edges[1]))

    @cached_property
    def xs(self) -> Floats:
        return np.convolve(self.edges[0], (0.5, 0.5), "valid")

    @cached_property
    def ys(self) -> Floats:
        return np.convolve(self.edges[1], (0.5, 0.5), "valid")

    @property
    def _is_one_cell(self) -> bool:
        return False

    @cached_property
    def _traced_on(self) -> tuple[Floats, Floats]:
        return np.repeat(self.edges[0], 2)[1:-1], np.repeat(self.edges[1], 2)[1:-1]

    def _heights(self, values: Floats) -> Floats:
        """Each rectangle's value stands at its four corners."""
        return super()._heights(values).repeat(2, axis=0).repeat(2, axis=1)

    def contours(self, values: Floats, *levels: float) -> list[list[Floats]]:
        return [_corners(lines) for lines in super().contours(values, *levels)]

    def nodes_at_pixels(self, across: int, up: int) -> tuple[Ints, Ints]:
        """Return the column of nodes for each pixel from the left, and their row for each from the bottom."""
        columns, rows = (
            np.searchsorted(edges, edges[0] + (np.arange(pixels) + 0.5) / pixels * (edges[-1] - edges[0])) - 1
            for edges, pixels in zip(self.edges, (across, up), strict=True)
        )
        return columns.clip(0, self.across - 1), rows.clip(0, self.up - 1)


def _corners(lines: list[Floats]) -> list[Floats]:
    """Return lines along the axes without their repeated vertices, or those in the middle of a side."""
    if not lines:
        return []
    vertices, lengths = np.concatenate(lines), np.array([len(line) for line in lines])
    ends, line_at = lengths.cumsum(), np.arange(len(lines)).repeat(lengths)
    low, high = (extreme.reduceat(vertices, ends - lengths) for extreme in (np.minimum, np.maximum))
    reach = (high - low) * 1e-9 + np.maximum(-low, high) * 1e-15  # Of interpolation's rounding.
    across, up = (np.abs(np.diff(vertices, axis=0)) > reach.repeat(lengths, axis=0)[1:]).T
    steps = np.flatnonzero((across | up) & (line_at[1:] == line_at[:-1]))
    before, after = steps[:-1], steps[1:]
    is_kept = np.zeros(len(vertices), dtype=bool)
    is_kept[after] = (across[before] != across[after]) & (line_at[before] == line_at[after])
    is_kept[ends - lengths] = is_kept[ends - 1] = True
    kept, bounds = vertices[is_kept], [0, *is_kept.cumsum()[ends - 1].tolist()]
    return [kept[first:end] for first, end in pairwise(bounds)]
