"""Three dimensions without perspective: a box, surfaces over its floor, and what they hide from a camera.

All is in the box's own units: x and y from −1 to 1, and z from 0 to `TALL`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.geometry.grid import Grid
from workbench.core.project.view import Camera, Limits

TALL = 1.2
FLOOR: Limits = (-1.0, 1.0, -1.0, 1.0)
_LIGHT = np.array([-0.5, -0.3, 0.81])


def basis(camera: Camera) -> Floats:
    """Return the (3, 3) matrix whose rows point right on the screen, up the screen, and at the viewer."""
    angles = np.radians([camera.azimuth, camera.elevation])
    (sin, rise), (cos, level) = np.sin(angles), np.cos(angles)
    return np.array([(cos, sin, 0), (-sin * rise, cos * rise, level), (sin * level, -cos * level, rise)])


def nearward(camera: Camera) -> Floats:
    """Return the way to the viewer, along the floor."""
    azimuth = np.radians(camera.azimuth)
    return np.array([np.sin(azimuth), -np.cos(azimuth)])


@dataclass(frozen=True)
class Box:
    """The ranges of the data that the box's sides stand for."""

    window: Limits
    low: float
    high: float

    def floor(self, points: Floats) -> Floats:
        left, right, bottom, top = self.window
        return np.asarray(2 * (points - (left, bottom)) / (right - left, top - bottom) - 1)

    def height(self, values: Floats) -> Floats:
        """Return the values' heights in the box, kept finite so that an edge to a huge one can be cut."""
        return np.clip(TALL * (values - self.low) / (self.high - self.low), -1e3, 1e3)


def is_inside(points: Floats) -> Bools:
    return np.asarray((np.abs(points - (0, 0, TALL / 2)) <= np.add((1, 1, TALL / 2), 1e-9)).all(axis=-1))


def clipped(polygons: Floats, side: Floats) -> tuple[Floats, Ints]:
    """Return the parts of (polygons, corners, values) where `side` is positive, and each one's polygon.

    All values are taken as linear along an edge. A part with few corners repeats its last.
    """
    sources = np.flatnonzero((side > 0).any(axis=1))
    polygons, side = polygons[sources], side[sources]
    cut = np.flatnonzero((side <= 0).any(axis=1))
    if not len(cut):
        return polygons, sources
    corners, here, ahead = polygons[cut], side[cut], np.roll(side[cut], -1, axis=1)
    crosses = (here > 0) != (ahead > 0)
    share = np.divide(here, here - ahead, out=np.zeros_like(here), where=crosses)
    crossings = corners + share[..., None] * (np.roll(corners, -1, axis=1) - corners)
    offered = np.stack([corners, crossings], axis=2).reshape(len(cut), -1, corners.shape[2])
    kept = np.stack([here > 0, crosses], axis=2).reshape(len(cut), -1)
    counts = kept.sum(axis=1, keepdims=True)
    width = max(int(counts.max()), polygons.shape[1])
    order = np.take_along_axis(np.argsort(~kept, kind="stable"), np.minimum(np.arange(width), counts - 1), 1)
    parts = _widened(polygons, width)
    parts[cut] = np.take_along_axis(offered, order[..., None], 1)
    return parts, sources


def _widened(polygons: Floats, corners: int) -> Floats:
    return polygons[:, np.minimum(np.arange(corners), polygons.shape[1] - 1)]


def within_heights(polygons: Floats) -> tuple[Floats, Ints]:
    """Return the polygons cut at the box's lid and floor, and the polygon that each part comes from."""
    polygons, first = clipped(polygons, TALL + 1e-9 - polygons[..., 2])
    polygons, second = clipped(polygons, polygons[..., 2] + 1e-9)
    return polygons, first[second]


@dataclass(frozen=True, eq=False)
class Facets:
    corners: Floats  # (facets, corners, 3)
    cells: Floats  # (facets, 2): the middle of the floor's cell under each.
    light: Floats  # From 0 to 1.
    regions: Ints

    def far_to_near(self, camera: Camera) -> Ints:
        """Return the order in which to paint the facets. Over a grid of cells it is exact."""
        return np.argsort(self.cells @ nearward(camera))


@dataclass(frozen=True, eq=False)
class Terrain:
    """A thin sheet with a height over each node of a square grid. NaN leaves a hole."""

    heights: Floats  # (up, across)
    ranks: Floats | None = None  # (regions, up, across). A place belongs to the region that ranks highest.

    @cached_property
    def grid(self) -> Grid:
        return Grid(FLOOR, len(self.heights), len(self.heights))

    def halved(self) -> "Terrain":
        return Terrain(self.heights[::2, ::2].copy(), None if self.ranks is None else self.ranks[:, ::2, ::2])

    def height_at(self, x: Floats, y: Floats) -> Floats:
        """Return the sheet's heights at places on the floor, bilinear within a cell."""
        nodes, flat = len(self.heights), self.heights.ravel()
        # With fmax, NaN becomes a place on the grid. Whoever passed it still has it in x or y.
        x, y = (np.fmin(np.fmax((along + 1) * ((nodes - 1) / 2), 0), nodes - 1 - 1e-9) for along in (x, y))
        column, row = x.astype(np.intp), y.astype(np.intp)
        x, y, first = x - column, y - row, row * nodes + column
        near = flat[first] * (1 - x) + flat[first + 1] * x
        return np.asarray(near + y * (flat[first + nodes] * (1 - x) + flat[first + nodes + 1] * x - near))

    def draped(self, line: Floats) -> Floats:
        """Return places (n, 2) on the floor raised to the sheet, as (n, 3), with NaN outside the box."""
        points = np.column_stack([line, self.height_at(line[:, 0], line[:, 1])])
        return np.where(is_inside(points)[:, None], points, np.nan)

    def hides(self, points: Floats, camera: Camera, slack: float = 0.02) -> Bools:
        """Return whether the sheet crosses each one's line of sight, within the box.

        The line must pass both below and above it by `slack`, so that it never hides what lies on it.
        """
        sight = basis(camera)[2]
        exits = np.array([np.copysign(1, sight[0]), np.copysign(1, sight[1]), TALL])
        with np.errstate(all="ignore"):
            reach = np.fmin.reduce(np.abs((exits - points) / sight), axis=1)
            along = reach * np.linspace(0, 1, len(self.heights))[:, None] ** 1.5  # Densest near the point.
            x, y, z = (points[:, axis] + along * sight[axis] for axis in range(3))
            above = z - self.height_at(x, y)
        return np.asarray((above < -slack).any(axis=0) & (above > slack).any(axis=0))

    def facets(self) -> Facets:
        """Return a facet for each cell, cut where regions meet and where the sheet leaves the box."""
        nodes = len(self.heights)
        first = np.arange(nodes * nodes).reshape(nodes, nodes)[:-1, :-1].ravel()
        corners = first[:, None] + (0, 1, nodes + 1, nodes)
        corners = corners[np.isfinite(self.heights.ravel()[corners]).all(axis=1)]
        quads = np.column_stack([self.grid.points, self.heights.ravel()])[corners]
        normals = np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])
        light = (1 + normals @ _LIGHT / np.linalg.norm(normals, axis=1)) / 2
        parts, cells, regions = quads, np.arange(len(quads)), np.zeros(len(quads), np.intp)
        if self.ranks is not None and len(quads):
            ranks = np.clip(np.nan_to_num(self.ranks), -1e30, 1e30).reshape(len(self.ranks), -1)
            parts, cells, regions = _by_region(quads, ranks.T[corners])
        parts, kept = within_heights(parts)
        return Facets(parts, quads[cells[kept], :, :2].mean(axis=1), light[cells[kept]], regions[kept])


def _by_region(quads: Floats, ranks: Floats) -> tuple[Floats, Ints, Ints]:
    """Cut the cells by their ranks (cells, corners, regions). Return the parts, their cells and regions."""
    winners = ranks.argmax(axis=2)
    is_whole = (winners == winners[:, :1]).all(axis=1)
    found = [(quads[is_whole], np.flatnonzero(is_whole), winners[is_whole, 0])]
    for region in np.unique(winners[~is_whole]):
        cells = np.flatnonzero(~is_whole & (winners == region).any(axis=1))
        parts = np.concatenate([quads[cells], ranks[cells]], axis=2)
        for rival in np.setdiff1d(winners[cells], [region]):
            lead = parts[..., 3 + region] - parts[..., 3 + rival] + (1e-12 if region < rival else 0)
            parts, kept = clipped(parts, np.where((winners[cells] == rival).any(axis=1)[:, None], lead, 1))
            cells = cells[kept]
        found.append((parts[..., :3], cells, np.full(len(cells), region)))
    polygons, sources, regions = zip(*found, strict=True)
    width = max(group.shape[1] for group in polygons)
    widened = [_widened(group, width) for group in polygons]
    return np.concatenate(widened), np.concatenate(sources), np.concatenate(regions)


def joined(lines: list[Floats], columns: int = 2) -> Floats:
    """Return the lines as one array (points, columns), with a row of NaN between them."""
    gap = np.full((1, columns), np.nan)
    return np.vstack([gap, *(part for line in lines for part in (line, gap))])
