"""What stands beside a plotting area: the ticks, their labels and the axes' titles."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

_TICK, _GAP = 3, 3  # Pixels.
_UNCLIPPED = Qt.TextFlag.TextDontClip.value
_BELOW = (Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop).value | _UNCLIPPED
_BESIDE = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value | _UNCLIPPED


@dataclass(frozen=True)
class Rulers:
    area: QRectF
    foot: int  # The widget's height.
    ticks: Sequence[Sequence[tuple[float, str]]]  # Across and up, each at a share of its axis.
    titles: Sequence[str]
    font: QFont
    colour: str

    def paint(self, painter: QPainter) -> None:
        area, metrics = self.area, QFontMetricsF(self.font)
        painter.save()
        painter.setFont(self.font)
        painter.setPen(QPen(QColor(self.colour), 1))
        for share, text in self.ticks[0]:
            x, y = area.left() + share * area.width(), area.bottom()
            painter.drawLine(QLineF(x, y, x, y + _TICK))
            painter.drawText(QRectF(x - 500, y + _TICK + _GAP, 1000, 100), _BELOW, text)
        for share, text in self.ticks[1]:
            x, y = area.left(), area.bottom() - share * area.height()
            painter.drawLine(QLineF(x - _TICK, y, x, y))
            painter.drawText(QRectF(x - _TICK - _GAP - 1000, y - 50, 1000, 100), _BESIDE, text)
        across, up = self.titles
        left = round(area.center().x() - metrics.horizontalAdvance(across) / 2)
        painter.drawText(QPointF(left, self.foot - round(metrics.height()) - 1 + metrics.ascent()), across)
        painter.translate(1, round(area.center().y() + metrics.horizontalAdvance(up) / 2))
        painter.rotate(-90)
        painter.drawText(QPointF(0, metrics.ascent()), up)
        painter.restore()
