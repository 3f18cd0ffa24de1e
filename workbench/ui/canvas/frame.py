"""Where a window of the plane lands on the screen."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.project.view import Limits
from workbench.ui.canvas.coverage import Obstacles
from workbench.ui.style.theme import Theme


@dataclass(frozen=True)
class Frame:
    """Positions are mapped here in float64. Qt's own transforms fail on very large or small ranges."""

    window: Limits
    width: float
    height: float
    theme: Theme
    scale: float = 1.0  # Of lines and markers.
    density: float = 1.0  # Device pixels to a pixel.
    vector: bool = False  # For SVG and PDF: no sprites, no caches.
    standalone: bool = False  # Exported, so there is nothing to drag.
    obstacles: Obstacles = field(default_factory=Obstacles, compare=False, repr=False)

    @cached_property
    def pixels_per_unit(self) -> Floats:
        left, right, bottom, top = self.window
        return np.array([self.width / (right - left), self.height / (bottom - top)])

    @cached_property
    def _corner(self) -> Floats:
        return np.array([self.window[0], self.window[3]])

    @cached_property
    def _far(self) -> float:
        return 500 + max(self.width, self.height)

    def pixels(self, points: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return (points - self._corner) * self.pixels_per_unit

    def place(self, point: Floats, margin: float = 0) -> tuple[float, float] | None:
        """Return one point's pixel, or None if it is out of sight. Here numpy is ten times slower."""
        left, right, bottom, top = self.window
        x = (float(point[0]) - left) / (right - left) * self.width
        y = (top - float(point[1])) / (top - bottom) * self.height
        is_seen = -margin <= x <= self.width + margin and -margin <= y <= self.height + margin
        return (x, y) if is_seen else None

    def segment(self, ends: Floats) -> tuple[float, float, float, float] | None:
        """Return the pixels of a segment's two ends without numpy, or None if it must be `clipped`."""
        (x1, y1), (x2, y2) = ends.tolist()
        (left, top), (across, down) = self._corner.tolist(), self.pixels_per_unit.tolist()
        x1, y1, x2, y2 = (x1 - left) * across, (y1 - top) * down, (x2 - left) * across, (y2 - top) * down
        far = self._far
        is_near = -far < x1 < far and -far < y1 < far and -far < x2 < far and -far < y2 < far
        return (x1, y1, x2, y2) if is_near else None

    def points(self, pixels: Floats) -> Floats:
        return np.asarray(np.asarray(pixels) / self.pixels_per_unit + (self.window[0], self.window[3]))

    def inside(self, pixels: Floats, margin: float = 0) -> np.ndarray:
        x, y = pixels[..., 0], pixels[..., 1]
        return (x >= -margin) & (x <= self.width + margin) & (y >= -margin) & (y <= self.height + margin)

    def zoomed(self, about: Floats, factors: tuple[float, float]) -> Limits:
        """Return the window zoomed about a point, unless float64 could then no longer tell pixels apart."""
        ranges = np.reshape(self.window, (2, 2))
        new = about[:, None] + (ranges - about[:, None]) * np.array(factors)[:, None]
        span, size = new[:, 1] - new[:, 0], np.abs(new).max(axis=1)
        is_resolved = (span > np.maximum(1e-12 * size, 1e-200)).all() and size.max() < 1e200
        return _as_window(new) if is_resolved else self.window

    def panned(self, pixels: Floats) -> Limits:
        return _as_window(np.reshape(self.window, (2, 2)) - (pixels / self.pixels_per_unit)[:, None])

    def clipped(self, line: Floats) -> list[Floats]:
        """Return a line in pixels, cut where it goes far out of sight. Qt stalls on huge coordinates."""
        if np.abs(line).max() < self._far:
            return [line]
        with np.errstate(all="ignore"):
            start, delta = line[:-1], np.diff(line, axis=0)
            # Measure from the nearer end, or a far end's rounding would swamp the visible part.
            flip = (np.abs(start).sum(axis=1) > np.abs(line[1:]).sum(axis=1))[:, None]
            start, delta = np.where(flip, line[1:], start), np.where(flip, -delta, delta)
            low, high = (-20 - start) / delta, ((self.width + 20, self.height + 20) - start) / delta
            enter = np.maximum(np.minimum(low, high).max(axis=1), 0)
            leave = np.minimum(np.maximum(low, high).min(axis=1), 1)
            ends = np.stack([start + enter[:, None] * delta, start + leave[:, None] * delta], axis=1)
        ends = np.where(flip[:, None], ends[:, ::-1], ends)
        seen = np.flatnonzero((enter < leave) & self.inside(ends, 500).all(axis=1))
        joined = (np.diff(seen) == 1) & self.inside(line[seen[1:]], 20)
        runs = np.split(seen, np.flatnonzero(~joined) + 1) if len(seen) else []
        return [np.vstack([ends[run, 0], ends[run[-1], 1]]) for run in runs]


def _as_window(ranges: Floats) -> Limits:
    left, right, bottom, top = map(float, ranges.ravel())
    return left, right, bottom, top


def with_equal_aspect(window: Limits, width: float, height: float) -> Limits:
    """Return the window, widened one way so that a unit is as long across as up."""
    ranges = np.reshape(window, (2, 2))
    size = np.array([width, height])
    half = (np.diff(ranges, axis=1).ravel() / size).max() * size / 2
    return _as_window(ranges.mean(axis=1)[:, None] + half[:, None] * (-1, 1))
