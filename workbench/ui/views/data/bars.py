"""Stacks that stand too close for round marks, as along a column of a few values, drawn as bars."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from workbench.core.arrays import Floats, Ints
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Mark
from workbench.ui.views.data.stacks import Stacks, kind_colour

_FEWEST = 8  # Stacks that overlap a neighbour, before bars are better.


@dataclass(frozen=True, eq=False)
class _BarRects:
    rects: list[QRectF]  # In pixels of one frame.
    colours: list[QColor]
    frame: Frame

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if frame == self.frame:  # Those of another view are about to be replaced.
            for rect, colour in zip(self.rects, self.colours, strict=True):
                painter.fillRect(rect, colour)


@dataclass(frozen=True, eq=False)
class Bars:
    """Stacks as bars. Each is centred on its place, and as long as its rows are many."""

    stacks: Stacks
    axis: int  # Along which the bars lie.
    unit: float  # Pixels for one row.
    thickness: float
    frame: Frame

    def marks(self) -> list[Mark]:
        colours = [kind_colour(kind, self.frame.theme) for kind in range(self.stacks.counts.shape[1])]
        return [self._boxes(self.stacks.counts, self.thickness, colours)]

    def strokes(self, ids: Ints, colour: str, side: int) -> list[Mark]:
        """Return a line by the part of each bar that these rows make, in place of rings.

        `side` is 0 for one through the bar, and −1 or 1 for one along its near or far edge.
        """
        chosen, thickness = self.stacks.count_of(ids), min(1.2 * self.frame.scale, self.thickness / 3)
        return [self._boxes(chosen, thickness, [colour] * chosen.shape[1], side * self.thickness / 2)]

    def stroke_words(self, side: int) -> str:
        edges = ("Overlined", "Underlined") if self.axis == 0 else ("Left edge", "Right edge")
        return edges[side > 0] if side else "Struck through"

    def _pixels(self, lengths: Ints, thickness: float) -> tuple[Floats, Ints]:
        """Return each bar's left, top, width and height (bars, 4), the longest first, and its kind."""
        stacks, pixels = self.stacks, self.frame.pixels(self.stacks.points)
        stack, kind = np.nonzero(lengths * self.frame.inside(pixels, 200)[:, None])
        order = np.argsort(-stacks.totals[stack], kind="stable")
        stack, kind = stack[order], kind[order]
        before = (stacks.counts.cumsum(axis=1) - stacks.counts)[stack, kind] - stacks.totals[stack] / 2
        rects = np.full((len(stack), 4), thickness)
        rects[:, :2] = pixels[stack] - thickness / 2
        rects[:, self.axis] = pixels[stack, self.axis] + self.unit * before
        rects[:, 2 + self.axis] = self.unit * lengths[stack, kind]
        return rects, kind

    def _boxes(self, lengths: Ints, thickness: float, colours: list[str], aside: float = 0) -> Mark:
        (rects, kinds), inks = self._pixels(lengths, thickness), [QColor(colour) for colour in colours]
        rects[:, 1 - self.axis] += aside
        return _BarRects(
            [QRectF(*rect) for rect in rects.tolist()], [inks[kind] for kind in kinds], self.frame
        )

    def spread(self) -> Floats:
        """Return a pixel for each row, where its share of a bar lies."""
        totals = self.stacks.totals
        pixels = np.repeat(self.frame.pixels(self.stacks.points), totals, axis=0)
        middles = np.repeat(totals.cumsum() - totals / 2, totals)
        pixels[:, self.axis] += self.unit * (np.arange(len(pixels)) + 0.5 - middles)
        return pixels


def room_for_bars(stacks: Stacks, frame: Frame) -> tuple[int, float, float] | None:
    """Return the bars' axis, unit and thickness, if stacks crowd along lines that are far apart."""
    if stacks.multilabel or len(stacks.points) <= _FEWEST:
        return None
    pixels, size = frame.pixels(stacks.points), stacks.size * frame.scale
    for axis in (0, 1):
        steps = np.diff(pixels[np.lexsort((pixels[:, 1 - axis], pixels[:, axis]))], axis=0)
        within = steps[:, axis] == 0
        spacings, extent = steps[within, 1 - axis], (frame.width, frame.height)[axis]
        gap = steps[~within, axis].min(initial=extent / 2)
        if (spacings < 1.4 * size).sum() >= max(_FEWEST, len(pixels) / 2) and gap > 6 * size:
            visible = pixels[:, axis][frame.inside(pixels)]
            reach = min(
                0.45 * gap, max(np.minimum(visible, extent - visible).min(initial=extent) - 2, 2 * size)
            )
            thickness = np.clip(0.8 * np.median(spacings), 1.5, size)
            return axis, float(min(size, 2 * reach / stacks.totals.max())), float(thickness)
    return None
