"""A table of words as a mark. Unlike a table widget it is cheap enough to change every frame, and exports."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from workbench.core.arrays import Floats
from workbench.ui.canvas.coverage import overlaps, rects_at
from workbench.ui.canvas.frame import Frame
from workbench.ui.style.markers import Marker

GAP = 10
_DIAGONALS = np.array([(True, True), (False, True), (True, False), (False, False)])  # Right, and below.
_ANYWHERE = np.mgrid[0:1:13j, 0:1:13j].reshape(2, -1).T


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
        indent = 16 * frame.scale if any(line.marker for line in self.lines) else 0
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
                is_words = index < self.left or len(line.cells) == 1
                side = Qt.AlignmentFlag.AlignLeft if is_words else Qt.AlignmentFlag.AlignRight
                shown = metrics.elidedText(" ".join(cell.split()), Qt.TextElideMode.ElideMiddle, room + 1)
                painter.drawText(
                    QRectF(left, top, room + 1, height), int(side | Qt.AlignmentFlag.AlignVCenter), shown
                )
                left += width + GAP
            top += height

    def _widths(self, metrics: QFontMetricsF, room: float) -> list[float]:
        """Words give way where there is too little room. A number is never cut: its column is left off."""
        rows = [line for line in self.lines if len(line.cells) > 1] or [Line([""])]

        def needs(index: int, lines: list[Line]) -> float:
            return max(
                (metrics.horizontalAdvance(one.cells[index]) for one in lines if index < len(one.cells)),
                default=0,
            )

        size, body = max(len(one.cells) for one in rows), [one for one in rows if not one.muted]
        wanted = [needs(index, rows) for index in range(size)]
        least = [
            min(wanted[i], 3 * metrics.height()) if i < self.left else needs(i, body) for i in range(size)
        ]
        while len(least) > self.left + 1 and sum(least) + GAP * (len(least) - 1) > room:
            least.pop()
        room -= GAP * (len(least) - 1)
        widest = max(wanted)

        def widths() -> list[float]:
            return [max(low, min(high, widest)) for low, high in zip(least, wanted, strict=False)]

        while sum(widths()) > room and widest > 0:
            widest -= 4
        spare = min(max(room - sum(widths()), 0) / max(len(least) - self.left, 1), 40)
        return [width + spare if index >= self.left else width for index, width in enumerate(widths())]


@dataclass(frozen=True, eq=False)
class Card:
    """A sheet near a point, wherever it hides the fewest others."""

    point: Floats
    lines: Sequence[Line]
    keep_clear: Floats | None = None  # Points that it hides last of all.

    def place(self, font: QFont, frame: Frame) -> QRectF:
        pixel, metrics, gap = frame.pixels(self.point), QFontMetricsF(font), 14 * frame.scale
        rows = [line.cells for line in self.lines if len(line.cells) > 1]
        table = sum(max(map(metrics.horizontalAdvance, cells)) + GAP for cells in zip(*rows, strict=True))
        longest = max(metrics.horizontalAdvance(line.cells[0]) for line in self.lines)
        width = min(max(table, longest) + 16 * frame.scale + 16, frame.width - 4)
        height = len(self.lines) * line_height(font.pixelSize()) + 6
        size = np.array([width, height])
        last = np.maximum((frame.width, frame.height) - size - 2, 2)
        # Diagonally beside the point if that is as good as anywhere. The grid of other places stands still.
        beside = pixel + np.where(_DIAGONALS, gap, -gap - size)
        rects = rects_at(np.vstack([np.clip(beside, 2, last), 2 + _ANYWHERE * (last - 2)]), width, height)
        away = np.hypot(*(np.clip(pixel, rects[:, :2], rects[:, 2:]) - pixel).T)
        cost = frame.obstacles.under(rects) + 1e9 * (away < 0.7 * gap)
        cost[len(beside) :] += 0.01 + away[len(beside) :] / 1e4
        if self.keep_clear is not None:
            pixels = frame.pixels(self.keep_clear)
            cost += 1e4 * overlaps(rects, np.hstack([pixels - gap / 2, pixels + gap / 2]))
        left, top = rects[cost.argmin(), :2].tolist()
        return QRectF(left, top, width, height)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if not frame.inside(frame.pixels(self.point)):
            return
        room = self.place(painter.font(), frame)
        x, y = frame.pixels(self.point).tolist()
        leader = QLineF(x, y, min(max(x, room.left()), room.right()), min(max(y, room.top()), room.bottom()))
        if leader.length() > 24 * frame.scale:
            painter.setPen(QPen(QColor(frame.theme.muted), frame.scale, Qt.PenStyle.DotLine))
            painter.drawLine(leader)
        painter.setPen(QColor(frame.theme.border))
        painter.setBrush(QColor("#f0" + frame.theme.card[1:]))
        painter.drawRoundedRect(room, 5, 5)
        place = (room.left() / frame.width, (room.top() + 3) / frame.height, room.right() / frame.width)
        Sheet(self.lines, place=place).paint(painter, frame)
