"""A confusion matrix as a mark."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from workbench.core.arrays import Ints
from workbench.ui.canvas.frame import Frame
from workbench.ui.style.markers import Marker

_CENTRE = int(Qt.AlignmentFlag.AlignCenter)


@dataclass(frozen=True, eq=False)
class Matrix:
    heading: Sequence[str]
    counts: Ints  # Rows are true classes.
    names: Sequence[str]
    markers: Sequence[Marker]
    span: tuple[float, float]  # Its left and right, as shares of the plot.

    def paint(self, painter: QPainter, frame: Frame) -> None:
        theme, metrics, size = frame.theme, QFontMetricsF(painter.font()), len(self.counts)
        line, (left, right) = metrics.height() + 2, (share * frame.width for share in self.span)
        wide = metrics.horizontalAdvance(" · ".join(self.heading)) < right - left - 8
        heading = [" · ".join(self.heading)] if wide else self.heading
        painter.setPen(QColor(theme.text))
        for place, words in enumerate(heading):
            painter.drawText(QRectF(left, 3 + place * line, right - left, line), _CENTRE, words)
        top = (len(heading) + 2) * line + 5
        names = min(max(map(metrics.horizontalAdvance, self.names)) + 6, 0.25 * (right - left))
        height = min((frame.height - top - 2) / size, 4.5 * line)
        names = names if height > 0.7 * line else 0
        width = min((right - left - names - 2 * line - 8) / size, 6 * line)
        start = (left + right - size * width + names + 2 * line) / 2

        painter.setPen(QColor(theme.muted))
        painter.drawText(QRectF(start - 50, top - 2 * line, size * width + 100, line), _CENTRE, "predicted")
        painter.save()
        painter.translate(start - names - 2 * line, top + size * height)
        painter.rotate(-90)
        painter.drawText(QRectF(-50, 0, size * height + 100, line), _CENTRE, "true")
        painter.restore()
        for code, (name, marker) in enumerate(zip(self.names, self.markers, strict=True)):
            marker = marker.scaled(min(frame.scale, max(height, 3) / 10))
            marker.paint(painter, QPointF(start + (code + 0.5) * width, top - line / 2))
            marker.paint(painter, QPointF(start - line / 2, top + (code + 0.5) * height))
            painter.setPen(QColor(theme.text))
            room = QRectF(start - line - names, top + (code + 0.5) * height - line / 2, names, line)
            shown = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, names)
            painter.drawText(room, int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter), shown)
        self._paint_cells(painter, frame, QRectF(start, top, width, height))

    def _paint_cells(self, painter: QPainter, frame: Frame, first: QRectF) -> None:
        theme, usual, small = frame.theme, painter.font(), painter.font()
        fitting = min(first.height() - 1, 1.45 * first.width() / len(f"{self.counts.max():,}"))
        small.setPixelSize(max(1, min(usual.pixelSize(), int(fitting))))
        painter.setFont(small)
        painter.setPen(QColor(theme.text))
        shares = self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1)
        for (row, column), amount in np.ndenumerate(self.counts):
            cell = first.translated(column * first.width(), row * first.height())
            tone = theme.accent if row == column else theme.setups[2]
            fill = theme.faded(tone, 0.1 + 0.32 * shares[row, column]) if amount else theme.window
            painter.fillRect(cell.adjusted(0.5, 0.5, -0.5, -0.5), QColor(fill))
            if fitting >= 7 and (amount or len(shares) <= 5):
                painter.drawText(cell, _CENTRE, f"{amount:,}")
        painter.setFont(usual)
