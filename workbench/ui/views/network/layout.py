"""Where a diagram's nodes stand, in pixels with y down, and which there is room for."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.project.view import Limits


@dataclass(frozen=True, eq=False)
class TileLayout:
    """The places of some squares of one size."""

    centres: Floats
    side: float

    def __len__(self) -> int:
        return len(self.centres)

    @cached_property
    def windows(self) -> list[Limits]:
        half = self.side / 2
        return [(x - half, x + half, y + half, y - half) for x, y in self.centres.tolist()]

    @cached_property
    def entries(self) -> Floats:
        """The points where wires end: level with each tile, at the left of them all."""
        return self._at(self.centres[:, 0].min(initial=np.inf) - self.side / 2)

    @cached_property
    def exits(self) -> Floats:
        return self._at(self.centres[:, 0].max(initial=0) + self.side / 2)

    def _at(self, x: float) -> Floats:
        return np.column_stack([np.full(len(self), x), self.centres[:, 1]])

    def under(self, pixel: Floats) -> int | None:
        hits = np.flatnonzero((np.abs(self.centres - pixel) <= self.side / 2 + 2).all(axis=1))
        return int(hits[0]) if len(hits) else None


@dataclass(frozen=True, eq=False)
class NetworkLayout:
    inputs: TileLayout
    units: TileLayout  # Those that are wired.
    shelf: TileLayout  # The other units, in rows underneath.
    sums: TileLayout
    squashes: TileLayout
    outputs: TileLayout
    bottom: float  # Of them all.


def _tiles(centres: Floats, side: float) -> TileLayout:
    """Return tiles on whole pixels, so that their edges are sharp."""
    return TileLayout(np.round(centres), 2 * max(side // 2, 1))


def _column(x: float, top: float, bottom: float, amount: int, side: float, pitch: float) -> TileLayout:
    pitch = min(pitch, (bottom - top) / max(amount, 1))
    heights = (top + bottom) / 2 + pitch * (np.arange(amount) - (amount - 1) / 2)
    return _tiles(np.column_stack([np.full(amount, x), heights]), min(side, 0.84 * pitch))


def _zigzag(x: float, top: float, bottom: float, amount: int, largest: float, em: float) -> TileLayout:
    """Return tiles in one column, or in two staggered ones, where they can be twice as large."""
    single = _column(x, top, bottom, amount, largest, 2.2 * largest)
    if single.side >= min(3.4 * em, largest - 2) or amount < 3:
        return single
    pitch = min((bottom - top) / (amount + 1), 0.7 * largest)
    side, places = min(2 * pitch - 0.55 * em, 0.8 * largest), np.arange(amount)
    heights = (top + bottom) / 2 + pitch * (places - (amount - 1) / 2)
    return _tiles(np.column_stack([x + (places % 2 - 0.5) * (side + 0.4 * em), heights]), side)


def _shelf(width: float, bottom: float, amount: int, em: float) -> TileLayout:
    pitch = math.floor(1.95 * em)
    rows = math.ceil(amount / max((width - em) // pitch, 1))
    across, places = math.ceil(amount / max(rows, 1)) or 1, np.arange(amount)
    xs = width / 2 + pitch * (places % across - (across - 1) / 2)
    return _tiles(np.column_stack([xs, bottom - pitch * (rows - places // across - 0.5)]), pitch - 2)


def lay_out(
    size: tuple[float, float], em: float, counts: tuple[int, int, int], margins: tuple[float, float, float]
) -> NetworkLayout:
    """Place the nodes. `counts` are of inputs, units and outputs; `margins` are left, right and below."""
    (width, height), (inputs, units, outputs), (left, right, below) = size, counts, margins
    top, bottom = 2 * em, max(height - below, 5 * em)

    def capacity(floor: float) -> int:
        return max(int((floor - top) / (1.15 * em)) - 1, 2)

    wired, floor, shelf = min(units, capacity(bottom)), bottom, _shelf(width, bottom, 0, em)
    for fewer in range(wired, 5, -1) if wired < units else ():  # With less room than that, no shelf.
        tried = _shelf(width, bottom, units - fewer, em)
        if capacity(above := tried.centres[0, 1] - 1.5 * em) >= fewer:
            wired, floor, shelf = fewer, above, tried
            break
    most = max(int((floor - top) / (1.6 * em)), 2)
    inputs, outputs, unit = min(inputs, most), min(outputs, most), min(width / 40, 1.5 * em)
    first = _column(0, top, floor, inputs, (3 if units else 3.8) * unit, 10 * unit)
    first = _tiles(first.centres + np.array([left + first.side / 2, 0]), first.side)
    last = _column(0, top, floor, outputs, (5.2 if outputs == 1 else 3.4) * unit, 6 * unit)
    last = _tiles(last.centres + np.array([width - right - last.side / 2, 0]), last.side)
    squash, gap = min((2.4 if units else 3.8) * unit, last.side), (0.7 if units else 2) * unit
    squashes = _tiles(last.centres - (last.side / 2 + gap + squash / 2, 0), squash)
    sums = _tiles(squashes.centres - (0.85 * squash + gap, 0), max(0.7 * squash, min(1.4 * em, squash)))
    middle = 0.47 * first.exits[0, 0] + 0.53 * sums.entries[0, 0] if inputs else width / 2
    hidden = _zigzag(middle, top, floor, wired, 5 * unit, em)
    return NetworkLayout(first, hidden, shelf, sums, squashes, last, bottom)
