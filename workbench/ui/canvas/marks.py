"""What plots are made of. Marks are plain values in the plot's coordinates, so any thread can make them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPainterPath, QPen

from workbench.core.arrays import Floats
from workbench.core.project.view import Limits
from workbench.ui.canvas.frame import Frame
from workbench.ui.canvas.qt_arrays import draw_segments, draw_separate_segments, draw_sprites, polygon
from workbench.ui.style.markers import Marker, sprite

_MANY_LINES, _FEW_VERTICES = 8, 16
_LONG_SEGMENT = 6  # Pixels. The overlapping ends of shorter ones would roughen a curve.


class Mark(Protocol):
    def paint(self, painter: QPainter, frame: Frame) -> None: ...


def _without_needless_vertices(line: Floats) -> Floats:
    """Drop those that a straight stretch passes through, and those that repeat a pixel."""
    if len(line) > 80:
        is_kept, (x, y) = np.ones(len(line), dtype=bool), np.floor(line).T
        is_kept[1:-1] = (x[1:-1] != x[:-2]) | (y[1:-1] != y[:-2])
        line = line.compress(is_kept, axis=0)
        is_kept, (x, y) = np.ones(len(line), dtype=bool), (line[1:] - line[:-1]).T
        turn, onward = x[:-1] * y[1:] - y[:-1] * x[1:], x[:-1] * x[1:] + y[:-1] * y[1:]
        is_kept[1:-1] = (np.abs(turn) > 1e-6) | (onward <= 0)
        line = line.compress(is_kept, axis=0)
    return line


@lru_cache(maxsize=256)
def _pen(colour: str, width: float, *, dashed: bool, vector: bool) -> QPen:
    pen = QPen(QColor(colour), width)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin if vector else Qt.PenJoinStyle.BevelJoin)
    if dashed:
        pen.setDashPattern([4, 3.5])
    return pen


@dataclass(frozen=True, eq=False)
class Lines:
    lines: Sequence[Floats]  # Each (vertices, 2). A vertex that is not finite leaves a gap.
    colour: str
    width: float = 1.0
    dashed: bool = False
    jagged: bool = False  # May cross itself often, which makes a wide polyline very slow to fill.

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if max(map(len, self.lines), default=0) < 2:
            return
        pen = _pen(self.colour, self.width * frame.scale, dashed=self.dashed, vector=frame.vector)
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if len(self.lines) > _MANY_LINES and not (self.dashed or frame.vector):
            lengths = np.array([len(line) for line in self.lines])
            pixels = frame.pixels(np.concatenate(self.lines))
            # The small islands of a tree's boundary are drawn in one call.
            if lengths.mean() < _FEW_VERTICES and lengths.all() and np.abs(pixels).max() < 1e4:
                segments = np.concatenate([pixels[:-1], pixels[1:]], axis=1)
                draw_separate_segments(painter, np.delete(segments, lengths.cumsum()[:-1] - 1, axis=0))
                return
        for line in self.lines:
            if len(line) == 2 and not frame.vector and (ends := frame.segment(line)):
                painter.drawLine(QLineF(*ends))
                continue
            for piece in frame.clipped(frame.pixels(line)) if len(line) > 1 else ():
                piece = _without_needless_vertices(piece)
                if frame.vector:
                    painter.drawPolyline(polygon(piece))
                else:
                    self._paint_quickly(painter, piece, pen)

    def _paint_quickly(self, painter: QPainter, piece: Floats, pen: QPen) -> None:
        """Paint a line in the quickest way. Qt fills a wide polyline 3 to 20 times slower than segments."""
        if len(piece) == 2:
            painter.drawLine(QLineF(*piece.ravel().tolist()))
            return
        ink = np.abs(piece[1:] - piece[:-1]).sum() if self.jagged or not self.dashed else 0
        if self.jagged and len(piece) > 150 and ink > 12_000:  # Only a hairline is quick enough for so much.
            painter.setPen(QPen(pen.color(), 0))
            painter.drawPolyline(polygon(piece))
        elif self.jagged or ink > _LONG_SEGMENT * len(piece):
            draw_segments(painter, piece)
        else:
            painter.drawPolyline(polygon(piece))


@dataclass(frozen=True, eq=False)
class Area:
    corners: Floats
    colour: str
    opacity: float = 1.0

    def paint(self, painter: QPainter, frame: Frame) -> None:
        colour = QColor(self.colour)
        colour.setAlphaF(self.opacity)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawPolygon(polygon(np.clip(np.nan_to_num(frame.pixels(self.corners)), -1e4, 1e4)))


@dataclass(frozen=True, eq=False)
class Fill:
    """Closed outlines, of which some may be holes."""

    outlines: Sequence[Floats]
    colour: str
    opacity: float = 1.0

    def paint(self, painter: QPainter, frame: Frame) -> None:
        path, colour = QPainterPath(), QColor(self.colour)
        for outline in self.outlines:
            path.addPolygon(polygon(_without_needless_vertices(frame.pixels(outline))))
        colour.setAlphaF(self.opacity)
        painter.fillPath(path, colour)


def box(left: float, right: float, bottom: float, top: float) -> Floats:
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)], dtype=float)


@dataclass(frozen=True, eq=False)
class Dots:
    points: Floats
    marker: Marker
    shift: tuple[float, float] = (0, 0)  # In pixels.

    def paint(self, painter: QPainter, frame: Frame) -> None:
        marker = self.marker if frame.scale == 1 else self.marker.scaled(frame.scale)
        if self.points.size == 2 and not frame.vector and not any(self.shift):
            self._paint_one(painter, frame, marker)
            return
        pixels = frame.pixels(self.points.reshape(-1, 2))
        if any(self.shift):
            pixels += np.multiply(self.shift, frame.scale)
        pixels = pixels.compress(frame.inside(pixels, marker.size), axis=0)
        if frame.vector:
            for x, y in pixels:
                marker.paint(painter, QPointF(x, y))
        elif len(pixels):
            pixmap, density = sprite(marker, frame.density), frame.density
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            draw_sprites(painter, (np.floor(pixels * density) + 0.5) / density, pixmap, 1 / density)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _paint_one(self, painter: QPainter, frame: Frame, marker: Marker) -> None:
        if place := frame.place(self.points.ravel(), marker.size):
            pixmap, density = sprite(marker, frame.density), frame.density
            width = pixmap.width()
            left, top = (math.floor(along * density) - width // 2 for along in place)
            side = width / density
            painter.drawPixmap(
                QRectF(left / density, top / density, side, side), pixmap, QRectF(pixmap.rect())
            )


@dataclass(frozen=True, eq=False)
class Arrow:
    start: Floats
    end: Floats
    colour: str
    width: float = 2.0

    def paint(self, painter: QPainter, frame: Frame) -> None:
        ends = frame.pixels(np.array([self.start, self.end]))
        start, end = (complex(*pixel) for pixel in ends.tolist())
        if not 1 < (length := math.hypot((end - start).real, (end - start).imag)) < 1e12:
            return
        along = (end - start) / length * min(length, (5 + 2.5 * self.width) * frame.scale)
        ends[1] -= 0.9 * along.real, 0.9 * along.imag
        painter.setPen(QPen(QColor(self.colour), self.width * frame.scale))
        for piece in frame.clipped(ends):
            painter.drawLine(QLineF(*piece.ravel().tolist()))
        if frame.place(self.end, 20):
            head = (end, end - along * (1 + 0.42j), end - along * (1 - 0.42j))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self.colour))
            painter.drawConvexPolygon([QPointF(corner.real, corner.imag) for corner in head])


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: NDArray[np.uint32]  # Premultiplied ARGB, top row first.
    window: Limits  # Its outer edges.
    smooth: bool = True
    opaque: bool = True

    def paint(self, painter: QPainter, frame: Frame) -> None:
        left, right, bottom, top = self.window
        corners = frame.pixels(np.array([(left, top), (right, bottom)]))
        if np.abs(corners).max() < 1e5:  # One left over from a far wider view is about to be replaced.
            kind = QImage.Format.Format_RGB32 if self.opaque else QImage.Format.Format_ARGB32_Premultiplied
            image = QImage(self.pixels.data, self.pixels.shape[1], len(self.pixels), kind)
            smooth, factor = self.smooth, int((corners[1, 0] - corners[0, 0]) / image.width() / 2)
            if smooth and not frame.vector and 3 < factor < 9:
                # Smoothing is dear, and a blur this wide looks the same in blocks of two pixels.
                image = image.scaled(image.size() * factor, mode=Qt.TransformationMode.SmoothTransformation)
                smooth = False
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            # A vector device may read the image after this returns.
            painter.drawImage(
                QRectF(QPointF(*corners[0]), QPointF(*corners[1])), image.copy() if frame.vector else image
            )
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@dataclass(frozen=True, eq=False)
class Ramp:
    """Colours that change along one direction only, over the whole plot."""

    start: tuple[float, float]  # In pixels.
    end: tuple[float, float]
    stops: Sequence[tuple[float, QColor]]

    def paint(self, painter: QPainter, frame: Frame) -> None:
        gradient = QLinearGradient(*self.start, *self.end)
        gradient.setStops(self.stops)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillRect(QRectF(0, 0, frame.width, frame.height), gradient)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@dataclass(eq=False)
class Cached:
    """Marks that stay the same for many frames, painted once into an image."""

    marks: Sequence[Mark]
    opaque: bool = False
    _painted: tuple[Frame, QImage] | None = field(default=None, repr=False)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if frame.vector:
            for mark in self.marks:
                mark.paint(painter, frame)
            return
        if self._painted is None or self._painted[0] != frame:
            size = (round(frame.width * frame.density), round(frame.height * frame.density))
            kind = QImage.Format.Format_RGB32 if self.opaque else QImage.Format.Format_ARGB32_Premultiplied
            image = QImage(*size, kind)
            image.setDevicePixelRatio(frame.density)
            image.fill(QColor(frame.theme.card) if self.opaque else QColor(0, 0, 0, 0))
            with QPainter(image) as offscreen:
                offscreen.setRenderHint(QPainter.RenderHint.Antialiasing)
                offscreen.setFont(painter.font())
                for mark in self.marks:
                    mark.paint(offscreen, frame)
            self._painted = frame, image
        painter.drawImage(0, 0, self._painted[1])


@dataclass(frozen=True)
class Opacity:
    """The opacity of the marks that follow it."""

    share: float

    def paint(self, painter: QPainter, frame: Frame) -> None:
        painter.setOpacity(self.share)
