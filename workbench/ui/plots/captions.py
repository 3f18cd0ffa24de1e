"""Marks made of words. They are drawn on the plot, so that an exported figure says what the window says."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from workbench.core.arrays import Floats
from workbench.ui.plots.frame import Frame
from workbench.ui.plots.markers import Marker

Corner = Literal["top left", "top right", "bottom left", "bottom right", "top", "middle"]

SWATCH = 22  # Pixels for a key's marker or line.
_WRAPPED = int(Qt.TextFlag.TextWordWrap)


def backing(painter: QPainter, frame: Frame, rect: QRectF, opacity: float) -> None:
    ground = QColor(frame.theme.card)
    ground.setAlphaF(opacity)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ground)
    painter.drawRoundedRect(rect, 4, 4)


def _placed(frame: Frame, corner: Corner, width: float, height: float) -> QRectF:
    across = 0 if "left" in corner else 1 if "right" in corner else 0.5
    down = 0 if "top" in corner else 1 if "bottom" in corner else 0.5
    return QRectF(
        5 + across * (frame.width - 10 - width), 5 + down * (frame.height - 10 - height), width, height
    )


@dataclass(frozen=True, eq=False)
class Label:
    """Words beside a point, nudged to stay inside the plot."""

    point: Floats
    text: str
    colour: str
    shift: tuple[float, float] = (0, 0)  # Which way from the point, from -1 to 1. Down is positive.
    backed: bool = False
    bold: bool = False

    def paint(self, painter: QPainter, frame: Frame) -> None:
        pixel = frame.pixels(self.point)
        if not frame.inside(pixel):
            return
        usual = painter.font()
        font = QFont(usual)
        font.setBold(self.bold)
        size = QFontMetricsF(font).size(0, self.text)
        width, height = size.width() + 6, size.height() + 2
        left = pixel[0] - width / 2 + self.shift[0] * (width / 2 + 7 * frame.scale)
        top = pixel[1] - height / 2 + self.shift[1] * (height / 2 + 7 * frame.scale)
        rect = QRectF(
            max(0, min(left, frame.width - width)), max(0, min(top, frame.height - height)), width, height
        )
        if self.backed:
            backing(painter, frame, rect, 0.85)
        painter.setFont(font)
        painter.setPen(QColor(self.colour))
        painter.drawText(rect, int(Qt.AlignmentFlag.AlignCenter), self.text)
        painter.setFont(usual)


@dataclass(frozen=True)
class Note:
    """Sentences in a corner of the plot, or in its middle."""

    text: str
    corner: Corner = "bottom left"
    strong: bool = False

    def paint(self, painter: QPainter, frame: Frame) -> None:
        centred = self.corner in ("top", "middle")
        flags = _WRAPPED | int(Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft)
        margin = 8 if self.strong else 2
        room = QRectF(0, 0, max(frame.width - 24 - 2 * margin, 20), 1e4)
        needed = QFontMetricsF(painter.font()).boundingRect(room, flags, self.text)
        rect = _placed(frame, self.corner, needed.width() + 2 * margin + 8, needed.height() + 2 * margin)
        backing(painter, frame, rect, 0.92 if self.strong else 0.8)
        painter.setPen(QColor(frame.theme.text if self.strong else frame.theme.muted))
        painter.drawText(rect.adjusted(margin + 3, margin, -margin - 2, 0), flags, self.text)


@dataclass(frozen=True)
class Key:
    """An entry of a legend: a marker, or else a line."""

    text: str
    colour: str
    marker: Marker | None = None
    dashed: bool = False

    def paint(self, painter: QPainter, frame: Frame, corner: QPointF, text: str) -> None:
        metrics, swatch = QFontMetricsF(painter.font()), SWATCH * frame.scale
        middle = corner + QPointF(0, metrics.height() / 2)
        if self.marker:
            self.marker.scaled(frame.scale).paint(painter, middle + QPointF(swatch / 2 - 2, 0))
        else:
            style = Qt.PenStyle.DashLine if self.dashed else Qt.PenStyle.SolidLine
            painter.setPen(QPen(QColor(self.colour), 2 * frame.scale, style))
            painter.drawLine(middle + QPointF(1, 0), middle + QPointF(swatch - 6, 0))
        painter.setPen(QColor(frame.theme.text))
        painter.drawText(corner + QPointF(swatch, metrics.ascent()), text)


@dataclass(frozen=True)
class Legend:
    keys: Sequence[Key]
    corner: Corner = "top right"
    share: float = 0.6  # Of the plot's width, at most.

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if not self.keys:
            return
        metrics = QFontMetricsF(painter.font())
        line, swatch = metrics.height() + 1, SWATCH * frame.scale
        rows = min(len(self.keys), max(1, int((frame.height - 16) / line)))
        columns = -(-len(self.keys) // rows)
        room = max(self.share * frame.width / columns - swatch, 40)
        texts = [metrics.elidedText(key.text, Qt.TextElideMode.ElideRight, room) for key in self.keys]
        width = max(metrics.horizontalAdvance(text) for text in texts) + swatch + 12
        rect = _placed(frame, self.corner, width * columns, line * rows + 4)
        backing(painter, frame, rect, 0.85)
        for index, (key, text) in enumerate(zip(self.keys, texts, strict=True)):
            left, top = rect.left() + index // rows * width + 4, rect.top() + index % rows * line + 2
            key.paint(painter, frame, QPointF(left, top), text)
