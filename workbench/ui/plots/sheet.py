"""A table of words as a mark. Unlike a table widget it is cheap enough to change every frame, and exports."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from workbench.ui.plots.frame import Frame
from workbench.ui.plots.markers import Marker

_GAP = 14


@dataclass(frozen=True)
class Line:
    cells: Sequence[str]
    marker: Marker | None = None
    muted: bool = False
    ruled: bool = False  # With a rule above it.


def lines_that_fit(frame: Frame, font_size: float) -> int:
    return max(2, int(frame.height / line_height(font_size)))


def line_height(font_size: float) -> float:
    return 1.55 * font_size


@dataclass(frozen=True)
class Sheet:
    """The first `left` columns are words, aligned left. The others are numbers, aligned right."""

    lines: Sequence[Line]
    left: int = 1
    place: tuple[float, float, float] = (0, 0, 1)  # Its left, top and right, as shares of the plot.

    def paint(self, painter: QPainter, frame: Frame) -> None:
        metrics, theme = QFontMetricsF(painter.font()), frame.theme
        height = line_height(painter.font().pixelSize())
        start, top, end = (
            self.place[0] * frame.width + 6,
            self.place[1] * frame.height,
            self.place[2] * frame.width - 6,
        )
        indent = 16 * frame.scale * any(line.marker for line in self.lines)
        widths = self._widths(metrics, end - start - indent)
        for line in self.lines:
            if line.ruled:
                painter.setPen(QColor(theme.grid))
                painter.drawLine(QLineF(start, round(top) + 0.5, end, round(top) + 0.5))
            if line.marker:
                line.marker.scaled(frame.scale).paint(painter, QPointF(start + indent / 3, top + height / 2))
            painter.setPen(QColor(theme.muted if line.muted else theme.text))
            left = start + indent
            for index, (cell, width) in enumerate(zip(line.cells, widths, strict=False)):
                room = end - left if len(line.cells) == 1 else width
                side = Qt.AlignmentFlag.AlignLeft if index < self.left else Qt.AlignmentFlag.AlignRight
                shown = metrics.elidedText(" ".join(cell.split()), Qt.TextElideMode.ElideRight, room + 1)
                painter.drawText(
                    QRectF(left, top, room + 1, height), int(side | Qt.AlignmentFlag.AlignVCenter), shown
                )
                left += width + _GAP
            top += height

    def _widths(self, metrics: QFontMetricsF, room: float) -> list[float]:
        """Where there is too little room, the widest columns give way. Spare room goes to the numbers."""
        rows = [line.cells for line in self.lines if len(line.cells) > 1] or [[""]]
        size = max(map(len, rows))
        widths = [max(metrics.horizontalAdvance(row[i]) for row in rows if i < len(row)) for i in range(size)]
        room -= _GAP * (size - 1)
        widest = max(widths)
        while sum(min(width, widest) for width in widths) > room and widest > 12:
            widest -= 3
        spare = min(max(room - sum(widths), 0) / max(size - self.left, 1), 40)
        return [min(width, widest) + spare * (index >= self.left) for index, width in enumerate(widths)]
