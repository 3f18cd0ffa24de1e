"""Many small polygons, each in its own colour."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QPainter, QPen

from workbench.core.arrays import Floats, Ints
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.qt_arrays import open_polygon


@dataclass(frozen=True, eq=False)
class Tiles:
    corners: Floats  # (tiles, corners, 2)
    brushes: Sequence[QBrush]
    order: Ints  # In which they are painted.

    def paint(self, painter: QPainter, frame: Frame) -> None:
        """Paint without antialiasing, so that neighbours meet with no seam. It is also much quicker."""
        shape, memory = open_polygon(self.corners.shape[1])
        pixels = frame.pixels(self.corners[self.order])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, frame.vector)
        painter.setPen(Qt.PenStyle.NoPen)
        for corners, index in zip(np.round(pixels, 2), self.order.tolist(), strict=True):
            memory[:], brush = corners, self.brushes[index]
            if frame.vector and brush.isOpaque():  # A viewer does antialias, so an edge covers the seam.
                painter.setPen(QPen(brush, 0.7, j=Qt.PenJoinStyle.BevelJoin))
            painter.setBrush(brush)
            painter.drawPolygon(shape)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
