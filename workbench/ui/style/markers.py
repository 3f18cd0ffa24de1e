"""The shapes that points are drawn with."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF


def _polygon(radii: list[float], turn: float = 0) -> list[tuple[float, float]]:
    angles = (math.radians(turn) + 2 * math.pi * corner / len(radii) for corner in range(len(radii)))
    return [(r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii, angles, strict=True)]


def _plus(turn: float) -> list[tuple[float, float]]:
    arm = [complex(-0.22, -0.62), complex(0.22, -0.62), complex(0.22, -0.22)]
    corners = (c * 1j**quarter * 1j ** (turn / 90) for quarter in range(4) for c in arm)
    return [(corner.real, corner.imag) for corner in corners]


# Sized to look about as heavy as a circle of diameter 1.
_CORNERS = {
    "triangle": _polygon([0.68] * 3),
    "right": _polygon([0.68] * 3, 90),
    "down": _polygon([0.68] * 3, 180),
    "left": _polygon([0.68] * 3, 270),
    "square": _polygon([0.62] * 4, 45),
    "diamond": _polygon([0.68, 0.56] * 2),
    "pentagon": _polygon([0.58] * 5),
    "star": _polygon([0.76, 0.36] * 5),
    "spark": _polygon([0.8, 0.25] * 4),  # For means: no class has it.
    "plus": _plus(0),
    "cross": _plus(45),
    "hourglass": [(-0.52, -0.52), (0.52, -0.52), (0.14, 0), (0.52, 0.52), (-0.52, 0.52), (-0.14, 0)],
}


@lru_cache(maxsize=512)
def _outline(shape: str, size: float) -> QPainterPath:
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QPointF(), size / 2, size / 2)
    else:
        path.addPolygon(QPolygonF([QPointF(x * size, y * size) for x, y in _CORNERS[shape]]))
        path.closeSubpath()
    return path


@dataclass(frozen=True)
class Marker:
    shape: str
    size: float
    fill: str | None = None
    edge: str | None = None
    edge_width: float = 1.0

    def scaled(self, scale: float) -> "Marker":
        return Marker(self.shape, self.size * scale, self.fill, self.edge, self.edge_width * scale)

    def paint(self, painter: QPainter, at: QPointF) -> None:
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        pen = QPen(QColor(self.edge), self.edge_width) if self.edge else QPen(Qt.PenStyle.NoPen)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        if self.shape == "circle":
            painter.drawEllipse(at, self.size / 2, self.size / 2)
        else:
            painter.drawPath(_outline(self.shape, self.size).translated(at))


@cache
def sprite(marker: Marker, density: float) -> QPixmap:
    """An odd number of device pixels wide, with the marker on the middle one."""
    marker = marker.scaled(density)
    reach = marker.size * (0.5 if marker.shape == "circle" else 0.78) + marker.edge_width / 2
    side = 2 * math.ceil(reach) + 1
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        marker.paint(painter, QPointF(side / 2, side / 2))
    return pixmap
