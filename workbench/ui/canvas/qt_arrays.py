"""Hands numpy arrays to Qt whole. A Python object for each point would cost more than painting it."""

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter, QPixmap, QPolygonF
from shiboken6 import Shiboken

from workbench.core.arrays import Floats


def open_polygon(corners: int) -> tuple[QPolygonF, Floats]:
    """Return a polygon, and an array (corners, 2) that shares its memory for as long as it lives."""
    made = QPolygonF()
    made.resize(corners)
    memory = Shiboken.VoidPtr(made.data(), 16 * corners, True)  # type: ignore[arg-type, call-arg]
    return made, np.frombuffer(memory).reshape(-1, 2)  # type: ignore[call-overload]


def polygon(pixels: Floats) -> QPolygonF:
    made, memory = open_polygon(len(pixels))
    memory[:] = pixels
    return made


def draw_segments(painter: QPainter, line: Floats) -> None:
    draw_separate_segments(painter, np.concatenate([line[:-1], line[1:]], axis=1))


def draw_separate_segments(painter: QPainter, ends: Floats) -> None:
    """Draw segments (count, 4). Each row is laid out as a QLineF."""
    if len(table := np.ascontiguousarray(ends, dtype=np.float64)):
        first = Shiboken.wrapInstance(table.ctypes.data, QLineF)
        assert isinstance(first, QLineF)
        painter.drawLines(first, len(table))


def draw_sprites(painter: QPainter, centres: Floats, pixmap: QPixmap, scale: float) -> None:
    # A row is laid out as a PixmapFragment: centre, source rectangle, two scales, rotation and opacity.
    table = np.empty((len(centres), 10))
    table[:, :2], table[:, 2:] = centres, (0, 0, pixmap.width(), pixmap.height(), scale, scale, 0, 1)
    first = Shiboken.wrapInstance(table.ctypes.data, QPainter.PixmapFragment)
    assert isinstance(first, QPainter.PixmapFragment)
    painter.drawPixmapFragments(first, len(table), pixmap)
