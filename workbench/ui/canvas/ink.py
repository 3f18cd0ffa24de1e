"""The item that paints a canvas's marks."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.marks import Mark, Ramp
from workbench.ui.style.theme import LIGHT


class Ink(pg.GraphicsObject):
    def __init__(self) -> None:
        super().__init__()
        self.frame = Frame((0, 1, 0, 1), 1, 1, LIGHT)
        self.layers: Mapping[str, Sequence[Mark]] = {}
        self.painted: Mapping[str, Sequence[Mark]] = {}
        self.font, self.bordered = QFont(), True
        self.key_cursor: Mark | None = None

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self.frame.width, self.frame.height)

    @property
    def is_opaque(self) -> bool:
        """True if its first mark hides all that lies beneath."""
        return isinstance(next(filter(None, self.layers.values()), [None])[0], Ramp)

    def itemChange(self, change: object, value: object) -> object:
        return value  # pyqtgraph's looks for a ViewBox, and there is none.

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.save()
        try:
            painter.setClipRect(self.boundingRect().toRect(), Qt.ClipOperation.IntersectClip)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self.font)
            with np.errstate(all="ignore"):
                for mark in chain.from_iterable(self.layers.values()):
                    mark.paint(painter, self.frame)
            self.painted = self.layers
            if self.key_cursor:
                self.key_cursor.paint(painter, self.frame)
            if self.bordered:
                painter.setPen(QPen(QColor(self.frame.theme.border), 1))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.boundingRect().adjusted(0.5, 0.5, -0.5, -0.5))
        finally:
            painter.restore()
