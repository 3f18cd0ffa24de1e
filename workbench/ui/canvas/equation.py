"""Marks that show arithmetic: a typeset formula, and a sum of column vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from workbench.ui.canvas.frame import Frame
from workbench.ui.style.typeset import Formula

_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
_CENTRE = int(Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip)


@dataclass(frozen=True)
class EquationHeading:
    """A formula across the top of the plot."""

    formula: Formula
    height: float

    def paint(self, painter: QPainter, frame: Frame) -> None:
        room = QRectF(6, 2, frame.width - 12, self.height)
        self.formula.paint(painter, room, frame.theme.text, 1.45 * painter.font().pixelSize())


@dataclass(frozen=True)
class Vector:
    before: str  # The sign and factor in front of it.
    name: str
    entries: Sequence[str]
    colour: str | None = None  # None is a plain list, without brackets.


@dataclass(frozen=True)
class Sum:
    vectors: Sequence[Vector]
    top: float

    def paint(self, painter: QPainter, frame: Frame) -> None:
        metrics = QFontMetricsF(painter.font())
        line, measure = 1.15 * metrics.height(), metrics.horizontalAdvance
        widths = [
            (measure(v.before) + 8, max(*map(measure, v.entries), 0.8 * measure(v.name)) + 10)
            for v in self.vectors
        ]
        whole, tall = sum(map(sum, widths)), line * len(self.vectors[0].entries)
        scale = min(1.25, (frame.width - 8) / whole, max(1, (frame.height - self.top) / (tall + 3 * line)))
        painter.save()
        painter.translate((frame.width - scale * whole) / 2, self.top)
        painter.scale(scale, scale)
        left = 0.0
        for vector, (gap, width) in zip(self.vectors, widths, strict=True):
            painter.setPen(QColor(frame.theme.text))
            painter.drawText(QRectF(left, line, gap, tall), _CENTRE, vector.before)
            left += gap
            painter.setPen(QColor(vector.colour or frame.theme.muted))
            for place, entry in enumerate(vector.entries, 1):
                painter.drawText(QRectF(left, place * line, width - 5, line), _RIGHT, entry)
            if vector.colour:
                painter.setPen(QPen(QColor(frame.theme.muted), frame.scale))
                painter.drawText(QRectF(left, -2, width, line), _CENTRE, vector.name)
                for edge, inward in ((left, 4), (left + width, -4)):
                    corners = ((inward, line), (0, line), (0, line + tall), (inward, line + tall))
                    painter.drawPolyline([QPointF(edge + x, y) for x, y in corners])
            left += width
        painter.restore()
