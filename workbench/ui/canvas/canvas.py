"""A widget with two axes, on which named layers of marks are painted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal, SignalInstance
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QInputDevice,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from workbench.core.arrays import Floats
from workbench.core.project.view import Window
from workbench.ui.canvas.captions import Label, Legend, Note
from workbench.ui.canvas.frame import Frame, with_equal_aspect
from workbench.ui.canvas.line_names import LineNames
from workbench.ui.canvas.margin import Margin, notes_in
from workbench.ui.canvas.marks import Lines, Mark
from workbench.ui.canvas.rulers import Rulers
from workbench.ui.canvas.ticks import Scale
from workbench.ui.style.theme import LIGHT, Theme

Layers = Mapping[str, Sequence[Mark]]  # Painted in order.
_FINGER = 8  # Pixels by which a finger misses what it aims at.


@dataclass(frozen=True)
class Look:
    theme: Theme = LIGHT
    scale: float = 1.0  # Of lines and markers.
    font_size: float = 12  # In pixels.
    density: float | None = None  # None is the screen's.
    vector: bool = False
    bare: bool = False  # Without axes or words, for a thumbnail.
    standalone: bool = False  # An exported plot must itself say what the window's controls say.
    notes: bool = True


@dataclass(frozen=True, eq=False)
class Pointer:
    pixel: Floats  # Within the plotting area.
    point: Floats
    button: Qt.MouseButton
    modifiers: Qt.KeyboardModifier
    slack: float = 0  # How much further than a mouse it reaches, in pixels.


class _Ink:
    def __init__(self) -> None:
        self.corner = QPointF()  # In the widget.
        self.frame = Frame((0, 1, 0, 1), 1, 1, LIGHT)
        self.layers: Layers = {}
        self.painted: Layers = {}
        self.font, self.bordered = QFont(), True
        self.key_cursor: Mark | None = None

    @property
    def bounds(self) -> QRectF:
        return QRectF(0, 0, self.frame.width, self.frame.height)

    def paint(self, painter: QPainter) -> None:
        painter.save()
        try:
            painter.translate(self.corner)
            painter.setClipRect(self.bounds.toRect(), Qt.ClipOperation.IntersectClip)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self.font)
            with np.errstate(all="ignore"):
                for marks in self.layers.values():
                    for mark in marks:
                        mark.paint(painter, self.frame)
            self.painted = self.layers
            if self.key_cursor:
                self.key_cursor.paint(painter, self.frame)
            if self.bordered:
                painter.setPen(QPen(QColor(self.frame.theme.border), 1))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.bounds.adjusted(0.5, 0.5, -0.5, -0.5))
        finally:
            painter.restore()


class Canvas(QAbstractScrollArea):
    pressed = Signal(object)  # These four carry a Pointer.
    moved = Signal(object)
    released = Signal(object)
    double_clicked = Signal(object)
    left = Signal()
    zoomed = Signal(object)  # These two carry the window that a wheel or a trackpad asks for.
    panned = Signal(object)
    resized = Signal()

    def __init__(self) -> None:
        self._laid_out: object = None
        self._asked: Window | None = None  # And not yet drawn.
        super().__init__()
        self.look = Look()
        self._ink = _Ink()
        self._rulers: Rulers | None = None
        self._tick_positions: list[list[float]] = [[], []]
        self.margin = Margin()
        self.margin_height: int | None = None  # Kept for it above the data, and then at least a line.
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(120, 70)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    @property
    def frame(self) -> Frame:
        return self._ink.frame

    @property
    def layers(self) -> Layers:
        return self._ink.layers

    @property
    def type(self) -> QFont:
        """The font of its words."""
        return self._ink.font

    @property
    def notes(self) -> list[str]:
        """Those for the margin."""
        return notes_in(mark for marks in self.layers.values() for mark in marks)

    @property
    def painted(self) -> Layers:
        """The layers that last reached the screen."""
        return self._ink.painted

    def set_cursor(self, shape: Qt.CursorShape) -> None:
        if self.viewport().cursor().shape() != shape:
            self.viewport().setCursor(shape)

    def position_of(self, point: Floats) -> QPointF:
        """Where a point of the plot is in the widget."""
        return self._ink.corner + QPointF(*self.frame.pixels(point))

    def draw(self, layers: Layers) -> None:
        """Marks compare by identity or by value, so a plot that has not changed is not painted again."""
        layers = {name: list(marks) for name, marks in layers.items()}
        if self.look.bare:
            layers = {
                name: [m for m in marks if not isinstance(m, Label | Note | Legend | LineNames)]
                for name, marks in layers.items()
            }
        elif not self.look.notes:
            layers = {
                name: [m for m in marks if not (isinstance(m, Note) and m.is_aside)]
                for name, marks in layers.items()
            }
        band = self._band
        if self.margin.hold(layers, self.frame, self._ink.font):
            self.viewport().update(band.united(self._band).toRect())
        if layers != self._ink.layers:
            self._ink.layers = layers
            self._repaint_ink()

    @property
    def _area(self) -> QRectF:
        return self._ink.bounds.translated(self._ink.corner)

    @property
    def _band(self) -> QRectF:
        return QRectF(self._ink.corner.x(), 0, self.frame.width, self.margin.height)

    def _repaint_ink(self) -> None:
        self.viewport().update(self._area.toRect())

    def draw_cursor(self, mark: Mark | None) -> None:
        self._ink.key_cursor = mark
        self._repaint_ink()

    def set_axes(self, window: Window, x: Scale | None, y: Scale | None, *, equal: bool = False) -> Frame:
        """Without scales, the whole widget is a blank sheet."""
        self._asked = None
        room = (self.width(), self.height(), self.margin_height, self.devicePixelRatioF())
        wanted = (window, x, y, equal, self.look, room)
        if wanted != self._laid_out:
            self._laid_out = wanted
            self._lay_out(window, (None, None) if self.look.bare else (x, y), equal)
        return self.frame

    def grid_lines(self) -> Lines:
        left, right, bottom, top = self.frame.window
        xs, ys = self._tick_positions
        lines = [np.array([(x, bottom), (x, top)]) for x in xs] + [
            np.array([(left, y), (right, y)]) for y in ys
        ]
        return Lines(lines, self.look.theme.grid)

    def paint_onto(self, painter: QPainter) -> None:
        """For a canvas that is not on the screen."""
        painter.save()
        painter.setClipRect(self.rect())  # Else Qt's SVG writer keeps the last plot's clip.
        self._paint(painter, QRectF(self.rect()))
        painter.restore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(self.frame.theme.card))
            self._paint(painter, QRectF(event.rect()))

    def _paint(self, painter: QPainter, part: QRectF) -> None:
        if self._rulers and not self._area.contains(part):
            self._rulers.paint(painter)
        self._ink.paint(painter)
        if self._band.intersects(part):
            painter.translate(self._band.topLeft())
            self.margin.paint(painter)

    def _lay_out(self, window: Window, scales: tuple[Scale | None, Scale | None], equal: bool) -> None:
        theme, font = self.look.theme, QFont(self.font())
        font.setPixelSize(round(self.look.font_size))
        metrics = QFontMetricsF(font)
        line = round(metrics.height())
        x, y = scales
        below = (line + 7 + (line if x.title else 0)) if x else 0
        top, right = (line // 2, line) if x else (0, 0)
        if x and self.margin_height is not None:
            top = max(line, min(self.margin_height, self.height() // 2)) + 2
        height = max(self.height() - below - top, 10)

        def ticks_for(left: int) -> tuple[Window, list[list[tuple[float, str]]]]:
            width = max(self.width() - left - right, 10)
            shown = with_equal_aspect(window, width, height) if equal else window
            across = x.ticks(*shown[:2], max(2, width / line / 4)) if x else []
            longest = max((metrics.horizontalAdvance(text) for _, text in across), default=0)
            if x and (longest + line) * len(across) > width:
                across = x.ticks(*shown[:2], max(1.5, width / (longest + line) / (1.5 if x.names else 1)))
            return shown, [across, y.ticks(*shown[2:], max(2.5, height / line / 2.4)) if y else []]

        # The margin depends on the labels, and at equal aspect the labels depend a little on the margin.
        widest = max((metrics.horizontalAdvance(text) for _, text in ticks_for(3 * line)[1][1]), default=0)
        left = (
            round(max(widest, metrics.horizontalAdvance("−0.0")) + 10 + (line + 2 if y.title else 0))
            if y
            else right
        )
        shown, ticks = ticks_for(left)
        width = max(self.width() - left - right, 10)

        density = self.look.density or self.devicePixelRatioF()
        self._ink.frame = Frame(
            shown, width, height, theme, self.look.scale, density, self.look.vector, self.look.standalone
        )
        self._ink.font, self._ink.bordered = font, x is not None
        self._ink.corner = QPointF(left, top)
        self.viewport().update()
        self._tick_positions = [[at for at, _ in own] for own in ticks]
        shares = [  # Any range survives as shares of the axis.
            [((at - low) / (high - low), text) for at, text in own]
            for own, (low, high) in zip(ticks, (shown[:2], shown[2:]), strict=True)
        ]
        titles = [
            metrics.elidedText(
                " ".join(scale.title.split()) if scale else "", Qt.TextElideMode.ElideRight, room
            )
            for scale, room in zip(scales, (width, height), strict=True)
        ]
        self._rulers = Rulers(self._area, self.height(), shares, titles, font, theme.muted)

    def _pixel(self, place: QPointF) -> Floats:
        offset = place - self._ink.corner
        return np.array([offset.x(), offset.y()])

    def _pointer(self, event: QMouseEvent) -> Pointer:
        """Qt makes mouse events of a touch or a pen that no widget takes."""
        pixel = self._pixel(event.position())
        slack = _FINGER if event.deviceType() == QInputDevice.DeviceType.TouchScreen else 0
        return Pointer(pixel, self.frame.points(pixel), event.button(), event.modifiers(), slack)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.frame.inside((pointer := self._pointer(event)).pixel):
            self.pressed.emit(pointer)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Two quick clicks are also two presses."""
        self.mousePressEvent(event)
        self.double_clicked.emit(self._pointer(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.moved.emit(self._pointer(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit(self._pointer(event))

    def leaveEvent(self, event: QEvent) -> None:
        self.left.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Only fingers scroll in phases. A Mac gives pixels for a mouse's wheel too."""
        by_fingers = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if by_fingers and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            if not (by := event.pixelDelta()).isNull():
                self._ask(self.panned, self._coming_frame.panned(np.array([by.x(), by.y()])))
        elif turn := event.angleDelta().y():
            self._zoom(event.position(), 0.85 ** (turn / 120))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                # Qt leaves a gesture's own position relative to the window.
                place = self.viewport().mapFromGlobal(event.globalPosition())
                self._zoom(place, 1 / max(1 + event.value(), 0.1))
            event.accept()
            return True
        return super().viewportEvent(event)

    @property
    def _coming_frame(self) -> Frame:
        """A trackpad reports faster than the screen draws, so each step builds on the one before."""
        return replace(self.frame, window=self._asked) if self._asked else self.frame

    def _ask(self, signal: SignalInstance, window: Window) -> None:
        self._asked = window
        signal.emit(window)

    def _zoom(self, place: QPointF, factor: float) -> None:
        """Over an axis, only that axis zooms."""
        frame, pixel = self._coming_frame, self._pixel(place)
        factors = (factor if pixel[0] >= 0 else 1, factor if pixel[1] <= frame.height else 1)
        self._ask(self.zoomed, frame.zoomed(frame.points(pixel), factors))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._laid_out is not None:
            self.resized.emit()
